#include "core/io/formats/mrc_header.h"

#include <cmath>
#include <numbers>

#include "core/io/base/grid.h"

namespace fscope::io::mrc {

std::array<Vector3, 3> Cell::directions() const {
  const auto cosine = [](double angle) { return std::sin((90 - angle) * std::numbers::pi / 180); };
  const double sinGamma = std::sqrt(1 - std::pow(cosine(angles[2]), 2));
  const double along = cosine(angles[1]);
  const double across = (cosine(angles[0]) - along * cosine(angles[2])) / sinGamma;
  const double height = 1 - along * along - across * across;
  if (!(height > 1e-6 && sinGamma > 1e-3)) return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  return {{{1, 0, 0}, {cosine(angles[2]), sinGamma, 0}, {along, across, std::sqrt(height)}}};
}

FileHeader Cell::asHeader() const {
  const auto list = [](const auto& values) { return std::vector<double>(values.begin(), values.end()); };
  return {"MRC",
          {{"n", list(lengths)},
           {"nstart", list(starts)},
           {"map", list(std::array{axes[0] + 1, axes[1] + 1, axes[2] + 1})},
           {"m", list(intervals)},
           {"cella", list(sides)},
           {"cellb", list(angles)},
           {"origin", list(origin)},
           {"ispg", list(std::array{group})},
           {"imod_origin", list(std::array{negatesOrigin})}},
          symmetry};
}

Cell Cell::fromHeader(const FileHeader& header) {
  Cell cell{.group = headerInteger(header, "ispg"),
            .negatesOrigin = headerInteger(header, "imod_origin") != 0,
            .symmetry = header.lines};
  for (int axis = 0; axis < 3; ++axis) {
    cell.lengths[axis] = headerInteger(header, "n", axis);
    cell.starts[axis] = headerInteger(header, "nstart", axis);
    cell.axes[axis] = std::max(headerInteger(header, "map", axis), 0) - 1;
    cell.intervals[axis] = std::max(headerInteger(header, "m", axis), 1);
    cell.sides[axis] = headerNumber(header, "cella", axis);
    cell.angles[axis] = headerNumber(header, "cellb", axis);
    cell.origin[axis] = headerNumber(header, "origin", axis);
  }
  if (!std::ranges::is_permutation(cell.axes, Cell().axes)) cell.axes = Cell().axes;
  return cell;
}

bool namesImageStack(std::string_view extension) {
  if (extension.ends_with(".gz")) extension.remove_suffix(3);
  return extension == ".mrcs" || extension == ".st" || extension == ".ali";
}

}  // namespace fscope::io::mrc
