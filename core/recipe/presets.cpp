#include "core/recipe/presets.h"

#include <algorithm>
#include <bit>

namespace fscope {
namespace {

Recipe tiledPreset(const Job& job, Trend trend, WindowKind window, Index largestTile) {
  if (job.transform().stored) fail("the data are a spectrum already; open the image to average its tiles");
  const int rank = job.data().rank();
  const std::vector<int> axes = rank > 1 ? std::vector{-2, -1} : std::vector{-1};
  Index shortest = maxAxisLength;
  for (const int axis : axes) shortest = std::min(shortest, job.transform().region[rank + axis].length());
  // Half the side leaves at least three tiles along each axis.
  const auto tile = static_cast<Index>(
      std::bit_floor(static_cast<std::uint64_t>(shortest >= 32 ? shortest / 2 : shortest)));

  Recipe recipe = job.recipe();
  const auto before = recipe.findOr<TransformStep>();
  recipe.removeMasks()
      .remove<PadStep>()
      .add(TransformStep{.axes = axes, .precision = before.precision, .edges = before.edges})
      .add(DetrendStep{trend})
      .add(WindowStep{window})
      .add(AverageStep{tile > 1 ? std::min(tile, largestTile) : 0, true});
  recipe.output.layer.reset();
  recipe.output.part = Part::Psd;
  return recipe;
}

}  // namespace

Recipe noisePowerPreset(const Job& job) { return tiledPreset(job, Trend::Quadratic, WindowKind::None, 256); }

Recipe thonRingsPreset(const Job& job) { return tiledPreset(job, Trend::Mean, WindowKind::Hann, 512); }

}  // namespace fscope
