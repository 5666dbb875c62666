#include "core/io/read_file.h"

#include <cmath>
#include <numeric>

#include "core/data/axes.h"
#include "core/io/base/channels.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/record.h"
#include "core/io/base/samples.h"
#include "core/io/zarr/zarr.h"

namespace fscope {
namespace io {
namespace {

bool isFinitePoint(const Vector3& point) { return std::isfinite(dot(point, point)); }

/// For an array of the axes `kept`. A squeezed axis is remembered if it has a direction or a header's word.
Placement shapedPlacement(const Decoded& decoded, const std::vector<int>& kept) {
  Placement placement = decoded.placement;
  if (placement.axes.empty()) return {};
  placement.axes.resize(decoded.shape.size());
  placement.unit = printable(placement.unit);
  const bool isSound = isFinitePoint(placement.origin.value_or(Vector3{})) &&
                       std::ranges::all_of(placement.axes, isFinitePoint, &PlacedAxis::step);
  if (!isSound) placement.origin.reset();
  for (std::size_t axis = 0; axis < placement.axes.size(); ++axis) {
    placement.axes[axis].scale = decoded.calibration[axis];
    if (!isSound) placement.axes[axis].step = {};
  }
  placement = placement.withAxes(kept);
  std::erase_if(placement.axes, [](const PlacedAxis& axis) {
    return axis.squeezed && axis.fileAxis < 0 && !axis.hasDirection();
  });
  return placement;
}

Array shapedArray(Decoded& decoded) {
  const bool keepsAll = decoded.keepUnitAxes && decoded.shape.size() <= maxAxes;
  Shape shape;
  Calibration calibration;
  std::vector<int> kept;
  for (int axis = 0; axis < std::ssize(decoded.shape); ++axis) {
    decoded.calibration[axis].unit = printable(decoded.calibration[axis].unit);
    if (decoded.shape[axis] == 1 && !keepsAll) continue;
    shape.push_back(decoded.shape[axis]);
    calibration.push_back(decoded.calibration[axis]);
    kept.push_back(axis);
  }
  if (shape.empty()) return decoded.samples.reshaped({1});
  Array array = decoded.samples.reshaped(shape);
  array.calibration = calibration;
  array.placement = shapedPlacement(decoded, kept);
  return array;
}

void nameDataBar(LoadedFile& loaded, Index firstRow) {
  const Shape& shape = loaded.array.shape();
  if (firstRow <= 0 || shape.size() < 2 || firstRow >= shape.end()[-2]) return;
  loaded.dataRegion = {{0, firstRow}, {0, shape.back()}};
  loaded.notices.push_back(fmt::format(
      "The last {} rows are the microscope's data bar, and no data; leave them out with --roi 0:{},0:{}.",
      shape.end()[-2] - firstRow, firstRow, shape.back()));
}

void moveFramesFirst(LoadedFile& loaded, int named, const Progress& progress) {
  Array& array = loaded.array;
  const int axis = resolveAxes({named}, array.calibration).front();
  if (array.spectrum) fail("it is a saved spectrum, whose axes are fixed, so it takes no --frames");
  std::vector<int> order(array.rank());
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin(), order.begin() + axis, order.begin() + axis + 1);
  array = array.permuted(order, {}, progress);
  if (auto& region = loaded.dataRegion; !region.empty())
    std::rotate(region.begin(), region.begin() + axis, region.begin() + axis + 1);
}

void markFrames(AxisScale& scale) {
  scale.kind = kindOf(scale) == AxisKind::Time ? AxisKind::Time : AxisKind::Frames;
}

}  // namespace

LoadedFile readAs(const Format& format, const Source& source) {
  Decoded decoded = format.read(source);
  if (decoded.location) readLocatedSamples(source, decoded);
  LoadedFile loaded{.format = std::string(format.name)};
  if (decoded.type == SampleType::UInt8) loaded.pictureDepth = 8;
  if (decoded.type == SampleType::UInt16) loaded.pictureDepth = 16;
  decoded.calibration.resize(decoded.shape.size());
  reorderAxes(decoded, source.progress);
  reduceChannels(decoded, source.options.channel, source.progress);
  loaded.array = shapedArray(decoded);
  loaded.channels = decoded.channelNames;
  loaded.notices = decoded.notices;
  loaded.columns = decoded.columns;
  loaded.metadata = std::move(decoded.metadata);
  nameDataBar(loaded, decoded.dataBarRow);
  if (!decoded.record.empty() && !applyRecord(decoded.record, loaded.array)) {
    loaded.notices.emplace_back(
        "The shape has changed since FourierScope saved this file, so it is read as plain data.");
  }
  return loaded;
}

}  // namespace io

void applyReadOptions(LoadedFile& loaded, const ReadOptions& options, const Progress& progress) {
  if (options.frames) {
    io::moveFramesFirst(loaded, *options.frames, progress);
    io::markFrames(loaded.array.calibration[0]);
  }
  if (!options.spacing.empty() &&
      !(options.areBorrowed && std::ssize(options.spacing) > loaded.array.rank())) {
    const Calibration own = loaded.array.calibration;
    correctSpacing(loaded.array, options.spacing);
    if (!std::ranges::equal(own, loaded.array.calibration, [](const AxisScale& before, const AxisScale& now) {
          return !before.spacing || hasSameSpacing(before, now);
        }))
      loaded.replacedCalibration = own;
  }
  // A length that is given for the frames does not make them a volume again.
  if (options.frames) io::markFrames(loaded.array.calibration[0]);
}

LoadedFile readFile(const std::filesystem::path& path, const ReadOptions& options, const Progress& progress) {
  return io::namingErrors(path, [&] {
    progress.check();
    const io::Source source{path, options, progress};
    std::error_code ignored;
    LoadedFile loaded = !options.raw && io::isZarr(path) ? io::readAs(io::formatNamed("Zarr"), source)
                        : is_directory(path, ignored)
                            ? io::readFolder(source)
                            : io::readAs(options.raw ? io::formatNamed("Raw") : io::identify(path), source);
    progress.check();
    if (!loaded.dataRegion.empty())
      loaded.dataRegion = resolveRanges(loaded.dataRegion, loaded.array.shape());
    applyReadOptions(loaded, options, progress);
    loaded.array = io::withErrorsNamed(path, loaded.array);
    return loaded;
  });
}

bool hasHeader(const std::filesystem::path& path) try {
  return io::isZarr(path) || (is_directory(path) ? io::folderHasHeaders(path) : io::fileHasHeader(path));
} catch (const std::runtime_error&) {
  return false;
}

std::vector<FormatInfo> knownFormats() {
  std::vector<FormatInfo> formats;
  for (const io::Format& format : io::allFormats()) {
    const auto extensions = io::splitWords(format.extensions);
    formats.push_back({std::string(format.name),
                       {extensions.begin(), extensions.end()},
                       !format.writtenExtensions.empty()});
  }
  return formats;
}

}  // namespace fscope
