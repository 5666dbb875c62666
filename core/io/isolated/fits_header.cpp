#include "core/io/isolated/fits_header.h"

#include "core/data/text.h"
#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"
#include "core/io/isolated/fits_coordinates.h"

namespace fscope::io {
namespace {

constexpr std::string_view storageKeywords =
    "SIMPLE XTENSION BITPIX NAXIS EXTEND NEXTEND PCOUNT GCOUNT GROUPS END BSCALE BZERO BLANK DATAMIN "
    "DATAMAX CHECKSUM DATASUM EXTNAME EXTVER EXTLEVEL INHERIT BUNIT AXKIND COMMENT HISTORY TFIELDS TTYPE "
    "TFORM TUNIT THEAP ZIMAGE ZBITPIX ZNAXIS ZTILE ZCMPTYPE ZNAME ZVAL ZMASKCMP ZQUANTIZ ZDITHER ZSIMPLE "
    "ZTENSION ZEXTEND ZBLOCKED ZPCOUNT ZGCOUNT ZHECKSUM ZDATASUM ZBLANK ZSCALE ZZERO";

constexpr std::string_view coordinateKeywords =
    "WCSAXES WCSNAME WCSDIM CTYPE CUNIT CRVAL CRPIX CDELT CROTA CD PC PV PS CNAME CRDER CSYER LONPOLE "
    "LATPOLE A_ B_ AP_ BP_ A_ORDER B_ORDER AP_ORDER BP_ORDER LTV LTM WAT CNPIX AMDX AMDY PPO PLTRAH PLTRAM "
    "PLTRAS PLTDECSN PLTDECD PLTDECM PLTDECS";

/// They point to tables in other units of the file.
constexpr std::string_view distortionKeywords =
    "CPDIS CQDIS CPERR DP DQ D2IM D2IMDIS D2IMERR D2IMEXT AXISCORR";

/// Whether the card's keyword is listed, alone or followed by a number.
bool isAmong(std::string_view keywords, const std::string& card) {
  const std::string keyword = fitsKeyword(card);
  return std::ranges::any_of(splitWords(keywords), [&](std::string_view name) {
    return keyword.starts_with(name) &&
           (keyword == name || (keyword[name.size()] >= '0' && keyword[name.size()] <= '9'));
  });
}

std::string numberCard(const std::string& keyword, double value) {
  std::string digits = fmt::format("{}", value);
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  std::ranges::replace(digits, 'e', 'E');
  return fmt::format("{:8}= {:>20}", keyword, digits);
}

std::string textCard(const std::string& keyword, std::string_view text) {
  constexpr std::size_t room = 66;
  std::string quoted;
  for (const char letter : text) {
    if (quoted.size() < room) quoted.append(letter == '\'' ? 2 : 1, isPlainAscii(letter) ? letter : '?');
  }
  return fmt::format("{:8}= '{:8}'", keyword, quoted);
}

std::string fitsUnit(const std::string& unit) {
  if (unit.starts_with("1/")) return fitsUnit(unit.substr(2)) + "-1";
  return unit == "A" ? "Angstrom" : unit == "px" ? "pixel" : unit;
}

/// A region moves the reference pixel of every description, and IRAF's and the sky survey's own offsets.
void moveReferences(const Grid& grid, std::vector<std::string>& cards) {
  const FitsCards values(cards);
  for (std::size_t index = 0; index < grid.axes.size(); ++index) {
    const auto offset = static_cast<double>(grid.axes[index].placed.offset);
    if (offset == 0) continue;
    const auto named = [&](const char* start) { return fmt::format("{}{}", start, index + 1); };
    for (std::string& card : cards) {
      const std::string keyword = fitsKeyword(card);
      const std::string_view plain =
          std::string_view(keyword).substr(0, keyword.find_last_of("0123456789") + 1);
      const double value = values.number(keyword).value_or(0);
      if (plain == named("CRPIX") || keyword == named("LTV")) card = numberCard(keyword, value - offset);
      if (keyword == named("CNPIX")) card = fmt::format("{:8}= {:>20}", keyword, value + offset);
    }
    if (!values.has(named("CRPIX")) && (values.has(named("CRVAL")) || values.has(named("CTYPE"))))
      cards.push_back(numberCard(named("CRPIX"), -offset));
  }
}

/// The origin, and the directions as a matrix beside CDELT. A slice that lies in space gets a third axis of
/// the world, which the standard allows to have none in the data.
void addLinearCoordinates(const Grid& grid, const std::string& unit, std::size_t rank, FitsHeader& header) {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(grid.axes, &GridAxis::hasDirection));
  const auto staysWithin = [&](const Vector3& vector) {
    return std::all_of(vector.begin() + std::min<std::size_t>(count, 3), vector.end(),
                       [](double part) { return part == 0; });
  };
  const auto isPlaced = [&](const GridAxis& axis) {
    return axis.hasDirection() && axis.scale.spacing && axis.scale.unit == unit && staysWithin(axis.step);
  };
  if (count == 0 || count > 3 || !isLengthUnit(unit) || !staysWithin(grid.origin) ||
      !std::ranges::all_of(std::span(grid.axes).first(count), isPlaced)) {
    return header.losses.add("the origin and orientation");
  }
  if (count > rank) header.cards.insert(header.cards.begin(), fmt::format("WCSAXES = {:>20}", count));
  for (std::size_t row = 0; row < count; ++row) {
    header.cards.push_back(numberCard(fmt::format("CRPIX{}", row + 1), 1));
    header.cards.push_back(numberCard(fmt::format("CRVAL{}", row + 1), grid.origin[row]));
    for (std::size_t column = 0; column < count; ++column) {
      header.cards.push_back(numberCard(fmt::format("PC{}_{}", row + 1, column + 1),
                                        grid.axes[column].step[row] / *grid.axes[row].scale.spacing));
    }
  }
}

bool keepsItsCoordinates(const Grid& grid) {
  int index = 0;
  return std::ranges::all_of(grid.axes, [&](const GridAxis& axis) {
    return axis.placed.fileAxis == index++ ? axis.keepsSpacing()
                                           : axis.placed.fileAxis < 0 && &axis == &grid.axes.back();
  });
}

}  // namespace

