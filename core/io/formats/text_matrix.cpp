#include "core/io/formats/text_matrix.h"

#include <utility>

#include "core/data/host_memory.h"
#include "core/data/text.h"
#include "core/io/base/samples.h"

namespace fscope::io {
namespace {

/// Such as 12,345, which may be twelve thousand.
bool looksGrouped(std::string_view cell, char mark) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const auto at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0';
}

[[noreturn]] void failEmptyCell(Index line, std::size_t index) {
  fail("line {}, column {} is empty; write nan for a missing value", line, index + 1);
}

}  // namespace

void DecimalMarks::note(std::string_view text, const CellValue& cell, Index line) {
  const auto noteIn = [&](Mark& mark) {
    if (mark.example.empty()) mark = {mark.letter, text, line};
    mark.mayGroup = mark.mayGroup && looksGrouped(text, mark.letter);
  };
  if (cell.decimalPoint) noteIn(point_);
  if (cell.decimalComma) noteIn(comma_);
  hasWholeNumbers_ = hasWholeNumbers_ || (!cell.decimalPoint && !cell.decimalComma && text.size() <= 4);
}

void DecimalMarks::check(char separator, Notices& notices) const {
  if (!comma_.example.empty() && !point_.example.empty()) {
    fail("line {} has '{}' and line {} has '{}'; save it with one decimal mark and no thousands separators",
         comma_.line, printable(comma_.example), point_.line, printable(point_.example));
  }
  // Where spreadsheets separate with semicolons, it is the point that groups thousands.
  const Mark& doubtful = separator == ';' ? point_ : comma_;
  if (doubtful.example.empty() || !doubtful.mayGroup) return;
  if (hasWholeNumbers_) {
    fail(
        "in '{}' on line {} the '{}' may mark decimals or thousands; save it with commas between cells, "
        "decimal points and no thousands separators",
        printable(doubtful.example), doubtful.line, doubtful.letter);
  }
  notices.push_back(fmt::format("The '{}' in '{}' was read as a decimal mark.", doubtful.letter,
                                printable(doubtful.example)));
}

void MatrixBuilder::addLine(std::string_view line, Index number) {
  splitCells(line, separator_, cells_);
  if (cells_.empty()) {
    if (blankLine_ == 0 && rows_ + headings_ > 0) blankLine_ = number;
    return;
  }
  if (rows_ == 0 && skipsAsHeading(line, number)) {
    blankLine_ = 0;
    return;
  }
  if (rows_ == 0) {
    firstLine_ = number;
    cellsInRow_ = cells_.size();
    margin_ = std::max(margin_, emptyCellsInFront());
  }
  for (std::size_t index = labelled_ ? margin_ : 0; index < cells_.size(); ++index) {
    if (index >= margin_ || !cells_[index].empty()) addCell(index, number);
  }
  checkRowLength(number);
  rowFollowsBlank_ = blankLine_ != 0;
  ++rows_;
}

void MatrixBuilder::checkRowLength(Index number) const {
  const std::size_t margin = labelled_ ? margin_ : emptyCellsInFront();
  if (cells_.size() != cellsInRow_) {
    fail("line {} has {} values, but line {} has {}; all rows must be equally long", number,
         cells_.size() - std::min(cells_.size(), margin), firstLine_, cellsInRow_ - margin_);
  }
  if (margin < margin_) failEmptyCell(firstLine_, margin);
}

Decoded MatrixBuilder::finish() {
  const std::string heading = fmt::format("line {} reads '{}'", lastHeadingLine_, printable(lastHeading_));
  if (values_.empty()) fail("it holds no rows of numbers{}", headings_ > 0 ? "; " + heading : "");
  Decoded decoded{.shape = {rows_, static_cast<Index>(cellsInRow_ - margin_)},
                  .type = floatingType(Precision::Double, complex_)};
  marks_.check(separator_, decoded.notices);
  if (headings_ > 0) {
    decoded.notices.push_back(fmt::format("Skipped {} of text before the numbers; {}.",
                                          headings_ == 1 ? "1 line" : fmt::format("{} lines", headings_),
                                          heading));
  }
  if (labelled_)
    decoded.notices.emplace_back("Skipped the first column, which has no heading, as row labels.");
  if (rowFollowsBlank_ && decoded.shape[1] == 1) {
    decoded.notices.push_back(
        fmt::format("Skipped blank lines from line {} on; if they stand for missing values, write nan there.",
                    blankLine_));
  }
  allocate(decoded);
  std::memcpy(decoded.samples.data(), values_.data(), decoded.samples.bytes());
  return decoded;
}

std::size_t MatrixBuilder::emptyCellsInFront() const {
  return std::ranges::find_if_not(cells_, &std::string_view::empty) - cells_.begin();
}

/// A line of mostly numbers is no heading but a row with a mistake, which must not vanish.
bool MatrixBuilder::skipsAsHeading(std::string_view line, Index number) {
  const std::size_t empty = emptyCellsInFront();
  const auto isValue = [](std::string_view cell) { return parseCell(cell) || isMissingMark(cell); };
  const auto numbers = std::ranges::count_if(cells_, isValue);
  const bool startsWithNumber = isValue(cells_[empty]);
  // Data frames and ImageJ leave the corner above their row labels empty.
  if (headingCells_ == cells_.size() && headingMargin_ == 1 && empty == 0 &&
      numbers + 1 >= std::ssize(cells_)) {
    labelled_ = true;
    margin_ = 1;
    return false;
  }
  const bool isColumnIndex = empty == 1 && headings_ == 0 && separator_ != '\t' && countsFromZero();
  const Index filled = std::ssize(cells_) - static_cast<Index>(empty);
  const bool isProse = separator_ == ' ' && numbers < filled && !startsWithNumber && numbers < 4;
  if (!isColumnIndex && !isProse && (2 * numbers > filled || (2 * numbers == filled && startsWithNumber))) {
    return false;
  }
  ++headings_;
  lastHeading_ = trim(line);
  lastHeadingLine_ = number;
  headingCells_ = cells_.size();
  headingMargin_ = empty;
  return true;
}

bool MatrixBuilder::countsFromZero() const {
  for (std::size_t index = 1; index < cells_.size(); ++index) {
    if (cells_[index] != std::to_string(index - 1)) return false;
  }
  return true;
}

void MatrixBuilder::addCell(std::size_t index, Index number) {
  const std::string_view text = cells_[index];
  if (text.empty()) failEmptyCell(number, index);
  const auto cell = parseCell(text);
  if (!cell) {
    fail("line {}, column {}: '{}' is not a number{}", number, index + 1, printable(text),
         isMissingMark(text) ? "; write nan for a missing value" : "");
  }
  marks_.note(text, *cell, number);

  if (cell->complex && !std::exchange(complex_, true)) {
    grow(2 * values_.size());
    values_.resize(2 * values_.size());
    for (std::size_t old = values_.size() / 2; old-- > 1;) values_[2 * old] = std::exchange(values_[old], 0);
  }
  if (values_.size() + 2 > values_.capacity()) grow(2 * values_.size() + 1024);
  values_.push_back(cell->value.real());
  if (complex_) values_.push_back(cell->value.imag());
}

void MatrixBuilder::grow(std::size_t count) {
  requireHostMemory(static_cast<Index>(count * sizeof(double)), "the matrix");
  values_.reserve(count);
}

}  // namespace fscope::io
