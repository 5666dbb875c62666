#include "core/io/isolated/fits_coordinates.h"

#include <cmath>
#include <numbers>

#include "core/data/text.h"
#include "core/io/base/bytes.h"

// Axes are counted from 0 here, and from 1 in keywords.
namespace fscope::io {
namespace {

constexpr int mostWorldAxes = 9;
constexpr double radiansInDegree = std::numbers::pi / 180;

struct WorldAxis {
  /// One of its units in ours. None for a wavelength, a frequency or a logarithm, which are no distances
  /// between samples.
  AxisScale unit;
  bool isLatitude = false;
  /// Its change from one sample to the next along each axis of the data, in its own unit.
  std::array<double, mostWorldAxes> changes{};
};

std::string numbered(std::string_view keyword, int axis) { return fmt::format("{}{}", keyword, axis + 1); }

WorldAxis worldAxis(const FitsCards& cards, int axis) {
  const std::string type = lowerCase(cards.text(numbered("CTYPE", axis)));
  const std::string name = type.substr(0, std::min<std::size_t>(type.find('-'), 4));
  const bool isProjected = hasAt(type, 4, "-");
  const bool isLatitude = name == "dec" || hasAt(name, 1, "lat") || (isProjected && hasAt(name, 2, "lt"));
  const bool isLongitude = name == "ra" || hasAt(name, 1, "lon") || (isProjected && hasAt(name, 2, "ln"));
  const bool isTime = std::ranges::count(splitWords("time utc tai tt tdb tcg tcb gps"), name) > 0;
  std::string unit = cards.text(numbered("CUNIT", axis));
  if (unit.empty() && (isLatitude || isLongitude)) unit = "deg";
  if (unit.empty() && isTime) unit = cards.has("TIMEUNIT") ? cards.text("TIMEUNIT") : "s";
  // To FITS an "a" is a year.
  AxisScale one =
      unit == "rad" ? AxisScale{1 / radiansInDegree, "deg"} : makeScale(1, unit == "a" ? "yr" : unit);
  const std::string base = one.unit.starts_with("1/") ? reciprocalUnit(one.unit) : one.unit;
  const bool isSpectral = contains(type, "wav") || type.starts_with("lambda") || type.starts_with("freq");
  const bool isKnown = isLengthUnit(base) || isAngleUnit(base) || base == "s" || base == "px";
  if (!isKnown || isSpectral || hasAt(type, 4, "-log") || hasAt(type, 4, "-tab")) one = {};
  if (isTime) one.kind = AxisKind::Time;
  return {one, isLatitude};
}

bool hasMatrix(const FitsCards& cards, std::string_view name, int count) {
  for (int entry = 0; entry < count * count; ++entry) {
    if (cards.has(fmt::format("{}{}_{}", name, entry / count + 1, entry % count + 1))) return true;
  }
  return false;
}

/// PC with CDELT comes before CD, and that before CDELT with CROTA.
void readChanges(const FitsCards& cards, std::vector<WorldAxis>& world) {
  const int count = static_cast<int>(world.size());
  const bool hasPc = hasMatrix(cards, "PC", count);
  const bool hasCd = !hasPc && hasMatrix(cards, "CD", count);
  for (int row = 0; row < count; ++row) {
    const auto delta = cards.number(numbered("CDELT", row));
    bool isGiven = false;
    for (int column = 0; column < count; ++column) {
      const auto entry = cards.number(fmt::format("{}{}_{}", hasCd ? "CD" : "PC", row + 1, column + 1));
      isGiven = isGiven || entry;
      world[row].changes[column] =
          hasCd ? entry.value_or(0) : delta.value_or(1) * entry.value_or(row == column ? 1 : 0);
    }
    if (!isGiven) world[row].changes[row] = delta.value_or(0);
  }
  if (hasPc || hasCd || count < 2) return;
  const double angle = cards.number("CROTA2").value_or(0) * radiansInDegree;
  const double first = world[0].changes[0];
  const double second = world[1].changes[1];
  world[0].changes = {first * std::cos(angle), -second * std::sin(angle)};
  world[1].changes = {first * std::sin(angle), second * std::cos(angle)};
}

/// The Digitized Sky Survey's own solution, in arcseconds for a millimetre of its plate, is more exact than
/// the standard cards beside it, and WCSLIB prefers it too.
void readPlateSolution(const FitsCards& cards, std::vector<WorldAxis>& world) {
  if (world.size() != 2 || !cards.has("PLTRAH") || !cards.has("AMDX1") || !cards.has("XPIXELSZ")) return;
  const auto value = [&](const char* keyword) { return cards.number(keyword).value_or(0); };
  const double width = -value("XPIXELSZ") / 1000 / 3600;
  const double height = value("YPIXELSZ") / 1000 / 3600;
  world[0] = {{1, "deg"}, false, {value("AMDX1") * width, value("AMDX2") * height}};
  world[1] = {{1, "deg"}, true, {value("AMDY2") * width, value("AMDY1") * height}};
}

/// The length of the step along an axis of the data, unless it mixes units that do not convert.
AxisScale stepScale(const std::vector<WorldAxis>& world, int column) {
  std::optional<std::string> unit;
  double length = 0;
  for (const WorldAxis& axis : world) {
    if (axis.changes[column] == 0) continue;
    if (!unit) unit = axis.unit.unit;
    const auto factor = unitFactor(axis.unit.unit, *unit);
    if (!axis.unit.spacing || !factor) return {};
    length = std::hypot(length, axis.changes[column] * *axis.unit.spacing * *factor);
  }
  return makeScale(length, unit.value_or(""));
}

/// The first three world axes of the unit's sort are the coordinates; on the sky longitude comes first.
void placeInWorld(const FitsCards& cards, const std::vector<WorldAxis>& world, const Calibration& scales,
                  Placement& placement) {
  std::vector<int> rows;
  for (int row = 0; row < std::ssize(world) && rows.size() < 3; ++row) {
    if (unitFactor(world[row].unit.unit, placement.unit)) rows.push_back(row);
  }
  std::ranges::stable_partition(rows, [&](int row) { return !world[row].isLatitude; });
  Vector3 origin{};
  bool hasOrigin = false;
  for (std::size_t coordinate = 0; coordinate < rows.size(); ++coordinate) {
    const WorldAxis& axis = world[rows[coordinate]];
    const double factor = *axis.unit.spacing * *unitFactor(axis.unit.unit, placement.unit);
    origin[coordinate] = factor * cards.number(numbered("CRVAL", rows[coordinate])).value_or(0);
    hasOrigin = hasOrigin || cards.has(numbered("CRVAL", rows[coordinate])) ||
                cards.has(numbered("CRPIX", rows[coordinate]));
    for (int column = 0; column < std::ssize(world); ++column) {
      const double change = factor * axis.changes[column];
      origin[coordinate] += change * (1 - cards.number(numbered("CRPIX", column)).value_or(0));
      if (column < std::ssize(scales) && scales[column].spacing)
        placement.axes[column].step[coordinate] = change;
    }
  }
  if (hasOrigin && placement.world == World::Plain) placement.origin = origin;
}

}  // namespace

void readFitsCoordinates(const FitsCards& cards, Decoded& decoded) {
  const int rank = static_cast<int>(decoded.shape.size());
  const double declared = std::max<double>(cards.number("WCSAXES").value_or(0), rank);
  std::vector<WorldAxis> world(static_cast<std::size_t>(std::min<double>(declared, mostWorldAxes)));
  for (int axis = 0; axis < std::ssize(world); ++axis) world[axis] = worldAxis(cards, axis);
  readChanges(cards, world);
  readPlateSolution(cards, world);

  Calibration scales(rank);
  for (int axis = 0; axis < std::min(rank, mostWorldAxes); ++axis)
    scales[axis] = withKind(stepScale(world, axis), world[axis].unit.kind);
  // Along a slit, beside wavelengths, an angle would keep the picture from being measured as one.
  const auto hasAngle = [](const AxisScale& scale) { return isAngleUnit(scale.unit); };
  if (rank > 1 && std::ranges::count_if(scales, hasAngle) == 1) *std::ranges::find_if(scales, hasAngle) = {};

  Placement& placement = decoded.placement;
  placement.valueUnit = cards.text("BUNIT");
  const auto kinds = namesOf(AxisKind{});
  for (int axis = 0; axis < rank; ++axis) {
    placement.axes.push_back({.fileAxis = axis});
    const auto kind = std::ranges::find(kinds, cards.text(numbered(fitsKindKeyword, axis)));
    if (kind != kinds.end()) scales[axis].kind = fromName<AxisKind>(*kind);
  }
  const auto first =
      std::ranges::find_if(scales, [&](auto& scale) { return hasAngle(scale) || isLengthUnit(scale.unit); });
  if (first != scales.end()) {
    placement.unit = first->unit;
    placement.world = hasAngle(*first) ? World::Sky : World::Plain;
    placeInWorld(cards, world, scales, placement);
  }
  std::ranges::reverse(placement.axes);
  decoded.calibration.assign(scales.rbegin(), scales.rend());
}

}  // namespace fscope::io
