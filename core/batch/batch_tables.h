#pragma once

#include "core/batch/batch.h"

namespace fscope {

/// One table for each method of a batch, with the columns `file`, `note` and `error`. Lengths are in the unit
/// of the first file that has one.
class BatchTables {
 public:
  /// With `summarises` a file has one row, of its numbers alone.
  BatchTables(Batch batch, bool summarises)
      : batch_(std::move(batch)), summarises_(summarises), tables_(batch_.recipe.methods.size()) {}

  /// A file without a result is one row that says why.
  void add(const BatchResult& result);

  const Table& of(std::size_t method) const { return tables_[method]; }

  /// Writes those of the methods that measure into the batch's folder, and returns their paths.
  std::vector<std::filesystem::path> save(const Progress& progress) const;

 private:
  Table rowsOf(Report report, std::string& lengthUnit) const;

  Batch batch_;
  bool summarises_;
  std::vector<Table> tables_;
  std::vector<std::string> lengthUnits_{tables_.size()};
};

}  // namespace fscope
