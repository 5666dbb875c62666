#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "core/data/error.h"

namespace fscope {

/// How long work reports where it is and learns that it should stop. The default does neither.
struct Progress {
  std::stop_token stop;
  /// Called on the thread that started the work, with a fraction of the named stage from 0 to 1.
  std::function<void(std::string_view stage, double fraction)> listener;

  /// Throws Cancelled once a stop was requested. Safe on any thread.
  void check() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  void report(std::string_view stage, double fraction) const {
    check();
    if (listener) listener(stage, fraction);
  }
};

}  // namespace fscope
