#pragma once

#include <string>
#include <variant>
#include <vector>

namespace fscope {

/// Results in rows, for a terminal, a widget or a spreadsheet.
struct Table {
  using Cell = std::variant<double, std::string>;

  std::vector<std::string> headers;  ///< With units, such as "period (nm)".
  std::vector<std::vector<Cell>> rows;
};

/// RFC 4180 with decimal points in any locale. Text that a spreadsheet would run as a formula gets a
/// leading apostrophe. A number that is not finite is an empty cell.
std::string toCsv(const Table& table);

/// Aligned columns of six significant digits.
std::string toText(const Table& table);

}  // namespace fscope
