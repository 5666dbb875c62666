#pragma once

#include <functional>

#include "core/data/progress.h"
#include "core/schedule/run_policy.h"
#include "core/schedule/schedule.h"

namespace fscope {

class Workbench;

/// What the engine offers a method.
class Lab {
 public:
  virtual ~Lab() = default;

  virtual const Progress& progress() const = 0;

  /// How a demand would run on the chosen device, where `auto` means a GPU if there is one. Allocates
  /// nothing.
  virtual Schedule predict(const Demand& demand, const RunPolicy& policy) = 0;

  /// Runs `work` where the demand fits, and returns how. If memory or the GPU gives out, it calls `work`
  /// again.
  virtual Schedule run(const Demand& demand, const RunPolicy& policy,
                       const std::function<void(Workbench&)>& work) = 0;

  /// Between runs that have nothing in common but their arrays. Outside a window, what one has kept would
  /// only add to the memory of the next.
  enum class Keeping { Arrays, Nothing };
  virtual void tidy(Keeping keeping) = 0;
  void tidy() { tidy(Keeping::Arrays); }
};

}  // namespace fscope
