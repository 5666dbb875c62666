#include "core/batch/engine_pool.h"

namespace fscope {

EnginePool::Loan EnginePool::borrow() {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [this] { return !idle_.empty(); });
  Loan loan(idle_.front(), [this](Engine* engine) { add(engine); });
  idle_.pop_front();
  return loan;
}

void EnginePool::add(Engine* engine) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(engine);
  returned_.notify_one();
}

std::vector<std::string> EnginePool::addHelpers() {
  std::vector<std::string> notices;
  std::call_once(helped_, [&] {
    EngineOptions options = own_.options();
    if (options.device != "auto" && options.device != "cuda") return;
    for (const DeviceInfo& device : own_.devices().devices) {
      options.device = device.id;
      if (device.id != "cpu" && device.id != own_.lastRun().device.id) helpers_.emplace_back(options);
    }
    // All have begun to start, and now each is waited for.
    for (Engine& helper : helpers_) {
      try {
        helper.setDevice(std::string(helper.options().device), options.memoryLimit);
        add(&helper);
      } catch (const Error&) {
        notices.push_back(fmt::format("{} takes no files, since it cannot be used", helper.options().device));
      }
    }
  });
  return notices;
}

}  // namespace fscope
