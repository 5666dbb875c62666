#include <cmath>

#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"
#include "core/io/base/tasks.h"
#include "core/io/formats/formats.h"

// A .ser file is a series of images or spectra, each with a small header. An .emi file holds the settings for
// the files NAME_1.ser, NAME_2.ser and so on.
namespace fscope::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view serMark = "II\x97\x01", emiMark = "JK\0\x02\0\0\0\0"sv;

/// One image or spectrum.
struct SerElement {
  SerElement(const InputFile& file, Index offset, bool isImage) {
    const std::size_t axes = isImage ? 2 : 1, typeAt = 20 * axes, bytes = typeAt + 2 + 4 * axes;
    file.require(offset, static_cast<Index>(bytes));
    const std::string header = file.peek(offset, static_cast<Index>(bytes));
    using enum SampleType;
    constexpr SampleType types[] = {UInt8, UInt16,  UInt32,  Int8,      Int16,
                                    Int32, Float32, Float64, Complex64, Complex128};
    const int code = numberAt<std::int16_t>(header, typeAt);
    if (code < 1 || code > std::ssize(types)) fail("the file is damaged: its data type {} is unknown", code);
    type = types[code - 1];
    for (std::size_t axis = axes; axis-- > 0;) {
      shape.push_back(numberAt<std::int32_t>(header, typeAt + 2 + 4 * axis));
      steps.push_back(std::abs(numberAt<double>(header, 20 * axis + 8)));
    }
    checkShape(shape);
    start = offset + static_cast<Index>(bytes);
    file.require(start, elementCount(shape) * sampleBytes(type));
  }

  SampleType type;
  Shape shape;
  std::vector<double> steps;
  Index start;
};

struct SerSeries {
  bool isImages = false;
  /// Of the scan or the sequence, slowest first.
  Shape shape;
  Calibration calibration;
  std::vector<Index> offsets;
  Notices notices;
};

/// The tags of a scan hold its positions, and only they say which of its axes runs faster.
bool scansRowsFirst(const InputFile& file, Index firstTag, Index secondTag) {
  constexpr Index positionTag = 0x4142, yAt = 16;
  const std::string first = file.peek(firstTag, 24), second = file.peek(secondTag, 24);
  return numberAt<std::uint16_t>(first, 0) != positionTag ||
         numberAt<double>(first, yAt) == numberAt<double>(second, yAt);
}

SerSeries readSerSeries(const InputFile& file) {
  InputStream stream(file);
  if (stream.read(4) != serMark) fail("it is not a TIA series: its first bytes are wrong");
  const bool isWide = stream.number<std::uint16_t>(false) >= 0x0220;
  const auto integer = [&]() -> Index { return stream.number<std::int32_t>(false); };
  const auto position = [&](InputStream& from) -> Index {
    return isWide ? from.number<std::int64_t>(false) : from.number<std::uint32_t>(false);
  };
  const Index kind = integer();
  if (kind != 0x4120 && kind != 0x4122) fail("the file is damaged: it holds neither images nor spectra");
  SerSeries series{kind == 0x4122};
  stream.skip(4);
  const Index total = integer(), valid = integer(), offsetsAt = position(stream), axes = integer();
  if (valid == 0) fail("it holds no data: the acquisition was stopped before its first image");
  if (valid < 0 || valid > total || total > maxEntries || axes < 0 || axes > maxAxes)
    fail("the header is damaged, or has more than {} images", maxEntries);
  double announced = 1;
  for (Index axis = 0; axis < axes; ++axis) {
    series.shape.push_back(integer());
    announced *= static_cast<double>(std::max<Index>(series.shape.back(), 0));
    stream.skip(8);
    const double step = std::abs(stream.number<double>(false));
    stream.skip(4);
    stream.skip(integer());
    const bool isScan = stream.read(integer()) == "meters";
    series.calibration.push_back(isScan ? withKind(inHandyUnit(makeScale(step, "m")), AxisKind::Space)
                                        : AxisScale{.kind = AxisKind::Frames});
  }
  InputStream table(file, {}, offsetsAt);
  table.require(2 * total * (isWide ? 8 : 4));
  for (Index index = 0; index < total; ++index) series.offsets.push_back(position(table));
  series.offsets.resize(valid);
  if (announced != static_cast<double>(valid) || axes == 0) {
    if (valid < total)
      series.notices.push_back(
          fmt::format("The acquisition was stopped after {} of {} images.", valid, total));
    series.shape = {valid};
    series.calibration = {axes == 1 ? series.calibration[0] : AxisScale{.kind = AxisKind::Frames}};
  } else if (const Index firstTag = position(table);
             axes > 1 && valid > 1 && scansRowsFirst(file, firstTag, position(table))) {
    std::ranges::reverse(series.shape);
    std::ranges::reverse(series.calibration);
  }
  return series;
}

