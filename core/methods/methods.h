#pragma once

#include "core/recipe/job.h"
#include "core/report/report.h"

namespace fscope {

struct MethodInputs {
  /// Nothing for a method that takes no file.
  std::optional<Job> job;
  /// One for each of Method::otherInputs, and empty where that is left out. Those at the end may be missing.
  std::vector<Array> others;
  bool wantsImage = true;
  /// A method that can go on from where it was may then return after a moment, with Report::rounds.
  bool mayPause = false;
  bool wantsMaps = false;

  /// That input, or null.
  const Array* other(std::size_t index = 0) const {
    return index < others.size() && !others[index].empty() ? &others[index] : nullptr;
  }
};

/// Every method, with its defaults.
const std::vector<Method>& allMethods();

/// Throws a UsageError if there is none.
Method methodNamed(std::string_view name);

/// All that a method's report depends on, the samples included.
Identity identityOf(const Method& method, const MethodInputs& inputs);

}  // namespace fscope
