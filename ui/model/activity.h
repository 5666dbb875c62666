#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace fscope::ui {

struct Activity {
  std::string stage;
  double fraction = -1;  ///< Negative until the work has said how far it is.
  std::chrono::steady_clock::time_point since;
};

/// What one background thread is doing, for another thread to poll.
class ActivityMeter {
 public:
  void begin(std::string stage) {
    const std::scoped_lock lock(mutex_);
    activity_ = {std::move(stage), -1, std::chrono::steady_clock::now()};
  }

  void advance(std::string_view stage, double fraction) {
    const std::scoped_lock lock(mutex_);
    if (activity_) activity_ = {std::string(stage), fraction, activity_->since};
  }

  void end() {
    const std::scoped_lock lock(mutex_);
    activity_.reset();
  }

  std::optional<Activity> read() const {
    const std::scoped_lock lock(mutex_);
    return activity_;
  }

 private:
  mutable std::mutex mutex_;
  std::optional<Activity> activity_;
};

}  // namespace fscope::ui