Decoded readSer(const std::filesystem::path& path, const Progress& progress) {
  const InputFile file(path);
  const SerSeries series = readSerSeries(file);
  const SerElement first(file, series.offsets.front(), series.isImages),
      last(file, series.offsets.back(), series.isImages);
  Decoded decoded{.shape = series.shape,
                  .type = first.type,
                  .calibration = series.calibration,
                  .notices = series.notices};
  for (std::size_t axis = 0; axis < first.shape.size(); ++axis) {
    // No unit is stored. A pixel is far below a metre, and one of a diffraction pattern far above 1/m.
    const double step = first.steps[axis];
    decoded.shape.push_back(first.shape[axis]);
    decoded.calibration.push_back(!series.isImages ? makeScale(step, "eV")
                                  : step == 1      ? AxisScale()
                                                   : inHandyUnit(makeScale(step, step < 1 ? "m" : "1/m")));
  }
  requireExpansion(checkedCount(decoded) * sampleBytes(decoded.type), file.size(), 1);
  const Index run = elementCount(first.shape), bytes = run * sampleBytes(first.type),
              rows = series.isImages ? first.shape[0] : 1;
  const auto read = [=](Range samples, std::byte* into, const Progress& own) {
    file.requireUnchanged();
    for (Index index = samples.begin / run; index < samples.end / run; ++index, into += bytes) {
      own.report(readingStage, static_cast<double>(index) / static_cast<double>(series.offsets.size()));
      const SerElement element(file, series.offsets[index], series.isImages);
      if (element.shape != first.shape || element.type != first.type)
        fail("its images differ in size or type");
      file.read(element.start, into, bytes);
      // The lowest row is stored first.
      for (Index row = 0, pitch = bytes / rows; row < rows / 2; ++row)
        std::swap_ranges(into + row * pitch, into + (row + 1) * pitch, into + (rows - 1 - row) * pitch);
    }
  };
  supplySamples(decoded, {run, read}, progress);
  return decoded;
}

/// The XML with the settings follows a copy of the first image.
void addEmiSettings(const std::filesystem::path& path, Metadata& metadata) {
  const InputFile file(path);
  const std::string text =
      file.peek(std::max<Index>(0, file.size() - 16 * maxHeaderBytes), 16 * maxHeaderBytes);
  std::size_t next = 0;
  const auto nextValue = [&](const std::string& tag) {
    const std::size_t begin = text.find("<" + tag + ">", next);
    next = begin == std::string::npos ? begin : text.find('<', begin + 1);
    return next == std::string::npos ? ""
                                     : text.substr(begin + tag.size() + 2, next - begin - tag.size() - 2);
  };
  const double volts = parseNumber(nextValue("AcceleratingVoltage")).value_or(0);
  for (next = 0; next != std::string::npos && !isFull(metadata);) {
    const std::string label = nextValue("Label"), value = nextValue("Value");
    addMetadata(metadata, label, trim(value + " " + nextValue("Unit")));
  }
  addElectronOptics(metadata, volts / 1000);
}

}  // namespace

bool isTia(std::string_view head) { return head.starts_with(serMark) || head.starts_with(emiMark); }

Decoded readTia(const Source& source) {
  std::filesystem::path series = source.path, settings = source.path;
  const std::string stem = source.path.stem();
  std::error_code ignored;
  if (InputFile(source.path).peek(0, emiMark.size()) == emiMark) {
    std::vector<ChoiceNeeded::Option> found;
    for (int number = 1; exists(series.replace_filename(fmt::format("{}_{}.ser", stem, number)), ignored);
         ++number)
      found.push_back({std::to_string(number), printable(series.filename().string())});
    if (found.empty())
      fail("its data are in {}, which is not beside it", printable(series.filename().string(), 200));
    series.replace_filename(
        fmt::format("{}_{}.ser", stem, found[chooseDataset(found, source.options.dataset)].name));
  } else {
    settings.replace_filename(stem.substr(0, stem.rfind('_')) + ".emi");
  }
  Decoded decoded = series == source.path
                        ? readSer(series, source.progress)
                        : namingErrors(series.filename(), [&] { return readSer(series, source.progress); });
  if (is_regular_file(settings, ignored)) addEmiSettings(settings, decoded.metadata);
  return decoded;
}

}  // namespace fscope::io
