#pragma once

#include <functional>

#include "core/data/progress.h"
#include "core/report/table.h"

namespace fscope {

/// RFC 4180 with decimal points in any locale, in pieces. Text that a spreadsheet would run as a formula gets
/// a leading apostrophe. A number that is not finite is an empty cell.
void writeCsv(const Table& table, const std::function<void(std::string_view)>& write,
              const Progress& progress = {});
std::string toCsv(const Table& table);

/// Aligned columns, in pieces.
void writeAligned(const Table& table, const std::function<void(std::string_view)>& write,
                  const Progress& progress = {});

}  // namespace fscope
