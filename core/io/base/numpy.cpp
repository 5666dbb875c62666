#include "core/io/base/numpy.h"

#include "core/io/base/limits.h"
#include "core/io/base/samples.h"

namespace fscope::io {
namespace {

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

}  // namespace

NumpyType NumpyType::named(std::string_view description) {
  const bool bigEndian = description.starts_with('>');
  const std::string_view code = description.substr(description.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code == "f2") return {SampleType::UInt16, true, bigEndian};
  for (const std::string_view name : namesOf(SampleType{})) {
    const auto type = fromName<SampleType>(name);
    if (numpyName(type).substr(1) == (code == "b1" ? "u1" : code)) return {type, false, bigEndian};
  }
  fail("its type '{}' is not a number type", printable(code));
}

void NumpyType::convert(Decoded& decoded) const {
  if (bigEndian) swapBytes(decoded.samples.data(), decoded.samples.size(), type);
  if (isHalf) widenHalves(decoded);
}

std::string numpyName(SampleType type) {
  return fmt::format("{}{}{}", sampleBytes(type) == 1 ? '|' : '<', nameOf(type).front(), sampleBytes(type));
}

NpyHeader readNpyHeader(const std::function<std::string(Index)>& read) {
  const std::string start = read(8);
  if (!start.starts_with(npyMark)) fail("it is not a NumPy file: its first bytes are wrong");
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) fail("it has .npy version {}, but only 1 to 3 are known", version);
  const Index length =
      version == 1 ? numberAt<std::uint16_t>(read(2), 0) : numberAt<std::uint32_t>(read(4), 0);
  if (length > maxHeaderBytes) fail("the header of {} is beyond the limit of 1 MiB", formatBytes(length));
  const std::string header = read(length);

  const std::string_view description = npyField(header, "descr");
  if (description.starts_with('['))
    fail("it holds records with named fields; save one field as a plain array");
  const auto words = splitWords(description, "'\"");
  Decoded decoded{.shape = npyShape(npyField(header, "shape")), .keepUnitAxes = true};
  if (npyField(header, "fortran_order").starts_with("True")) {
    std::ranges::reverse(decoded.shape);
    decoded.axisOrder = reversedAxes(decoded.shape.size());
  }
  return {decoded, std::string(words.empty() ? "" : words.front()), (version == 1 ? 10 : 12) + length};
}

}  // namespace fscope::io
