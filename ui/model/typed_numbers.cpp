#include "ui/model/typed_numbers.h"

#include <algorithm>

#include "core/data/calibration.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace fscope::ui {

std::pair<double, std::string> readQuantity(std::string typed) {
  std::ranges::replace(typed, ',', '.');
  const auto found = parseQuantity(typed);
  if (!found) fail("'{}' is not a number", typed);
  const std::string unit(trim(found->second));
  return {found->first, unit == "px" ? unit : makeScale(1, unit).unit};
}

double readNumber(const std::string& typed) { return readQuantity(typed).first; }

Index readCount(const std::string& typed) {
  const auto count = typed.empty() ? 0 : parseInteger(typed);
  if (!count || *count < 0) fail("'{}' is not a whole number from 0 up", typed);
  return *count;
}

}  // namespace fscope::ui
