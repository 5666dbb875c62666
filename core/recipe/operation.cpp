#include "core/recipe/operation.h"

namespace fscope {

const std::vector<Operation>& allSteps() {
  static const auto steps = []<class... Kinds>(const std::variant<Kinds...>&) {
    return std::vector<Operation>{Kinds{}...};
  }(Operation());
  return steps;
}

const About& aboutOf(const Operation& operation) {
  return *std::visit([]<class Kind>(const Kind&) { return &Kind::about; }, operation);
}

Stage stageOf(const Operation& operation) {
  return std::visit([]<class Kind>(const Kind&) { return Kind::stage; }, operation);
}

MaskTraits traitsOf(const Operation& operation) {
  return std::visit(
      []<class Kind>(const Kind&) {
        if constexpr (requires { Kind::traits; })
          return Kind::traits;
        else
          return MaskTraits{};
      },
      operation);
}

OtherInput* fileOf(Operation& operation) {
  return std::visit(
      []<class Kind>(Kind& step) -> OtherInput* {
        if constexpr (Kind::stage == Stage::Factor)
          return &step.file;
        else
          return nullptr;
      },
      operation);
}

Parameters parametersOf(Operation& operation) {
  return std::visit([](auto& step) { return parametersOf(step); }, operation);
}

void validate(const Operation& operation) {
  std::visit([](const auto& step) { checkParameters(step); }, operation);
}

}  // namespace fscope
