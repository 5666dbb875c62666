#include "core/recipe/recipe.h"

#include <algorithm>

namespace fscope {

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

std::vector<Operation> Recipe::masks() const {
  std::vector<Operation> found;
  for (const Step& step : steps) {
    if (step.enabled && isMask(step.operation)) found.push_back(step.operation);
  }
  return found;
}

Recipe& Recipe::removeMasks() {
  std::erase_if(steps, [](const Step& step) { return isMask(step.operation); });
  return *this;
}

TransformChoices Recipe::transformChoices() const {
  TransformChoices choices{.part = output.part};
  choices.thinFrames = input.thinFrames;
  for (const Step& step : steps) {
    if (!step.enabled) continue;
    validate(step.operation);
    std::visit(
        [&]<class Kind>(const Kind& kind) {
          if constexpr (Kind::stage == Stage::Prepare) kind.applyTo(choices);
        },
        step.operation);
  }
  return choices;
}

bool Recipe::hasMaskThat(bool MaskTraits::* trait) const {
  return std::ranges::any_of(
      steps, [trait](const Step& step) { return step.enabled && traitsOf(step.operation).*trait; });
}

bool Recipe::hasMasks() const {
  return std::ranges::any_of(steps, [](const Step& step) { return step.enabled && isMask(step.operation); });
}

}  // namespace fscope
