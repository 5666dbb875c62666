#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/formats/data_layout.h"
#include "core/io/formats/formats.h"

// A .hdr file lists the lengths, fastest first, of the complex samples in the .cfl file.
namespace fscope::io {
namespace {

constexpr std::string_view bartMark = "# Dimensions";

Decoded describeBart(const std::filesystem::path& path) {
  const InputFile file(path);
  requireHeaderWithinLimit(file.size());
  Decoded decoded{.type = SampleType::Complex64};
  InputStream stream(file);
  std::string section(bartMark);
  while (const auto line = stream.readLine()) {
    if (line->starts_with('#')) {
      section = trim(*line);
    } else if (section != bartMark) {
      addMetadata(decoded.metadata, trim(section.substr(1)), *line);
    } else if (decoded.shape.empty()) {
      for (const std::string_view word : splitWords(*line)) decoded.shape.push_back(headerWholeNumber(word));
    }
  }
  if (decoded.shape.empty() || decoded.shape.size() > 32)
    fail("the header is damaged: it must list 1 to 32 lengths");
  // After three of space come coils, maps, echoes and time, none of which is a distance.
  decoded.calibration.resize(std::min<std::size_t>(decoded.shape.size(), 3));
  decoded.calibration.resize(decoded.shape.size(), {.kind = AxisKind::Frames});
  std::ranges::reverse(decoded.shape);
  std::ranges::reverse(decoded.calibration);
  return decoded;
}

}  // namespace

bool isBartHeader(std::string_view head) {
  // A table of numbers may have such a comment, and more lines under it.
  const auto lines = splitWords(head, "\r\n");
  return lines.size() > 1 && lines[0] == bartMark && (lines.size() == 2 || lines[2].starts_with('#'));
}

Decoded readBart(const Source& source) {
  const auto beside = [&](const char* extension) {
    return std::filesystem::path(source.path).replace_extension(extension);
  };
  const bool isHeader = isBartHeader(InputFile(source.path).peek(0, 4096));
  const auto header = isHeader ? source.path : beside(".hdr"),
             samples = isHeader ? beside(".cfl") : source.path;
  Decoded decoded =
      namingErrors("its header " + header.filename().string(), [&] { return describeBart(header); });
  namingErrors("its data file " + samples.filename().string(), [&] {
    const InputFile file(samples);
    if (const Index bytes = checkedCount(decoded) * sampleBytes(decoded.type); file.size() > bytes)
      fail("it has {} bytes, but the header describes {}", file.size(), bytes);
    InputStream stream(file, source.progress);
    readSamples(stream, decoded, false);
  });
  return decoded;
}

Notices writeBart(const Target& target, const Array& array) {
  Shape lengths(array.shape().rbegin(), array.shape().rend());
  if (array.rank() == 3 && isFrameAxis(array.calibration[0])) lengths.insert(lengths.begin() + 2, 1);
  lengths.resize(16, 1);
  OutputFile header(target.companion(".hdr").first);
  header.write(fmt::format("{}\n{}\n", bartMark, formatShape(lengths, " ")));
  header.close();
  OutputFile output(target.path);
  output.reserve(array.size() * sampleBytes(SampleType::Complex64));
  array.forEachPiece(writingStage, target.progress, [&](const Array& piece) {
    if (piece.bounds().magnitude() > std::numeric_limits<float>::max())
      fail("BART holds only single precision, which the values overflow; use .npy, .h5 or .tif");
    const Array values = piece.converted(SampleType::Complex64);
    output.write({reinterpret_cast<const char*>(values.data()), static_cast<std::size_t>(values.bytes())});
  });
  output.close();
  if (!isDouble(floatTypeFor(array.type()))) return {};
  return {"BART holds only single precision, to which the values were rounded."};
}

}  // namespace fscope::io
