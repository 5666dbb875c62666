#include "app/python/shared_engines.h"

#include "app/commands/options.h"
#include "core/data/host_room.h"
#include "core/data/thread_pool.h"

namespace fscope::python {

SharedEngines::Limits::Limits(SharedEngines& engines, const Arguments& arguments, const Progress& progress)
    : together_(engines.turns_, std::defer_lock), alone_(engines.turns_, std::defer_lock) {
  constexpr std::chrono::milliseconds moment(20);
  const bool isAlone =
      arguments.has("--threads") || arguments.has("--scratch") || arguments.has("--memory-limit");
  while (!(isAlone ? alone_.try_lock_for(moment) : together_.try_lock_for(moment))) progress.check();
  if (!isAlone) return;
  hasMovedScratch_ = arguments.has("--scratch");
  if (const char* folder = std::getenv("TMPDIR")) earlierScratch_ = folder;
  try {
    commands::limitProcess(arguments);
  } catch (...) {
    restore();
    throw;
  }
}

void SharedEngines::Limits::restore() {
  if (!alone_) return;
  limitThreads(0);
  boundHostMemory(0);
  if (hasMovedScratch_) earlierScratch_ ? setenv("TMPDIR", earlierScratch_->c_str(), 1) : unsetenv("TMPDIR");
}

SharedEngines::Loan SharedEngines::borrow(const EngineOptions& options) {
  const int threads = availableThreads();
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find_if(idle_, [&](const Idle& idle) {
    const EngineOptions& own = idle.engine->options();
    return idle.threads == threads && own.device == options.device && own.memoryLimit == options.memoryLimit;
  });
  std::unique_ptr<Engine> engine;
  if (found != idle_.end()) {
    engine = std::move(found->engine);
    idle_.erase(found);
  }
  lock.unlock();
  if (!engine) engine = std::make_unique<Engine>(options);
  engine->beginCommand(options.expectedJobs);
  return {engine.release(),
          [this, threads](Engine* own) { takeBack({std::unique_ptr<Engine>(own), threads}); }};
}

void SharedEngines::takeBack(Idle idle) {
  constexpr std::size_t mostIdle = 16;
  const MemoryReport memory = idle.engine->memory();
  // The next call asks for that GPU anew.
  if (idle.engine->options().device.starts_with("cuda") && !memory.device.isGpu()) return;
  // Buffers spare the next array of that size their allocation, but other code needs memory too.
  const std::scoped_lock lock(mutex_);
  const RunReport& runs = idle.engine->allRuns();
  if (runs.diskBytes > 0 || runs.slabs > 1 ||
      runs.recordedPeakBytes * (1 + std::ssize(idle_)) > runs.device.memory.totalBytes / 16)
    idle.engine->forgetAll();
  idle_.push_front(std::move(idle));
  if (idle_.size() > mostIdle) idle_.pop_back();
}

void SharedEngines::clear() {
  const std::scoped_lock lock(mutex_);
  idle_.clear();
}

}  // namespace fscope::python
