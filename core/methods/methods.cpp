#include "core/methods/methods.h"

#include <algorithm>

namespace fscope {

Method methodNamed(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Method& method : allMethods()) names.push_back(method.info().about.name);
  return allMethods()[indexOfName(name, names)];
}

Identity identityOf(const Method& method, const MethodInputs& inputs) {
  std::vector<std::pair<ArrayToken, Calibration>> arrays;
  std::vector<Step> steps;
  if (inputs.job) {
    arrays.emplace_back(inputs.job->data().token(), inputs.job->calibration());
    steps = Recipe(inputs.job->recipe()).removeMasks().steps;
  }
  for (const Array& other : inputs.others) arrays.emplace_back(other.token(), other.calibration);
  return Identity::of(method, arrays, steps, inputs.wantsImage, inputs.wantsMaps);
}

}  // namespace fscope
