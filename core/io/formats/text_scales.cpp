#include "core/io/formats/text_scales.h"

#include <cmath>

#include "core/data/text.h"
#include "core/io/base/metadata.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"

namespace fscope::io {
namespace {

/// One for each column, or none. A unit in brackets belongs to the word before it.
std::vector<std::string> columnTitles(const TableHeading& heading, Index columns) {
  std::vector<std::string> titles;
  for (const std::string_view cell : heading.cells) {
    if (!titles.empty() && std::ssize(heading.cells) > columns && cell.find_first_of("([") == 0)
      titles.back() += " " + printable(cell);
    else if (!cell.empty())
      titles.push_back(printable(cell));
  }
  return std::ssize(titles) == columns ? titles : std::vector<std::string>();
}

/// From "x (nm)", "x [nm]", "x/nm" or "x_nm".
std::string unitInTitle(std::string_view title, bool mayBeUnit) {
  if (const auto open = title.find_last_of("(["); open != std::string_view::npos)
    return std::string(trim(title.substr(open + 1, title.find_first_of(")]", open) - open - 1)));
  const std::size_t mark = contains(title, "/") ? title.find('/') : title.find_last_of("_ ");
  if (mayBeUnit && findUnit(title)) return std::string(title);
  return mark != std::string_view::npos && findUnit(trim(title.substr(mark + 1)))
             ? std::string(trim(title.substr(mark + 1)))
             : "";
}

Index columnNamed(std::string_view name, const std::vector<std::string>& titles, Index columns) {
  const std::string wanted = lowerCase(trim(name));
  const auto found = std::ranges::find_if(titles, [&](const std::string& title) {
    return lowerCase(title) == wanted ||
           lowerCase(trim(title.substr(0, title.find_first_of("([/")))) == wanted;
  });
  const Index index = found != titles.end() ? found - titles.begin()
                      : wanted == "x"       ? 0
                      : wanted == "y"       ? 1
                                            : parseInteger(wanted).value_or(-1);
  if (index < 0 || index >= columns)
    fail("it has no column '{}'; name one by its heading, or by a number from 0 to {}", printable(name),
         columns - 1);
  return index;
}

struct Positions {
  Positions(const Decoded& table, Index column) {
    const Index rows = table.shape[0];
    const auto at = [&](Index row) { return table.samples.at(row * table.shape[1] + column).real(); };
    step = (at(rows - 1) - at(0)) / static_cast<double>(rows - 1);
    for (Index row = 1; row < rows; ++row) {
      rises = rises && at(row) > at(row - 1);
      // Positions are printed with few digits.
      isEven = isEven && std::abs(at(row) - at(0) - step * static_cast<double>(row)) <= 0.05 * step;
    }
    isEven = isEven && rises && std::isfinite(step);
  }

  double step = 0;
  bool rises = true;
  bool isEven = true;
};

void takeSignal(Decoded& decoded, Index column, const AxisScale& scale) {
  const Array table = decoded.samples;
  const Index columns = decoded.shape[1], width = sampleBytes(decoded.type);
  decoded.shape.pop_back();
  decoded.calibration = {scale};
  decoded.placement = {};
  allocate(decoded);
  for (Index row = 0; row < decoded.shape[0]; ++row)
    std::memcpy(decoded.samples.data() + row * width, table.data() + (row * columns + column) * width, width);
}

}  // namespace

void applyGwyddionComments(std::string_view text, Decoded& decoded) {
  std::vector<AxisScale> sides;
  std::vector<std::string> labels;
  for (int count = 0; text.starts_with('#') && count < 20; ++count) {
    const std::string line = printable(text.substr(1, text.find('\n') - 1), 200);
    text.remove_prefix(std::min(text.size() - 1, text.find('\n')) + 1);
    constexpr std::string_view wideColon = "\uff1a";
    const std::size_t colon = std::min(line.find(':'), line.find(wideColon));
    if (colon == std::string::npos) continue;
    std::string value(trim(line.substr(colon + (line[colon] == ':' ? 1 : wideColon.size()))));
    const std::string label = lowerCase(trim(line.substr(0, colon)));
    addMetadata(decoded.metadata, trim(line.substr(0, colon)), value);
    std::ranges::replace(value, ',', '.');
    const auto quantity = parseQuantity(value);
    const AxisScale side = quantity ? makeScale(quantity->first, quantity->second) : AxisScale();
    // In another language the two are known only by their lines, after the channel's name.
    const bool isSide = label == "width" || label == "height" || count == 1 || count == 2;
    if (!isSide || !side.spacing || !isLengthUnit(side.unit)) continue;
    sides.push_back(side);
    labels.push_back(label);
  }
  const bool areNamed = std::ranges::is_permutation(labels, std::array{"width", "height"});
  if (sides.size() != 2 || (!areNamed && decoded.metadata.size() != 4)) return;
  if (labels[0] == "height") std::swap(sides[0], sides[1]);
  const std::string unit = sides[0].unit;
  decoded.calibration = {{*spacingIn(sides[1], unit) / static_cast<double>(decoded.shape[0]), unit},
                         {*sides[0].spacing / static_cast<double>(decoded.shape[1]), unit}};
  if (!areNamed)
    decoded.notices.push_back(
        fmt::format("The comments '{}' and '{}' were taken as its width and height.", labels[0], labels[1]));
}

void applyColumns(const std::string& wanted, const TableHeading& heading, Decoded& decoded) {
  const Index rows = decoded.shape[0], columns = decoded.shape[1];
  const std::vector<std::string> titles = columnTitles(heading, columns);
  const bool isChosen = !wanted.empty() && wanted != "auto" && wanted != "matrix";
  // A few rows with no heading are more likely a kernel.
  if (!isChosen && (columns != 2 || rows < (titles.empty() ? 8 : 3) || !decoded.calibration.empty())) return;
  const auto names = isChosen ? split(wanted, ',') : std::vector<std::string_view>{"0", "1"};
  if (names.size() != 2)
    fail<UsageError>("--columns takes the positions and the values, such as x,y or 0,2; or matrix");
  if (rows < 2) fail("a table of positions and values needs two rows or more");
  const Index ofPositions = columnNamed(names[0], titles, columns),
              ofValues = columnNamed(names[1], titles, columns);
  const Positions positions(decoded, ofPositions);
  if (!positions.isEven) {
    if (isChosen)
      fail("the positions in column {} do not rise evenly; resample the signal onto even steps", ofPositions);
    if (positions.rises && wanted != "matrix")
      decoded.notices.emplace_back(
          "Its first column rises, but unevenly, so it was read as a matrix of two columns and not as a "
          "signal.");
    return;
  }
  if (!isChosen && wanted != "auto") {
    decoded.columns = "matrix";
    if (wanted.empty())
      decoded.notices.emplace_back(
          "It was read as a matrix of two columns. If the first holds positions, give --columns x,y.");
    return;
  }
  const std::string unit = titles.empty() ? "" : unitInTitle(titles[ofPositions], heading.followsAnother);
  takeSignal(decoded, ofValues,
             makeScale(parseNumber(fmt::format("{:.12g}", positions.step)).value_or(0), unit));
  decoded.columns = isChosen ? wanted : "0,1";
  if (!titles.empty())
    std::erase_if(decoded.notices,
                  [](const std::string& notice) { return notice.starts_with("Skipped 1 line"); });
  if (!isChosen)
    decoded.notices.emplace_back(
        "Its first column was taken as the positions of the second; --columns matrix reads both as data.");
}

}  // namespace fscope::io
