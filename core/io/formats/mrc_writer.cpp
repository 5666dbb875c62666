#include <cmath>

#include "core/data/statistics.h"
#include "core/io/base/grid.h"
#include "core/io/base/output_file.h"
#include "core/io/base/scales.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/mrc_header.h"

namespace fscope::io {
namespace mrc {
namespace {

/// The columns, rows, sections and volumes. A squeezed axis keeps its place where one is free.
Grid sectionGrid(const Array& array) {
  const bool hasLengths = isLengthUnit(array.calibration.back().unit);
  Grid grid = gridOf(array.shape(), array.calibration, array.placement, hasLengths ? "A" : "");
  const bool isOwn = headerOf(array.placement, array.rank(), "MRC") != nullptr;
  std::erase_if(grid.axes,
                [&](const GridAxis& axis) { return axis.placed.squeezed && !isOwn && !axis.hasDirection(); });
  if (grid.axes.size() > 3)
    std::erase_if(grid.axes, [](const GridAxis& axis) { return axis.placed.squeezed; });
  grid.axes.resize(maxAxes, {.placed = {.squeezed = true}});
  return grid;
}

double voxelSize(const GridAxis& axis) { return spacingIn(axis.scale, "A").value_or(0); }

/// Programs place a map by its origin if it has one, and else by its start.
void moveByRegion(Cell& cell, const Grid& grid) {
  Vector3 start{};
  for (int stored = 0; stored < 3; ++stored)
    start = advanced(start, grid.axes[stored].step, static_cast<double>(cell.starts[stored]));
  const bool startCounts =
      cell.origin == Vector3{} || norm(advanced(start, cell.origin, -1)) < 1e-4 * norm(start);
  for (int stored = 0; stored < 3 && startCounts; ++stored) {
    if (!isFrameAxis(grid.axes[stored].scale)) cell.starts[stored] += grid.axes[stored].placed.offset;
  }
  if (cell.origin != Vector3{}) cell.origin = advanced(cell.origin, grid.shift, cell.negatesOrigin ? -1 : 1);
}

/// The cell that the data came with, for their present region and spacing. Nothing if they are on other axes.
std::optional<Cell> keptCell(const Cell& old, const Grid& grid, bool namedAsStack) {
  std::array from{grid.axes[0].placed.fileAxis, grid.axes[1].placed.fileAxis, grid.axes[2].placed.fileAxis};
  const GridAxis& sections = grid.axes[2];
  const bool wasStacked = from[2] < 0;
  if (wasStacked) from[2] = 2;
  if (!std::ranges::is_permutation(from, Cell().axes)) return std::nullopt;

  const bool isVolumes = !grid.axes[3].placed.squeezed;
  const bool isImages =
      !isVolumes && sections.length > 1 &&
      (isFrameAxis(sections.scale) || namedAsStack || (wasStacked && voxelSize(sections) == 0));
  const bool gainedDepth = !isImages && !sections.keepsSpacing();
  const Index group = old.isVolumeStack() ? old.group - 400 : old.group;
  const bool isCrystal = group > 1 || old.directions() != Cell().directions();
  Cell cell = old;
  cell.group = isImages      ? 0
               : isVolumes   ? 400 + std::max<Index>(group, 1)
               : gainedDepth ? std::max<Index>(group, 1)
                             : group;
  for (int stored = 0; stored < 3; ++stored) {
    const GridAxis& now = grid.axes[stored];
    const int axis = cell.axes[stored] = old.axes[from[stored]];
    cell.starts[stored] = old.starts[from[stored]];
    // The cell of a crystal stays. Any other is the box of the data, and shrinks with them.
    if (!isCrystal && old.intervals[axis] == old.lengths[from[stored]]) cell.intervals[axis] = now.length;
    if (stored == 2 && (isVolumes || (gainedDepth && !isCrystal))) cell.intervals[axis] = now.length;
    if (stored == 2 && isImages && (!namedAsStack || wasStacked)) cell.intervals[axis] = 1;
    const auto intervals = static_cast<double>(cell.intervals[axis]);
    cell.sides[axis] = now.keepsSpacing()
                           ? old.sides[axis] * (intervals / static_cast<double>(old.intervals[axis]))
                           : voxelSize(now) * intervals;
  }
  moveByRegion(cell, grid);
  return cell;
}

/// Gives the cell the angles between the grid's axes. True if its axes then point where those do.
bool alignCell(Cell& cell, const Grid& grid) {
  for (int stored = 0; stored < 3; ++stored) {
    const GridAxis& one = grid.axes[(stored + 1) % 3];
    const GridAxis& other = grid.axes[(stored + 2) % 3];
    const double angle = one.hasDirection() && other.hasDirection() ? angleBetween(one.step, other.step) : 90;
    cell.angles[cell.axes[stored]] = std::abs(angle - 90) < 1e-3 ? 90 : angle;
  }
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int stored) {
    const GridAxis& axis = grid.axes[stored];
    return !axis.hasDirection() || angleBetween(axis.step, cell.directions()[cell.axes[stored]]) < 1e-2;
  });
}

Cell cellOfGrid(const Grid& grid, bool namedAsStack, Losses& losses) {
  Cell cell{.origin = grid.origin};
  while (!alignCell(cell, grid)) {
    if (std::ranges::next_permutation(cell.axes).found) continue;
    alignCell(cell, grid);
    const bool isMirrored = dot(cross(grid.axes[0].step, grid.axes[1].step), grid.axes[2].step) < 0;
    losses.add(isMirrored ? "the orientation (so it shows the mirror image)" : "the orientation");
    break;
  }
  if (grid.axes[3].hasDirection()) losses.add("the orientation");
  const GridAxis& sections = grid.axes[2];
  const bool isVolumes = !grid.axes[3].placed.squeezed;
  const bool lacksDepth =
      voxelSize(sections) == 0 && (sections.placed.squeezed || voxelSize(grid.axes[0]) > 0);
  const bool isImages = !isVolumes && (isFrameAxis(sections.scale) || namedAsStack || lacksDepth);
  cell.group = isImages ? 0 : isVolumes ? 401 : 1;
  for (int stored = 0; stored < 3; ++stored) {
    const GridAxis& now = grid.axes[stored];
    const Index intervals = stored == 2 && isImages ? 1 : now.length;
    const double size = now.hasDirection() && voxelSize(now) > 0 ? norm(now.step) : voxelSize(now);
    cell.intervals[cell.axes[stored]] = intervals;
    cell.sides[cell.axes[stored]] = size * static_cast<double>(intervals);
  }
  return cell;
}

void addLostScales(const Cell& cell, const Grid& grid, Losses& losses) {
  const bool isImages = cell.group == 0 && cell.intervals[cell.axes[2]] == 1;
  for (int stored = 0; stored < maxAxes; ++stored) {
    const GridAxis& axis = grid.axes[stored];
    const bool isFrames = stored == 3 || (stored == 2 && cell.group == 0);
    if (axis.length == 1) continue;
    if (axis.scale.spacing && voxelSize(axis) == 0) losses.add("a spacing that is no length");
    if (voxelSize(axis) > 0 && (stored == 3 || (stored == 2 && isImages)))
      losses.add("the spacing of the frames");
    if (isFrameAxis(axis.scale) && !isFrames) losses.add("which axis holds frames");
  }
}

std::string headerFor(const Cell& cell, const Grid& grid, const Array& data, const Statistics& values) {
  std::string header(headerBytes, '\0');
  const auto putInteger = [&](std::size_t word, Index value) {
    putNumber(header, 4 * word, static_cast<std::int32_t>(value));
  };
  const auto putReal = [&](std::size_t word, double value) {
    putNumber(header, 4 * word, static_cast<float>(value));
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    putInteger(Lengths + axis, grid.axes[axis].length * (axis == 2 ? grid.axes[3].length : 1));
    putInteger(Starts + axis, cell.starts[axis]);
    putInteger(Intervals + axis, cell.intervals[axis]);
    putReal(CellLengths + axis, cell.sides[axis]);
    putReal(CellAngles + axis, cell.angles[axis]);
    putInteger(CellAxes + axis, cell.axes[axis] + 1);
    putReal(Origin + axis, cell.origin[axis]);
  }
  putInteger(Mode, std::ranges::find(modes, data.type(), &ModeType::second)->first);
  // A greatest value below the least, and a negative deviation, mean "not determined".
  const Statistics range = isComplex(data.type()) ? Statistics{0, -1, -2} : values;
  putReal(Least, range.min);
  putReal(Greatest, range.max);
  putReal(Mean, range.mean.real());
  putReal(Deviation, -1);
  putInteger(SpaceGroup, cell.group);
  putInteger(Version, 20141);
  header.replace(4 * Mark, 4, "MAP ");
  putInteger(MachineStamp, 0x4444);
  if (cell.negatesOrigin) {
    putInteger(ImodStamp, imodStamp);
    putInteger(ImodFlags, SignedBytes);
  }
  if (cell.group == 0 || cell.symmetry.empty()) return header;
  header.replace(4 * ExtendedType, 4, "CCP4");
  putInteger(ExtendedBytes, std::ssize(cell.symmetry) * lineBytes);
  for (std::string line : cell.symmetry) {
    line.resize(lineBytes, ' ');
    header += line;
  }
  return header;
}

}  // namespace
}  // namespace mrc