FileHeader carriedFitsHeader(const std::vector<std::string>& cards) {
  FileHeader header{"FITS"};
  bool keeps = false;
  std::array<Index, 2> counts{};
  for (const std::string& card : cards) {
    if (!card.starts_with("CONTINUE")) keeps = !fitsKeyword(card).empty() && !isAmong(storageKeywords, card);
    if (!keeps) continue;
    if (++counts[isAmong(coordinateKeywords, card) ? 0 : 1] > maxFitsCards) {
      header.numbers["cut"] = {1};
      continue;
    }
    // cfitsio refuses to write a keyword with other letters.
    if (card.substr(0, 8).find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_ ") != std::string::npos)
      continue;
    std::string line = card.substr(0, 80);
    std::ranges::replace_if(line, std::not_fn(isPlainAscii), ' ');
    header.lines.push_back(line);
  }
  return header;
}

FitsHeader fitsHeaderFor(const OutgoingArray& array) {
  const int rank = static_cast<int>(array.shape.size());
  const Placement& placement = array.placement;
  const std::string& unit = array.calibration.back().unit;
  Grid grid = gridOf(array.shape, array.calibration, placement, unit);
  FitsHeader header;
  const FileHeader* own = headerOf(placement, rank, "FITS");
  if (own != nullptr) header.cards = carriedFitsHeader(own->lines).lines;
  if (own != nullptr && headerInteger(*own, "cut") != 0)
    header.losses.add(fmt::format("the cards after the first {}", maxFitsCards));
  const auto drop = [&](std::string_view keywords) {
    return std::erase_if(header.cards, [&](const std::string& card) { return isAmong(keywords, card); }) > 0;
  };
  if (drop(distortionKeywords)) header.losses.add("the tables of distortion");
  const bool isKept = own != nullptr && keepsItsCoordinates(grid);
  if (isKept) {
    moveReferences(grid, header.cards);
  } else {
    if (std::ranges::any_of(header.cards, [](auto& card) { return card.starts_with("CTYPE"); }))
      header.losses.add(
          "the world coordinates (WCS), since the spacing or the order of the axes has changed");
    drop(coordinateKeywords);
    std::erase_if(grid.axes,
                  [](const GridAxis& axis) { return axis.placed.squeezed && !axis.hasDirection(); });
  }
  for (const GridAxis& axis : grid.axes) header.lengths.push_back(axis.length);
  if (!isKept)
    header.lengths.resize(
        std::find_if(grid.axes.rbegin(), grid.axes.rend(), [](auto& axis) { return !axis.placed.squeezed; })
            .base() -
        grid.axes.begin());

  const bool isPlaced =
      !isKept && grid.hasDirections() && (saysWhereItLies(placement) || grid.origin != Vector3{});
  if (isPlaced) addLinearCoordinates(grid, unit, header.lengths.size(), header);
  const std::size_t described =
      FitsCards(header.cards).has("WCSAXES") ? grid.axes.size() : header.lengths.size();
  for (std::size_t index = 0; index < described; ++index) {
    const GridAxis& axis = grid.axes[index];
    const auto named = [&](std::string_view start) { return fmt::format("{}{}", start, index + 1); };
    if (axis.scale.spacing && (!isKept || axis.placed.fileAxis < 0)) {
      header.cards.push_back(numberCard(named("CDELT"), *axis.scale.spacing));
      header.cards.push_back(textCard(named("CUNIT"), fitsUnit(axis.scale.unit)));
    }
    if (axis.length > 1 && axis.scale.kind != kindOf({axis.scale.spacing, axis.scale.unit}) &&
        axis.scale.kind != AxisKind::Unknown)
      header.cards.push_back(textCard(named(fitsKindKeyword), nameOf(axis.scale.kind)));
  }
  if (!placement.valueUnit.empty()) header.cards.push_back(textCard("BUNIT", placement.valueUnit));
  header.losses.addForeignHeader(placement, "FITS");
  return header;
}

}  // namespace fscope::io
