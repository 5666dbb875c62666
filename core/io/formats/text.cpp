#include "core/data/text.h"

#include "core/io/base/foreign.h"
#include "core/io/base/input_stream.h"
#include "core/io/base/tasks.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/text_cells.h"
#include "core/io/formats/text_matrix.h"
#include "core/io/formats/text_scales.h"

namespace fscope::io {
namespace {

bool isUtf16(std::string_view text) { return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"); }

/// Whether the text goes on as a number does after a thousands separator.
bool startsWithThreeDigits(std::string_view text) {
  return text.size() >= 3 && std::min(text.find_first_not_of("0123456789"), text.size()) == 3;
}

std::string plainText(std::string text) {
  if (isUtf16(text)) text = fromUtf16(std::string_view(text).substr(2), text[0] == '\xfe');
  constexpr std::pair<std::string_view, char> substitutes[] = {
      {"\xef\xbb\xbf", '\0'}, {"\u2212", '-'}, {"\u00a0", ' '}, {"\r\n", '\n'}, {"\r", '\n'}, {"\x1a", '\0'}};
  std::size_t kept = 0;
  for (std::size_t position = 0; position < text.size(); ++position) {
    char letter = text[position];
    if (letter == '\0') fail("it is not a text file: it holds binary data");
    for (std::size_t index = 0; static_cast<signed char>(letter) < ' ' && index < std::size(substitutes);
         ++index) {
      const auto& [spelt, plain] = substitutes[index];
      if (!hasAt(text, position, spelt)) continue;
      // Within a number, a space that does not break groups thousands and must not split the cell.
      const bool followsDigit = kept > 0 && text[kept - 1] >= '0' && text[kept - 1] <= '9';
      if (plain == ' ' && followsDigit && startsWithThreeDigits(text.substr(position + spelt.size(), 4)))
        break;
      position += spelt.size() - 1;
      letter = plain;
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
  if (content.starts_with('%') || content.starts_with('!') || content.starts_with("//")) return {};
  const auto hash = line.find('#');
  // A spreadsheet's #N/A and #DIV/0! are cells that hold no number, and no comments.
  if (hash == std::string_view::npos ||
      isMissingMark(line.substr(hash, line.find_first_of(",;\t ", hash) - hash))) {
    return line;
  }
  return hash == 0 || line[hash - 1] == ' ' || line[hash - 1] == '\t' ? line.substr(0, hash) : line;
}

/// Such as "1 100<tab>2", where the space is more likely to group thousands than to separate.
bool hasSpaceInTabbedNumber(std::string_view line) {
  if (!contains(trim(line), "\t")) return false;
  for (auto at = line.find(' ', 1); at != std::string_view::npos; at = line.find(' ', at + 1)) {
    if (line[at - 1] >= '0' && line[at - 1] <= '9' && startsWithThreeDigits(line.substr(at + 1, 4)))
      return true;
  }
  return false;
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
      if (separators[index] == ' ' && numbers == std::ssize(cells) && hasSpaceInTabbedNumber(line))
        return '\t';
      scores[index] += numbers == std::ssize(cells) ? 2 : 1;
      isNumeric = true;
    }
    numericLines += isNumeric ? 1 : 0;
  }
  return separators[std::ranges::max_element(scores) - scores.begin()];
}

}  // namespace

bool looksLikeText(std::string_view head) {
  return isUtf16(head) || std::ranges::none_of(head, [](unsigned char letter) {
           return letter < '\t' || (letter > '\r' && letter < 0x1A);
         });
}

Decoded readText(const Source& source) {
  const InputFile file(source.path);
  InputStream stream(file, source.progress);
  stream.inflateIfGzip();
  const std::string text = plainText(stream.inflating() ? stream.readRest() : file.readAll(source.progress));
  Notices notices;
  if (isPhilipsPar(text)) nameDisguised(Disguised::PhilipsPar, source.options, notices);
  const char separator = findSeparator(text);
  MatrixBuilder matrix(separator);
  std::string_view lastComment;
  std::size_t nextReport = 0;
  Index number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    if (const std::size_t done = text.size() - rest.size(); done >= nextReport) {
      source.progress.report(readingStage, static_cast<double>(done) / static_cast<double>(text.size()));
      nextReport = done + pieceBytes;
    }
    const std::string_view whole = trim(rest.substr(0, rest.find('\n')));
    const bool isBlank = whole.empty();
    if (!matrix.hasRows() && whole.find_first_of("#%") == 0) lastComment = whole.substr(1);
    const std::string_view line = takeLine(rest);
    ++number;
    if (isBlank || !trim(line).empty()) matrix.addLine(line, number);
  }
  Decoded decoded = matrix.finish();
  decoded.notices.insert(decoded.notices.begin(), notices.begin(), notices.end());
  applyGwyddionComments(text, decoded);
  TableHeading heading{.followsAnother = matrix.headings() > 1};
  splitCells(matrix.headings() > 0 ? matrix.lastHeading() : trim(lastComment), separator, heading.cells);
  applyColumns(source.options.columns, heading, decoded);
  return decoded;
}

}  // namespace fscope::io
