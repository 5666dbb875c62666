#pragma once

#include <filesystem>

#include "core/engine/engine.h"

namespace fscope {

/// One recipe over many files. Each array appears whole under a name that depends on its input alone, so
/// several processes can share a folder.
struct Batch {
  /// Every `count`th of the inputs, from `index` on.
  struct Shard {
    Index index = 0;
    Index count = 1;
  };

  Recipe recipe;
  std::vector<std::filesystem::path> inputs;
  /// For the arrays. Without one, none are made.
  std::filesystem::path folder;
  /// An output's name before its extension. {stem} and {name} stand for the input's name without and with
  /// its extension, and {folder} for that of the folder that holds it.
  std::string pattern = "{stem}";
  /// Leaves arrays that are there already. Their files are still measured, so that the tables are whole.
  bool skipsExisting = false;
  Shard shard;

  /// `inputs`, and the further ones of the methods.
  std::vector<std::filesystem::path> allInputs() const;

  /// What a method's table and images are called: its name, and for the second of a kind "-2".
  std::string labelOf(std::size_t method) const;
};

struct BatchResult {
  enum class Status { Done, Skipped, Failed };

  /// What one method found, without its image; or why it found nothing.
  struct Measured {
    std::optional<Report> report;
    std::string error;
  };

  std::filesystem::path input;
  std::filesystem::path output;               ///< The recipe's own, or empty.
  std::vector<std::filesystem::path> images;  ///< For each method, or empty.
  Status status = Status::Done;
  std::string error;  ///< The first. It starts with a file's name.
  std::vector<std::string> notices;
  std::string device;              ///< Of its last run, if it had one.
  std::vector<Measured> measured;  ///< For each method.
};

/// Reads and writes several files while it computes one, and reports each of the shard in order, on this
/// thread. The names of all inputs are checked against each other. A file that fails does not stop the rest;
/// a cancel or a lost GPU does.
void runBatch(Engine& engine, const Batch& batch, const std::function<void(const BatchResult&)>& report,
              const Progress& progress = {});

}  // namespace fscope
