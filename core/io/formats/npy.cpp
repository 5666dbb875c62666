#include <limits>

#include "core/io/base/limits.h"
#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/formats/formats.h"

namespace fscope::io {
namespace {

constexpr std::string_view npyMark = "\x93NUMPY";

/// Such as "u2" or "c16".
std::string npyCode(SampleType type) { return nameOf(type).front() + std::to_string(sampleBytes(type)); }

/// What follows a key of the header's dictionary, to the end of the header.
std::string_view npyField(std::string_view header, std::string_view key) {
  const auto colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) fail("the header is damaged: it has no {}", key);
  return trim(header.substr(colon + 1));
}

Shape npyShape(std::string_view field) {
  const auto end = field.find(')');
  if (!field.starts_with('(') || end == std::string_view::npos)
    fail("the header is damaged: it has no shape");
  Shape shape;
  // Python 2 wrote an L after long integers.
  for (const std::string_view word : splitWords(field.substr(1, end - 1), ", L")) {
    const auto length = parseInteger(word);
    if (!length) fail("the header is damaged: '{}' is not a length", printable(word));
    shape.push_back(*length);
  }
  return shape;
}

/// NumPy's longdouble is the C type of the machine that wrote it, which we take to be like ours.
void readLongDoubles(InputStream& stream, Decoded& decoded, bool bigEndian) {
  const Index count = checkedCount(decoded) * (isComplex(decoded.type) ? 2 : 1);
  constexpr Index width = sizeof(long double);
  stream.require(count * width);
  allocate(decoded);
  auto* values = reinterpret_cast<double*>(decoded.samples.data());
  for (Index index = 0; index < count; ++index) {
    values[index] = static_cast<double>(stream.number<long double>(bigEndian));
  }
  stream.finish();
  decoded.notices.emplace_back("Extended precision was rounded to double.");
}

}  // namespace

bool isNpy(std::string_view head) { return head.starts_with(npyMark); }

Decoded readNpy(const Source& source) {
  const InputFile file(source.path);
  InputStream stream(file, source.progress);
  stream.inflateIfGzip();
  const std::string start = stream.read(8);
  if (!isNpy(start)) fail("it is not a NumPy file: its first bytes are wrong");
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) fail("it has .npy version {}, but only 1 to 3 are known", version);
  const Index length =
      version == 1 ? stream.number<std::uint16_t>(false) : stream.number<std::uint32_t>(false);
  if (length > maxHeaderBytes) fail("the header of {} is beyond the limit of 1 MiB", formatBytes(length));
  const std::string header = stream.read(length);

  const std::string_view description = npyField(header, "descr");
  if (description.starts_with('['))
    fail("it holds records with named fields; save one field as a plain array");
  const auto words = splitWords(description, "'\"");
  std::string_view code = words.empty() ? "" : words.front();
  const bool bigEndian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);

  Decoded decoded{.shape = npyShape(npyField(header, "shape")), .keepUnitAxes = true};
  if (npyField(header, "fortran_order").starts_with("True")) {
    std::ranges::reverse(decoded.shape);
    decoded.axisOrder = reversedAxes(decoded.shape.size());
  }
  if (code == "f2") {
    readHalfSamples(stream, decoded, bigEndian);
    return decoded;
  }
  if ((code == "f16" || code == "c32") && sizeof(long double) == 16) {
    decoded.type = floatingType(Precision::Double, code == "c32");
    readLongDoubles(stream, decoded, bigEndian);
    return decoded;
  }
  for (const std::string_view name : namesOf(SampleType{})) {
    decoded.type = fromName<SampleType>(name);
    if (npyCode(decoded.type) != (code == "b1" ? "u1" : code)) continue;
    readSamples(stream, decoded, bigEndian);
    return decoded;
  }
  fail("its type '{}' is not a number type", printable(code));
}

Notices writeNpy(const Target& target, const Array& array) {
  std::string dictionary = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                       sampleBytes(array.type()) == 1 ? '|' : '<', npyCode(array.type()),
                                       formatShape(array.shape(), ", "), array.rank() == 1 ? "," : "");
  constexpr Index startBytes = 10;
  dictionary.resize(roundUp(startBytes + std::ssize(dictionary) + 1, 64) - startBytes - 1, ' ');
  std::string header = std::string(npyMark) + '\1' + '\0';
  appendNumber(header, static_cast<std::uint16_t>(dictionary.size() + 1));
  OutputFile output(target.path);
  output.write(header + dictionary + '\n');
  output.write(array, target.progress);
  output.close();
  return {};
}

}  // namespace fscope::io
