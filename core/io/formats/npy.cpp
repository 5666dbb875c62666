#include "core/io/base/numpy.h"
#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/formats/formats.h"

namespace fscope::io {
namespace {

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
  auto [decoded, description, headerBytes] = readNpyHeader([&](Index bytes) { return stream.read(bytes); });
  if ((description.ends_with("f16") || description.ends_with("c32")) && sizeof(long double) == 16) {
    decoded.type = floatingType(Precision::Double, description.ends_with("c32"));
    readLongDoubles(stream, decoded, description.starts_with('>'));
    return decoded;
  }
  const NumpyType stored = NumpyType::named(description);
  decoded.type = stored.type;
  readSamples(stream, decoded, stored.bigEndian);
  if (stored.isHalf) widenHalves(decoded);
  return decoded;
}

Notices writeNpy(const Target& target, const Array& array) {
  std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", numpyName(array.type()),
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
