#include "core/pipeline/frames.h"

#include <algorithm>

#include "core/data/host_room.h"

namespace fscope {

bool isLongStack(const Array& data) {
  return data.rank() > 1 && data.shape()[0] > 1 && (data.isSupplied() || isLarge(data.bytes()));
}

bool averagesLongStack(const Array& data, const Transform& transform) {
  return isLongStack(data) && transform.averagesFrames && !transform.transforms(0);
}

bool comesApart(const Job& job, Layer layer) {
  const Transform& transform = job.transform();
  if (!isLongStack(job.data()) || transform.transforms(0)) return false;
  if (layer == Layer::Spectrum) return !transform.averagesFrames;
  return layer == Layer::Image || std::ranges::none_of(job.recipe().masks(), [&](Operation mask) {
           const OtherInput* file = fileOf(mask);
           return traitsOf(mask).weighsAllFrames ||
                  (file != nullptr && file->array.rank() == job.data().rank());
         });
}

Index framesAtOnce(const Job& job) {
  const Shape padded = job.transform().forFiltering().paddedShape;
  const Index transformed =
      elementCount(padded) / padded[0] * sampleBytes(floatingType(job.transform().precision, true));
  return std::clamp<Index>(bytesAtOnce() / std::max(transformed, job.data().bytes() / job.data().shape()[0]),
                           1, padded[0]);
}

Array framesOf(const Array& data, Range frames) {
  std::vector<Range> box = resolveRanges({}, data.shape());
  box[0] = frames;
  Array part = data.cropped(box);
  part.spectrum = data.spectrum;
  if (part.spectrum) part.spectrum->transformShape[0] = part.spectrum->originalShape[0] = frames.length();
  return part;
}

Job onFrames(const Job& job, Array frames) {
  Recipe recipe = job.recipe();
  auto transform = recipe.findOr<TransformStep>();
  transform.axes = job.transform().axes;
  transform.precision = job.transform().precision;
  recipe.add(transform);
  if (recipe.find<RegionStep>() != nullptr) {
    Region region = job.transform().region;
    region[0] = {0, frames.shape()[0]};
    recipe.add(RegionStep{region});
  }
  frames.calibration = job.data().calibration;
  Job part(std::move(frames), recipe);
  part.provisional = job.provisional;
  part.waves = job.waves;
  return part;
}

}  // namespace fscope
