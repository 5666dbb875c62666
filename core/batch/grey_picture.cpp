#include "core/batch/grey_picture.h"

#include <algorithm>
#include <numbers>

#include "core/data/statistics.h"

namespace fscope {
namespace {

/// Of the axes before the last two, the middle.
std::vector<Range> centralSlice(const Shape& shape) {
  std::vector<Range> box = resolveRanges({}, shape);
  for (std::size_t axis = 0; axis + 2 < shape.size(); ++axis)
    box[axis] = {shape[axis] / 2, shape[axis] / 2 + 1};
  return box;
}

/// A slice as rows and columns of real values.
Array asPlane(const Array& slice) {
  const Index columns = slice.shape().back();
  Array plane = slice.reshaped({slice.size() / columns, columns});
  if (!isComplex(plane.type())) return plane;
  Array magnitudes(plane.shape(), SampleType::Float64);
  for (Index index = 0; index < plane.size(); ++index)
    magnitudes.values<double>()[index] = std::abs(plane.at(index));
  return magnitudes;
}

Array stretched(const Array& plane, double black, double white) {
  Array grey(plane.shape(), SampleType::UInt8);
  const double gain = white > black ? 255 / (white - black) : 0;
  for (Index index = 0; index < plane.size(); ++index) {
    const double level = (plane.at(index).real() - black) * gain;
    grey.values<std::uint8_t>()[index] =
        level > 0 ? static_cast<std::uint8_t>(std::lround(std::min(level, 255.0))) : 0;
  }
  return grey;
}

/// The level below which a twentieth of the values lie. The few bins near 0 would leave the rest pale.
double darkLevel(const Array& plane) {
  std::vector<double> sample;
  for (Index index = 0; index < plane.size(); index += (plane.size() >> 16) | 1)
    sample.push_back(plane.at(index).real());
  const auto level = sample.begin() + std::ssize(sample) / 20;
  std::ranges::nth_element(sample, level);
  return *level;
}

}  // namespace

std::vector<std::string> saveSpectrumPicture(Engine& engine, const Job& original,
                                             const std::filesystem::path& path, const Progress& progress) {
  Recipe recipe = original.recipe();
  const Part part = recipe.output.part == Part::Complex ? Part::LogMagnitude : recipe.output.part;
  recipe.output = {
      .layer = Layer::Spectrum, .part = part, .shift = true, .centredPhase = recipe.output.centredPhase};
  const Job job(original.data(), recipe);
  const Shape shape = outputLayout(job).first;
  std::vector<Range> box = centralSlice(shape);
  for (int axis = 0; axis + 2 < std::ssize(shape) && job.transform().basis == Basis::Cosine; ++axis) {
    if (job.transform().averagesFrames || job.transform().transforms(axis)) box[axis] = {0, 1};
  }
  const Array plane = asPlane(engine.output(job, progress, box));
  const Statistics range = statistics(plane);
  if (part == Part::Phase)
    return writeFile(path, stretched(plane, -std::numbers::pi, std::numbers::pi), progress);
  return writeFile(
      path, stretched(plane, part == Part::LogMagnitude ? darkLevel(plane) : range.min, range.max), progress);
}

std::vector<std::string> saveGreyPicture(const Array& array, const std::filesystem::path& path,
                                         int pictureDepth, const Progress& progress) {
  std::vector<std::string> notices;
  Array plane = asPlane(array.cropped(centralSlice(array.shape())));
  if (plane.size() < array.size())
    notices.emplace_back("a PNG holds only the central slice; use .tif or .npy for all");
  if (isComplex(array.type())) notices.emplace_back("a PNG holds only the magnitude of complex values");
  if (pictureDepth == 8 || pictureDepth == 16) {
    plane = plane.converted(pictureDepth == 8 ? SampleType::UInt8 : SampleType::UInt16);
  } else if (plane.type() != SampleType::UInt8 && plane.type() != SampleType::UInt16) {
    const Statistics range = statistics(plane);
    plane = stretched(plane, range.min, range.max);
    notices.push_back(fmt::format(
        "the values from {:.6g} to {:.6g} were stretched to 8 bits; use .tif or .npy to keep them", range.min,
        range.max));
  }
  std::ranges::move(writeFile(path, plane, progress), std::back_inserter(notices));
  return notices;
}

}  // namespace fscope
