#include "core/batch/batch.h"

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "core/batch/file_work.h"
#include "core/batch/output_names.h"
#include "core/data/host_room.h"
#include "core/data/recycler.h"
#include "core/data/thread_pool.h"

namespace fscope {
namespace {

using Status = BatchResult::Status;

/// Takes each file from start to end on a thread of its own, with as many under way as memory allows.
class Pipeline {
 public:
  Pipeline(Engine& engine, const FileWork& work, std::vector<BatchResult>& results)
      : work_(work),
        results_(results),
        isDone_(results.size()),
        room_(bytesUnderWay()),
        recycler_(std::make_shared<Recycler>(
            [&engine](void* host, Index bytes) { return engine.pin(host, bytes); })) {
    const Index count = std::min<Index>(std::ssize(results), std::clamp(availableThreads() + 1, 3, 12));
    try {
      while (std::ssize(threads_) < count)
        threads_.emplace_back([this](const std::stop_token& closing) { serve(closing); });
    } catch (const std::system_error&) {
      // Under a limit on memory or processes, the threads that there are do the work.
      if (threads_.empty()) throw;
    }
  }

  /// Files that are under way are finished, and no others begun.
  ~Pipeline() {
    for (std::jthread& thread : threads_) thread.request_stop();
  }

  /// Throws what ended the batch, if this file will never be done.
  void waitFor(std::size_t index) {
    std::unique_lock lock(mutex_);
    awaited_ = index;
    changed_.notify_all();
    changed_.wait(lock, [&] { return isDone_[index] || (failure_ && underWay_ == 0); });
    if (!isDone_[index]) std::rethrow_exception(failure_);
  }

 private:
  void serve(const std::stop_token& closing) {
    // Results wait for those before them, and should not pile up behind a slow file.
    constexpr std::size_t mostAhead = 64;
    const auto mayBegin = [this] {
      return next_ < awaited_ + mostAhead &&
             underWay_ < (heaviest_ == 0 ? 2 : std::max<Index>(2, room_ / heaviest_));
    };
    const auto weigh = [this](Index bytes) {
      const std::scoped_lock lock(mutex_);
      heaviest_ = std::max(heaviest_, bytes);
      changed_.notify_all();
      return 2 * bytes <= room_;
    };
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, closing, mayBegin) && !closing.stop_requested() && !failure_ &&
           next_ < results_.size()) {
      const std::size_t index = next_++;
      ++underWay_;
      std::optional<Recycler::Use> recycling;
      if (heaviest_ > 0 && 2 * heaviest_ <= room_) recycling.emplace(*recycler_);
      lock.unlock();
      std::exception_ptr failure;
      try {
        if (results_[index].status == Status::Done) work_.process(results_[index], weigh);
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      --underWay_;
      isDone_[index] = !failure;
      if (!failure_) failure_ = failure;
      changed_.notify_all();
    }
  }

  const FileWork& work_;
  std::vector<BatchResult>& results_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<bool> isDone_;
  std::size_t next_ = 0, awaited_ = 0;
  Index underWay_ = 0;
  Index room_;
  Index heaviest_ = 0;  ///< Of the files so far.
  std::exception_ptr failure_;
  std::shared_ptr<Recycler> recycler_;
  std::vector<std::jthread> threads_;
};

}  // namespace

std::vector<std::filesystem::path> Batch::allInputs() const {
  std::vector<std::filesystem::path> paths = inputs;
  for (const Method& method : recipe.methods)
    std::ranges::copy(otherPathsOf(method), std::back_inserter(paths));
  return paths;
}

std::string Batch::labelOf(std::size_t method) const {
  const std::string name = recipe.methods[method].name();
  const auto earlier = std::ranges::count(std::span(recipe.methods).first(method), name, &Method::name);
  return earlier == 0 ? name : fmt::format("{}-{}", name, earlier + 1);
}

void runBatch(Engine& engine, const Batch& batch, const std::function<void(const BatchResult&)>& report,
              const Progress& progress) {
  std::vector<BatchResult> results = nameOutputs(batch);
  EnginePool engines(engine);
  const FileWork work(batch, engines, progress);
  std::error_code problem;
  if (!batch.folder.empty()) std::filesystem::create_directories(batch.folder, problem);
  if (!batch.folder.empty() && !std::filesystem::is_directory(batch.folder))
    fail("{}: the folder cannot be made: {}", batch.folder.string(), problem.message());
  for (BatchResult& result : results) {
    if (result.status == Status::Done && !work.hasWork(result)) result.status = Status::Skipped;
  }

  if (const auto first = std::ranges::find(results, Status::Done, &BatchResult::status);
      first != results.end())
    first->notices = work.notices();

  Pipeline pipeline(engine, work, results);
  for (std::size_t index = 0; index < results.size(); ++index) {
    progress.report("Files", static_cast<double>(index) / static_cast<double>(results.size()));
    pipeline.waitFor(index);
    report(std::exchange(results[index], {}));
  }
}

}  // namespace fscope
