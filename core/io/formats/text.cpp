#include "core/data/text.h"
#include "core/data/host_memory.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/text_cells.h"

namespace fscope::io {
namespace {

bool isUtf16(std::string_view text) { return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"); }

/// Only ASCII matters in a matrix, besides the typographer's minus and the space that does not break.
std::string plainText(std::string text) {
  if (isUtf16(text)) {
    std::string narrow;
    for (std::size_t position = 2; position + 1 < text.size(); position += 2) {
      const int code = numberAt<std::uint16_t>(text, position, text[0] == '\xfe');
      narrow += code < 0x80 ? static_cast<char>(code) : code == 0x2212 ? '-' : code == 0xA0 ? ' ' : '?';
    }
    text = std::move(narrow);
  }
  constexpr std::pair<std::string_view, char> substitutes[] = {
      {"\xef\xbb\xbf", '\0'}, {"\u2212", '-'}, {"\u00a0", ' '}, {"\r\n", '\n'}, {"\r", '\n'}, {"\x1a", '\0'}};
  std::size_t kept = 0;
  for (std::size_t position = 0; position < text.size(); ++position) {
    char letter = text[position];
    if (letter == '\0') fail("it is not a text file: it holds binary data");
    for (std::size_t index = 0; static_cast<signed char>(letter) < ' ' && index < std::size(substitutes);
         ++index) {
      if (!hasAt(text, position, substitutes[index].first)) continue;
      position += substitutes[index].first.size() - 1;
      letter = substitutes[index].second;
      break;
    }
    if (letter != '\0') text[kept++] = letter;
  }
  text.resize(kept);
  return text;
}

/// Takes the next line from the text, and returns it without its comment.
std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  const std::string_view content = trim(line);
  // A spreadsheet's #N/A and #DIV/0! are cells that hold no number, and no comments.
  const auto isCellError = [](std::string_view rest) {
    return std::ranges::any_of(std::array{"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"},
                               [&](const char* mark) { return rest.starts_with(mark); });
  };
  if (content.starts_with('%') || content.starts_with('!') || content.starts_with("//")) return {};
  const auto hash = line.find('#');
  if (hash == std::string_view::npos || isCellError(line.substr(hash))) return line;
  return hash == 0 || line[hash - 1] == ' ' || line[hash - 1] == '\t' ? line.substr(0, hash) : line;
}

/// The separator under which most of the first lines are numbers. Among equals the earlier one wins, so
/// "1,5" is two cells unless another line shows semicolons, tabs or spaces.
char findSeparator(std::string_view text) {
  constexpr std::string_view separators = ",;\t ";
  std::array<Index, separators.size()> scores{};
  std::vector<std::string_view> cells;
  for (int numericLines = 0; !text.empty() && numericLines < 200;) {
    const std::string_view line = takeLine(text);
    bool isNumeric = false;
    for (std::size_t index = 0; index < separators.size(); ++index) {
      splitCells(line, separators[index], cells);
      std::erase(cells, "");
      const auto numbers =
          std::ranges::count_if(cells, [](auto cell) { return parseCell(cell).has_value(); });
      if (numbers == 0) continue;
      scores[index] += numbers == std::ssize(cells) ? 2 : 1;
      isNumeric = true;
    }
    numericLines += isNumeric ? 1 : 0;
  }
  return separators[std::ranges::max_element(scores) - scores.begin()];
}

/// Such as 12,345, which may be twelve thousand.
bool looksGrouped(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const auto comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell.front() != '0';
}

class MatrixBuilder {
 public:
  explicit MatrixBuilder(char separator) : separator_(separator) {}

  void addLine(std::string_view line, Index number) {
    splitCells(line, separator_, cells_);
    if (cells_.empty() || (rows_ == 0 && skipsAsHeading(line, number))) return;
    if (rows_ == 0) {
      firstLine_ = number;
      cellsInRow_ = cells_.size();
      margin_ = std::max(margin_, emptyCellsInFront());
    }
    for (std::size_t index = labelled_ ? margin_ : 0; index < cells_.size(); ++index) {
      if (index >= margin_ || !cells_[index].empty()) addCell(index, number);
    }
    if (cells_.size() != cellsInRow_ || (!labelled_ && emptyCellsInFront() != margin_)) {
      fail("line {} has {} values, but line {} has {}; all rows must be equally long", number,
           cells_.size() - std::min(cells_.size(), labelled_ ? margin_ : emptyCellsInFront()), firstLine_,
           cellsInRow_ - margin_);
    }
    ++rows_;
  }

