#include "core/recipe/recipe.h"

#include <algorithm>
#include <cmath>

namespace fscope {
namespace {

constexpr double largestValue = 1e30;

void require(bool condition, std::string_view rule) {
  if (!condition) throw UsageError(std::string(rule));
}

bool isWithin(double value, double low, double high = largestValue) { return value >= low && value <= high; }

void checkFrequencyVector(const std::vector<double>& vector) {
  require(!vector.empty() && vector.size() <= maxAxes, "a frequency needs 1 to 4 components");
  require(std::ranges::all_of(vector, [](double value) { return isWithin(value, -largestValue); }),
          "a frequency must be finite");
}

void checkStep(const MaskStyle& style) {
  require(isWithin(style.soft, 0, 1e9), "the soft edge must be 0 bins or wider");
}

void checkStep(const TransformStep& step) {
  require(step.block >= 0 && step.block <= maxAxisLength, "the block side must be positive");
  require(step.block == 0 || step.basis == Basis::Cosine, "blocks need the cosine basis (--basis dct)");
  require(step.axes.size() <= maxAxes, "at most 4 axes can be transformed");
}

void checkStep(const InverseStep& step) {
  require(step.length >= 0 && step.length <= maxAxisLength, "the original length must be positive");
  require(step.length == 0 || step.half,
          "an original length (--length) is only for a half spectrum (--half)");
}

void checkStep(const RegionStep& step) {
  require(step.ranges.size() <= maxAxes, "a region has at most 4 ranges");
  for (const Range& range : step.ranges) {
    require(range.begin >= 0 && range.begin < range.end,
            "each range of a region must run upwards from 0 or more");
  }
}

void checkStep(const DetrendStep&) {}
void checkStep(const WindowStep&) {}

void checkStep(const PadStep& step) {
  if (!step.lengths.empty()) checkShape(step.lengths);
}

void checkStep(const AverageStep& step) {
  require(step.tile == 0 || step.tile >= 2, "a tile needs at least 2 samples a side");
}

void checkStep(const SpotStep& step) {
  checkFrequencyVector(step.centre);
  require(isWithin(step.radius, 0, 1e9), "a spot's radius must be 0 bins or more");
  checkStep(step.style);
}

void checkStep(const RingStep& step) {
  require(step.shortest || step.longest, "a ring needs a shortest or a longest period");
  const double shortest = step.shortest.value_or(1 / largestValue);
  const double longest = step.longest.value_or(largestValue);
  require(isWithin(shortest, 1 / largestValue) && isWithin(longest, 1 / largestValue),
          "a period must be positive");
  require(shortest <= longest,
          "the band is empty: the low-pass period must be shorter than the high-pass period");
  checkStep(step.style);
}

void checkStep(const WedgeStep& step) {
  require(isWithin(step.angle, -1e6, 1e6), "a wedge's angle must be a number of degrees");
  require(isWithin(step.width, 0, 180), "a wedge's width must be from 0 to 180 degrees");
  checkStep(step.style);
}

void checkStep(const LatticeStep& step) {
  require(!step.vectors.empty() && step.vectors.size() <= 3, "a lattice needs 1 to 3 vectors");
  std::ranges::for_each(step.vectors, checkFrequencyVector);
  require(isWithin(step.radius, 0, 1e9), "a lattice's radius must be 0 bins or more");
  checkStep(step.style);
}

void checkStep(const KeepLargestStep& step) {
  require(step.share > 0 && step.share <= 1, "the share to keep must be above 0 and at most 1");
}

void checkStep(const ThresholdStep& step) {
  require(isWithin(step.level, 0), "the threshold must be 0 or more");
}

}  // namespace

bool isMask(const Operation& operation) { return operation.index() >= Operation(SpotStep{}).index(); }

void validate(const Operation& operation) {
  std::visit([](const auto& step) { checkStep(step); }, operation);
}

std::span<const std::string_view> namesOf(Layer) {
  static constexpr std::string_view names[] = {"image", "spectrum", "result", "removed", "mask"};
  return names;
}

Recipe& Recipe::add(Operation operation) {
  auto place = steps.end();
  if (!isMask(operation)) {
    std::erase_if(steps, [&](const Step& step) { return step.operation.index() == operation.index(); });
    place = std::ranges::find_if(
        steps, [&](const Step& step) { return step.operation.index() > operation.index(); });
  }
  steps.insert(place, Step{std::move(operation)});
  return *this;
}

bool Recipe::hasMasks() const {
  return std::ranges::any_of(steps, [](const Step& step) { return step.enabled && isMask(step.operation); });
}

}  // namespace fscope
