#pragma once

#include "core/io/base/codec.h"
#include "core/io/formats/text_cells.h"

namespace fscope::io {

/// Watches the numbers of a file for a decimal mark that may be a thousands separator.
class DecimalMarks {
 public:
  void note(std::string_view text, const CellValue& cell, Index line);

  /// Throws where the file can be read in two ways.
  void check(char separator, Notices& notices) const;

 private:
  struct Mark {
    char letter;
    std::string_view example;
    Index line = 0;
    bool mayGroup = true;
  };

  Mark point_{'.'};
  Mark comma_{','};
  bool hasWholeNumbers_ = false;
};

/// Makes an array of lines of text, which must stay valid until finish().
class MatrixBuilder {
 public:
  explicit MatrixBuilder(char separator) : separator_(separator) {}

  /// `number` counts the file's lines from 1.
  void addLine(std::string_view line, Index number);

  Decoded finish();

  bool hasRows() const { return rows_ > 0; }
  Index headings() const { return headings_; }
  std::string_view lastHeading() const { return lastHeading_; }

 private:
  std::size_t emptyCellsInFront() const;
  bool skipsAsHeading(std::string_view line, Index number);
  bool countsFromZero() const;
  void checkRowLength(Index number) const;
  void addCell(std::size_t index, Index number);
  void grow(std::size_t count);

  char separator_;
  std::vector<std::string_view> cells_;
  std::vector<double> values_;
  bool complex_ = false;
  Index rows_ = 0;
  Index firstLine_ = 0;
  std::size_t cellsInRow_ = 0;
  /// Cells before the first value of each row: empty ones, or a label.
  std::size_t margin_ = 0;
  bool labelled_ = false;
  Index headings_ = 0;
  std::string_view lastHeading_;
  Index lastHeadingLine_ = 0;
  std::size_t headingCells_ = 0;
  std::size_t headingMargin_ = 0;
  /// The first blank line after the headings, and whether a row has followed.
  Index blankLine_ = 0;
  bool rowFollowsBlank_ = false;
  DecimalMarks marks_;
};

}  // namespace fscope::io
