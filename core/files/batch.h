#pragma once

#include "core/files/files.h"

namespace fscope {

/// One recipe over many files. Each output appears whole under a name that depends on its input alone, so
/// several processes can share a folder.
struct Batch {
  Recipe recipe;
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path folder;
  /// An output's name before its extension. {stem} and {name} stand for the input's name without and with
  /// its extension, and {folder} for that of the folder that holds it.
  std::string pattern = "{stem}";
  bool skipsExisting = false;
};

struct BatchOutcome {
  enum class Status { Done, Skipped, Failed };

  std::filesystem::path input;
  std::filesystem::path output;
  Status status = Status::Done;
  std::string error;  ///< Starts with a file's name.
  std::vector<std::string> notices;
};

/// Reads the next file while it works on one, and reports each in order. A file that fails does not stop the
/// rest; a cancel or a lost GPU does.
void runBatch(Engine& engine, const Batch& batch, const std::function<void(const BatchOutcome&)>& report,
              const Progress& progress = {});

}  // namespace fscope