bool mrcHolds(SampleType type) {
  return type == SampleType::UInt8 || std::ranges::count(mrc::modes, type, &mrc::ModeType::second) > 0;
}

Notices writeMrc(const Target& target, const Array& array) {
  // Programs disagree on the sign of mode 0, so unsigned bytes are widened.
  const Array data = array.type() == SampleType::UInt8 ? array.converted(SampleType::UInt16) : array;
  const Grid grid = mrc::sectionGrid(data);
  if (grid.axes[2].length * grid.axes[3].length > maxAxisLength)
    fail("MRC cannot hold so many sections; use .npy or .h5");
  const bool namedAsStack = mrc::namesImageStack(target.extension);
  Losses losses;
  std::optional<mrc::Cell> cell;
  if (const FileHeader* own = headerOf(data.placement, data.rank(), "MRC")) {
    const mrc::Cell old = mrc::Cell::fromHeader(*own);
    cell = mrc::keptCell(old, grid, namedAsStack);
    if (old.group % 400 > 1 && (!cell || cell->group == 0))
      losses.add("the crystal's unit cell and space group");
  }
  if (!cell) cell = mrc::cellOfGrid(grid, namedAsStack, losses);
  mrc::addLostScales(*cell, grid, losses);
  losses.addForeignHeader(data.placement, "MRC");

  // Supplied samples pass only once, and the header gets their range afterwards.
  const bool isGzipped = target.extension.ends_with(".gz"), waits = data.isSupplied() && !isGzipped;
  StatisticsTally tally;
  if (!waits && !isComplex(data.type())) tally.add(statistics(data, target.progress), data.size());
  OutputFile output(target.path, isGzipped);
  output.write(mrc::headerFor(*cell, grid, data, tally.result()));
  output.write(data, target.progress, [&](const Array& piece) {
    if (waits) tally.add(statistics(piece), piece.size());
  });
  output.close();
  if (waits) {
    OutputFile front(target.path);
    front.write(mrc::headerFor(*cell, grid, data, tally.result()));
    front.close();
  }
  return losses.notices("MRC");
}

}  // namespace fscope::io