  Decoded finish() {
    if (values_.empty()) fail("it holds no rows of numbers{}", firstComplaint_);
    Decoded decoded{.shape = {rows_, static_cast<Index>(cellsInRow_ - margin_)},
                    .type = floatingType(Precision::Double, complex_)};
    checkDecimalMarks(decoded.notices);
    if (headings_ > 0) {
      decoded.notices.push_back(fmt::format("Skipped {} of text before the numbers, which start on line {}.",
                                            headings_ == 1 ? "1 line" : fmt::format("{} lines", headings_),
                                            firstLine_));
    }
    if (labelled_)
      decoded.notices.emplace_back("Skipped the first column, which has no heading, as row labels.");
    allocate(decoded);
    std::memcpy(decoded.samples.data(), values_.data(), decoded.samples.bytes());
    return decoded;
  }

 private:
  std::size_t emptyCellsInFront() const {
    return std::ranges::find_if_not(cells_, &std::string_view::empty) - cells_.begin();
  }

  /// A line of mostly numbers is no heading but a row with a mistake, which must not vanish.
  bool skipsAsHeading(std::string_view line, Index number) {
    const std::size_t empty = emptyCellsInFront();
    const auto numbers = std::ranges::count_if(cells_, [](auto cell) { return parseCell(cell).has_value(); });
    const bool startsWithNumber = parseCell(cells_[empty]).has_value();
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
    if (headings_++ == 0) firstComplaint_ = fmt::format("; line {} reads '{}'", number, printable(line));
    headingCells_ = cells_.size();
    headingMargin_ = empty;
    return true;
  }

  bool countsFromZero() const {
    for (std::size_t index = 1; index < cells_.size(); ++index) {
      if (cells_[index] != std::to_string(index - 1)) return false;
    }
    return true;
  }

  void addCell(std::size_t index, Index number) {
    const std::string_view text = cells_[index];
    if (text.empty()) fail("line {}, column {} is empty; write nan for a missing value", number, index + 1);
    const auto cell = parseCell(text);
    if (!cell) fail("line {}, column {}: '{}' is not a number", number, index + 1, printable(text));
    if (cell->decimalPoint && point_.text.empty()) point_ = {text, number};
    if (cell->decimalComma && comma_.text.empty()) comma_ = {text, number};
    if (cell->decimalComma) commasMayGroup_ = commasMayGroup_ && looksGrouped(text);
    hasWholeNumbers_ = hasWholeNumbers_ || (!cell->decimalComma && text.size() <= 4);

    if (cell->complex && !std::exchange(complex_, true)) {
      grow(2 * values_.size());
      values_.resize(2 * values_.size());
      for (std::size_t old = values_.size() / 2; old-- > 1;)
        values_[2 * old] = std::exchange(values_[old], 0);
    }
    if (values_.size() + 2 > values_.capacity()) grow(2 * values_.size() + 1024);
    values_.push_back(cell->value.real());
    if (complex_) values_.push_back(cell->value.imag());
  }

  void grow(std::size_t count) {
    requireHostMemory(static_cast<Index>(count * sizeof(double)), "the matrix");
    values_.reserve(count);
  }

  void checkDecimalMarks(Notices& notices) const {
    if (comma_.text.empty()) return;
    if (!point_.text.empty()) {
      fail("line {} has '{}' and line {} has '{}'; save it with one decimal mark and no thousands separators",
           comma_.line, printable(comma_.text), point_.line, printable(point_.text));
    }
    if (!commasMayGroup_ || separator_ == ';') return;
    if (hasWholeNumbers_) {
      fail(
          "in '{}' on line {} the comma may mark decimals or thousands; save it with decimal points and no "
          "thousands separators",
          printable(comma_.text), comma_.line);
    }
    notices.push_back(fmt::format("The comma in '{}' was read as a decimal mark.", printable(comma_.text)));
  }

  struct Example {
    std::string_view text;
    Index line = 0;
  };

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
  std::size_t headingCells_ = 0;
  std::size_t headingMargin_ = 0;
  std::string firstComplaint_;
  Example point_;
  Example comma_;
  bool commasMayGroup_ = true;
  bool hasWholeNumbers_ = false;
};

}  // namespace

bool looksLikeText(std::string_view head) {
  return isUtf16(head) || std::ranges::none_of(head, [](unsigned char letter) {
           return letter < '\t' || (letter > '\r' && letter < 0x1A);
         });
}

Decoded readText(const Source& source) {
  const InputFile file(source.path);
  Stream stream(file, source.progress);
  stream.inflateIfGzip();
  const std::string text = plainText(stream.inflating() ? stream.readRest() : file.readAll(source.progress));
  MatrixBuilder matrix(findSeparator(text));
  std::size_t nextReport = 0;
  Index number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    if (const std::size_t done = text.size() - rest.size(); done >= nextReport) {
      source.progress.report(readingStage, static_cast<double>(done) / static_cast<double>(text.size()));
      nextReport = done + pieceBytes;
    }
    matrix.addLine(takeLine(rest), ++number);
  }
  return matrix.finish();
}

}  // namespace fscope::io
