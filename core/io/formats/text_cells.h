#pragma once

#include <complex>
#include <optional>
#include <string_view>
#include <vector>

// The cells of one line of a text matrix, and their numbers.
namespace fscope::io {

/// Splits at `separator`, but not within quotes or brackets, and trims each cell. A space as separator
/// stands for any run of white space. Empty cells at the end are dropped.
void splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells);

/// Whether a cell says that its value is missing, as n/a and #DIV/0! do.
bool isMissingMark(std::string_view cell);

struct CellValue {
  std::complex<double> value;
  bool complex = false;
  bool decimalPoint = false;
  bool decimalComma = false;
};

/// Reads 1.5, 1,5, 1.5D3, 1+2i, (1+2j), 1+i*-2 and (1,2).
std::optional<CellValue> parseCell(std::string_view cell);

}  // namespace fscope::io
