#include "core/recipe/method.h"

#include <algorithm>

namespace fscope {

Method Method::with(std::string_view key, std::string_view typed) const {
  Method changed = *this;
  changed.parameters().named(key).read(typed);
  return changed;
}

std::vector<Parameter> Method::otherInputs() {
  std::vector<Parameter> inputs = parameters();
  std::erase_if(inputs, [](const Parameter& parameter) { return !parameter.holds<OtherInput>(); });
  return inputs;
}

bool Method::operator==(const Method& other) const {
  return name() == other.name() && std::ranges::equal(body_->parameters(), other.body_->parameters(), {},
                                                      &Parameter::text, &Parameter::text);
}

}  // namespace fscope
