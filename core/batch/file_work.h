#pragma once

#include "core/batch/batch.h"
#include "core/batch/engine_pool.h"
#include "core/batch/input.h"
#include "core/batch/output.h"

namespace fscope {

/// What a batch does with each file: read it, compute on a borrowed engine, and write. Safe on several
/// threads.
class FileWork {
 public:
  /// Is told how much memory a file may take from now on. Says whether to write it beside the next one's
  /// computing.
  using Weigher = std::function<bool(Index bytes)>;

  /// Reads the methods' further inputs.
  FileWork(const Batch& batch, EnginePool& engines, const Progress& progress);

  /// What the user should hear of those.
  const std::vector<std::string>& notices() const { return notices_; }

  bool hasWork(const BatchResult& result) const;

  /// Throws only Cancelled and DeviceLost.
  void process(BatchResult& result, const Weigher& weigh) const;

 private:
  /// With the number of the method that it is from, if any.
  using Unsaved = std::vector<std::pair<PendingFile, std::optional<std::size_t>>>;

  bool isWanted(const std::filesystem::path& output) const;
  static bool isWorthMoreGpus(const Engine& engine);
  Unsaved compute(const EnginePool::Loan& engine, const Job& job, int pictureDepth, bool defers,
                  BatchResult& result) const;

  const Batch& batch_;
  EnginePool& engines_;
  Progress quiet_;
  InputOptions options_;
  std::vector<std::string> notices_;
  std::vector<std::vector<Array>> others_;
};

}  // namespace fscope
