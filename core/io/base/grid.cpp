#include "core/io/base/grid.h"

#include <algorithm>

namespace fscope::io {
namespace {

bool hasFitsCoordinates(const Placement& placement) {
  return placement.header && placement.header->format == "FITS" &&
         std::ranges::any_of(placement.header->lines, [](auto& line) { return line.starts_with("CTYPE"); });
}

}  // namespace

bool Grid::hasDirections() const { return std::ranges::any_of(axes, &GridAxis::hasDirection); }

Grid gridOf(const Shape& shape, const Calibration& calibration, const Placement& placement,
            std::string_view unit) {
  const bool fits = placement.fits(static_cast<int>(shape.size()));
  Grid grid;
  std::size_t index = 0;
  for (const PlacedAxis& placed : fits ? placement.axes : std::vector<PlacedAxis>(shape.size())) {
    GridAxis axis{1, placed.scale, placed};
    if (!placed.squeezed) {
      axis.length = shape[index];
      axis.scale = calibration[index++];
    }
    if (placement.world != World::Sky) axis.step = currentStep(placement, placed, axis.scale, unit);
    grid.shift = advanced(grid.shift, axis.step, static_cast<double>(placed.offset));
    grid.axes.insert(grid.axes.begin(), axis);
  }
  if (grid.hasDirections()) {
    grid.origin = advanced(grid.shift, placement.origin.value_or(Vector3{}),
                           unitFactor(placement.unit, unit).value_or(1));
  }
  return grid;
}

const FileHeader* headerOf(const Placement& placement, int rank, std::string_view format) {
  return placement.fits(rank) && placement.header && placement.header->format == format
             ? placement.header.get()
             : nullptr;
}

double headerNumber(const FileHeader& header, const std::string& name, int index) {
  const auto found = header.numbers.find(name);
  return found != header.numbers.end() && index >= 0 && index < std::ssize(found->second)
             ? found->second[index]
             : 0;
}

int headerInteger(const FileHeader& header, const std::string& name, int index) {
  return static_cast<int>(std::clamp<double>(headerNumber(header, name, index), INT32_MIN, INT32_MAX));
}

bool saysWhereItLies(const Placement& placement) {
  if (hasFitsCoordinates(placement) || placement.origin.value_or(Vector3{}) != Vector3{}) return true;
  std::size_t coordinate = 0;
  return std::any_of(placement.axes.rbegin(), placement.axes.rend(), [&](const PlacedAxis& axis) {
    return axis.hasDirection() &&
           axis.step[std::min<std::size_t>(coordinate++, 2)] < (1 - 1e-9) * norm(axis.step);
  });
}

void Losses::add(std::string_view phrase) {
  if (std::ranges::count(phrases_, phrase) == 0) phrases_.emplace_back(phrase);
}

void Losses::addForeignHeader(const Placement& placement, std::string_view format) {
  if (format != "FITS" && hasFitsCoordinates(placement)) add("the world coordinates (WCS)");
  if (format != "FITS" && !placement.valueUnit.empty())
    add(fmt::format("the values' unit ({})", placement.valueUnit));
  if (format != "MRC" && placement.header && headerInteger(*placement.header, "ispg") % 400 > 1)
    add("the crystal's unit cell and space group");
}

Notices Losses::notices(std::string_view format) const {
  if (phrases_.empty()) return {};
  std::string list;
  for (std::size_t index = 0; index < phrases_.size(); ++index)
    list += (index == 0 ? "" : index + 1 < phrases_.size() ? ", " : " and ") + phrases_[index];
  return {fmt::format("Lost in this {} file: {}. A .h5 or .tif export keeps what was read.", format, list)};
}

}  // namespace fscope::io
