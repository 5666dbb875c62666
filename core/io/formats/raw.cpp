#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/formats/formats.h"

namespace fscope::io {

Decoded readRaw(const Source& source) {
  if (!source.options.raw) {
    throw ChoiceNeeded(
        "its format is unknown; if it holds raw samples, give --shape and --dtype, and if need be --offset, "
        "--byte-order and --order",
        ChoiceNeeded::Kind::RawLayout);
  }
  const RawLayout& layout = *source.options.raw;
  checkShape(layout.shape);
  if (layout.offset < 0) fail<UsageError>("the offset {} is negative", layout.offset);
  const Index bytes = elementCount(layout.shape) * sampleBytes(layout.type);
  const Index size = InputFile(source.path).size();
  if (bytes > size - layout.offset) {
    fail(
        "{} takes {} bytes after the offset {}, but the file has {}: it is cut short, or the layout is wrong",
        describeArray(layout.shape, layout.type), bytes, layout.offset, size);
  }
  Decoded decoded{
      .shape = layout.shape, .type = layout.type, .location = {{layout.offset, layout.bigEndian}}};
  if (layout.fortranOrder) {
    std::ranges::reverse(decoded.shape);
    decoded.axisOrder = reversedAxes(decoded.shape.size());
  }
  if (const Index rest = size - layout.offset - bytes; rest > 0) {
    decoded.notices.push_back(fmt::format("The last {} bytes of the file lie beyond this layout.", rest));
  }
  return decoded;
}

Notices writeRaw(const Target& target, const Array& array) {
  OutputFile output(target.path);
  output.write(array, target.progress);
  output.close();
  return {fmt::format("A raw file has no header. Read this one with --shape {} --dtype {}.",
                      formatShape(array.shape()), nameOf(array.type()))};
}

}  // namespace fscope::io
