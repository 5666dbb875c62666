#include <blosc.h>
#include <fcntl.h>

#include "core/data/axes.h"
#include "core/io/base/grid.h"
#include "core/io/base/output_file.h"
#include "core/io/base/record.h"
#include "core/io/base/tasks.h"
#include "core/io/zarr/zarr.h"
#include "core/io/zarr/zarr_array.h"

namespace fscope::io {
namespace {

using nlohmann::json;

void writeZarrFile(const std::filesystem::path& path, std::string_view content) {
  std::error_code problem;
  create_directories(path.parent_path(), problem);
  if (problem) fail("cannot be written: {}", problem.message());
  if (Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)).number() < 0) failWriting();
  OutputFile output(path);
  output.write(content);
  output.close();
}

/// Each is one stretch of the samples, so that they can be written as they come. A frame of some size has its
/// own.
Shape chunkShapeFor(const Array& array) {
  const Index most = pieceBytes / sampleBytes(array.type());
  Shape chunk(array.rank(), 1);
  for (int axis = array.rank(); axis-- > 0;) {
    const Index inner = elementCount(chunk);
    if (axis < array.rank() - 2 && inner > most / 16) break;
    chunk[axis] = ceilDiv(array.shape()[axis], ceilDiv(array.shape()[axis], most / inner));
    if (chunk[axis] < array.shape()[axis]) break;
  }
  return chunk;
}

void writeZarrChunks(const std::filesystem::path& folder, const Array& array, const Shape& chunkShape,
                     const Progress& progress) {
  const Shape grid = chunkGrid(array.shape(), chunkShape);
  const Index width = sampleBytes(array.type()), count = elementCount(grid);
  std::vector<std::byte> samples(elementCount(chunkShape) * width);
  std::string packed(samples.size() + BLOSC_MAX_OVERHEAD, '\0');
  for (Index index = 0, done = 0; index < count; ++index) {
    progress.report(writingStage, static_cast<double>(index) / static_cast<double>(count));
    const Shape chunk = gridPosition(index, grid);
    Index held = 1;
    for (int axis = 0; axis < array.rank(); ++axis)
      held *= std::min(chunkShape[axis], array.shape()[axis] - chunk[axis] * chunkShape[axis]);
    array.read({done, done + held}, samples.data(), {progress.stop});
    std::fill(samples.begin() + held * width, samples.end(), std::byte{});
    done += held;
    const int bytes =
        blosc_compress_ctx(5, BLOSC_SHUFFLE, width, samples.size(), samples.data(), packed.data(),
                           packed.size(), "lz4", 0, std::min(availableThreads(), 4));
    if (bytes <= 0) fail("cannot be written: a chunk cannot be compressed");
    writeZarrFile(folder / formatShape(chunk, "/"), {packed.data(), static_cast<std::size_t>(bytes)});
  }
}

std::vector<std::string> zarrAxisNames(const Array& array) {
  std::vector<std::string> names(array.rank());
  for (int axis = 0; axis < array.rank(); ++axis) names[axis] = axisName(axis, array.rank());
  if (array.rank() == 3 && isFrameAxis(array.calibration[0])) names[0] = "t";
  return names;
}

/// Version 0.4. What OME has no word for is only in our record.
json omeImageOf(const Array& array) {
  constexpr std::pair<std::string_view, const char*> units[] = {{"m", "meter"},       {"mm", "millimeter"},
                                                                {"um", "micrometer"}, {"nm", "nanometer"},
                                                                {"A", "angstrom"},    {"s", "second"}};
  json axes, scales, shifts;
  for (const std::string& name : zarrAxisNames(array)) {
    const std::size_t fromEnd = array.rank() - 1 - axes.size();
    const AxisScale& scale = array.calibration[axes.size()];
    const auto* unit = std::ranges::find(units, scale.unit, [](const auto& entry) { return entry.first; });
    const bool isKnown = scale.spacing && unit != std::end(units) && (name == "t") == (scale.unit == "s");
    axes.push_back({{"name", name}, {"type", name == "t" ? "time" : "space"}});
    if (isKnown) axes.back()["unit"] = unit->second;
    scales.push_back(isKnown ? *scale.spacing : 1.0);
    const bool isPlaced = isKnown && name != "t" && array.placement.world == World::Plain;
    shifts.push_back(
        isPlaced ? gridOf(array.shape(), array.calibration, array.placement, scale.unit).origin[fromEnd]
                 : 0.0);
  }
  const json steps{{{"type", "scale"}, {"scale", scales}},
                   {{"type", "translation"}, {"translation", shifts}}};
  return {{"version", "0.4"},
          {"axes", axes},
          {"datasets", json::array({{{"path", "0"}, {"coordinateTransformations", steps}}})}};
}

}  // namespace

Notices writeZarr(const Target& target, const Array& array) {
  const bool isOme = target.extension == ".ome.zarr";
  if (isOme && array.rank() < 2) fail("OME-Zarr holds images, and the data have one axis; use .zarr");
  if (isOme) {
    writeZarrFile(target.path / ".zgroup", json{{"zarr_format", 2}}.dump(2));
    writeZarrFile(target.path / ".zattrs", json{{"multiscales", json::array({omeImageOf(array)})}}.dump(2));
  }
  const std::filesystem::path folder = isOme ? target.path / "0" : target.path;
  const Shape chunkShape = chunkShapeFor(array);
  writeZarrChunks(folder, array, chunkShape, target.progress);
  // Every chunk is written, and with no fill value a lost one cannot pass for zeros.
  const json description{
      {"zarr_format", 2},
      {"shape", array.shape()},
      {"chunks", chunkShape},
      {"dtype", numpyName(array.type())},
      {"compressor", {{"id", "blosc"}, {"cname", "lz4"}, {"clevel", 5}, {"shuffle", 1}, {"blocksize", 0}}},
      {"fill_value", nullptr},
      {"filters", nullptr},
      {"order", "C"},
      {"dimension_separator", "/"}};
  writeZarrFile(folder / ".zarray", description.dump(2));
  writeZarrFile(folder / ".zattrs",
                json{{"_ARRAY_DIMENSIONS", zarrAxisNames(array)}, {recordKey, recordOf(array)}}.dump(2));
  return {};
}

}  // namespace fscope::io
