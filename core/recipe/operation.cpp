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

Parameters parametersOf(Operation& operation) {
  return std::visit([](auto& step) { return parametersOf(step); }, operation);
}

void validate(const Operation& operation) {
  std::visit([](const auto& step) { checkParameters(step); }, operation);
}

}  // namespace fscope
