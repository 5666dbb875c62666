#include <cmath>

#include "core/io/base/output_file.h"
#include "core/io/base/scales.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/nifti_header.h"

namespace fscope::io {
namespace {

constexpr std::size_t mostNiftiAxes = 7;

bool isLooseFrames(const GridAxis& axis) { return isFrameAxis(axis.scale) && !axis.hasDirection(); }

bool liesAsInItsFile(const std::vector<GridAxis>& axes, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    if (axes[index].placed.fileAxis != static_cast<int>(index) || (index < 3 && isLooseFrames(axes[index])))
      return false;
  }
  return true;
}

/// With three axes at least. Time or frames that come first in the array are given the fourth.
Grid niftiGrid(const Array& array, const Placement& placement, int spaceUnit) {
  Grid grid = gridOf(array.shape(), array.calibration, placement, niftiUnit(spaceUnit));
  std::vector<GridAxis>& axes = grid.axes;
  const GridAxis filler{.placed = {.squeezed = true}};
  if (headerOf(placement, array.rank(), "NIfTI") == nullptr || axes.size() > mostNiftiAxes ||
      !liesAsInItsFile(axes, axes.size())) {
    std::erase_if(axes, [](const GridAxis& axis) { return axis.placed.squeezed && !axis.hasDirection(); });
    if (axes.size() > mostNiftiAxes)
      std::erase_if(axes, [](const GridAxis& axis) { return axis.placed.squeezed; });
    if (axes.size() < 4 && isLooseFrames(axes.back())) axes.insert(axes.end() - 1, 4 - axes.size(), filler);
  }
  if (axes.size() < 3) axes.resize(3, filler);
  return grid;
}

/// Nothing unless two of the first three axes have directions, and no later one.
std::optional<nifti_dmat44> affineOf(const Grid& grid, int spaceUnit) {
  const auto first = std::span(grid.axes).first(3);
  if (std::ranges::count_if(first, &GridAxis::hasDirection) < 2 ||
      std::ranges::any_of(std::span(grid.axes).subspan(3), &GridAxis::hasDirection)) {
    return std::nullopt;
  }
  nifti_dmat44 affine{};
  for (int column = 0; column < 3; ++column) {
    Vector3 step = first[column].step;
    if (!first[column].hasDirection()) {
      const Vector3 normal = cross(first[(column + 1) % 3].step, first[(column + 2) % 3].step);
      if (normal == Vector3{}) return std::nullopt;
      step = scaled(normal, spacingIn(first[column].scale, niftiUnit(spaceUnit)).value_or(1) / norm(normal));
    }
    for (int row = 0; row < 3; ++row) {
      affine.m[row][column] = step[row];
      affine.m[row][3] = grid.origin[row];
    }
  }
  affine.m[3][3] = 1;
  return affine;
}

/// Whether a qform, which has no shear and takes its lengths from pixdim, can stand for the affine.
bool suitsQform(const nifti_dmat44& affine, const nifti_2_header& header) {
  const auto column = [&](int index) {
    return Vector3{affine.m[0][index], affine.m[1][index], affine.m[2][index]};
  };
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int index) {
    return std::abs(angleBetween(column(index), column((index + 1) % 3)) - 90) < 1e-2 &&
           std::abs(header.pixdim[index + 1] / norm(column(index)) - 1) < 1e-4;
  });
}

void putSform(nifti_2_header& header, const nifti_dmat44& affine, int code) {
  header.sform_code = code;
  for (int column = 0; column < 4; ++column) {
    header.srow_x[column] = affine.m[0][column];
    header.srow_y[column] = affine.m[1][column];
    header.srow_z[column] = affine.m[2][column];
  }
}

/// `own` has the rotation already, if the axes are still in its order.
void putQform(nifti_2_header& header, const nifti_dmat44& affine, int code, const FileHeader* own) {
  Vector3 turn{};
  Vector3 shift{};
  Vector3 lengths{};
  double hand = 1;
  nifti_dmat44_to_quatern(affine, &turn[0], &turn[1], &turn[2], &shift[0], &shift[1], &shift[2], &lengths[0],
                          &lengths[1], &lengths[2], &hand);
  if (own != nullptr) {
    for (int index = 0; index < 3; ++index) turn[index] = headerNumber(*own, "quatern", index);
  }
  header.qform_code = code;
  header.quatern_b = turn[0];
  header.quatern_c = turn[1];
  header.quatern_d = turn[2];
  header.qoffset_x = shift[0];
  header.qoffset_y = shift[1];
  header.qoffset_z = shift[2];
  header.pixdim[0] = hand;
}

void putTransforms(nifti_2_header& header, const Array& array, const Grid& grid, const FileHeader* own,
                   Losses& losses) {
  const int spaceUnit = XYZT_TO_SPACE(header.xyzt_units);
  const auto affine = affineOf(grid, spaceUnit);
  if (!affine) {
    if (grid.hasDirections() && saysWhereItLies(array.placement)) losses.add("the origin and orientation");
    return;
  }
  if (own == nullptr) {
    const int code =
        array.placement.world == World::Patient ? NIFTI_XFORM_SCANNER_ANAT : NIFTI_XFORM_ALIGNED_ANAT;
    putSform(header, *affine, code);
    if (suitsQform(*affine, header)) putQform(header, *affine, code, nullptr);
    return;
  }
  if (const int code = headerInteger(*own, "sform_code"); code > 0) putSform(header, *affine, code);
  if (const int code = headerInteger(*own, "qform_code"); code > 0) {
    Placement second = array.placement;
    placeByAffine(second, qformOf(*own));
    const bool keepsOrder = liesAsInItsFile(grid.axes, 3);
    putQform(header, affineOf(niftiGrid(array, second, spaceUnit), spaceUnit).value_or(*affine), code,
             keepsOrder ? own : nullptr);
  }
}

void putAxes(nifti_2_header& header, const Grid& grid, const FileHeader* own, Losses& losses) {
  const int spaceUnit = XYZT_TO_SPACE(header.xyzt_units);
  for (int index = 0; index < std::ssize(grid.axes); ++index) {
    const GridAxis& axis = grid.axes[index];
    const bool isOwn = own != nullptr && axis.placed.fileAxis == index;
    if ((isOwn && index < headerInteger(*own, "dim")) || !axis.placed.squeezed) header.dim[0] = index + 1;
    header.dim[index + 1] = axis.length;
    if (index < 3 && isFrameAxis(axis.scale) && axis.length > 1) losses.add("which axis holds frames");
    const bool keepsUnit = own != nullptr && XYZT_TO_SPACE(headerInteger(*own, "xyzt_units")) == spaceUnit;
    if (isOwn && axis.keepsSpacing() && (index >= 3 || keepsUnit)) {
      header.pixdim[index + 1] = headerNumber(*own, "pixdim", index + 1);
      if (index != 3) continue;
      header.xyzt_units |= XYZT_TO_TIME(headerInteger(*own, "xyzt_units"));
      header.toffset =
          headerNumber(*own, "toffset") + static_cast<double>(axis.placed.offset) * header.pixdim[4];
      continue;
    }
    const int timeUnit = axis.scale.unit == "1/s" ? NIFTI_UNITS_HZ : NIFTI_UNITS_SEC;
    const auto spacing =
        index > 3 ? std::nullopt : spacingIn(axis.scale, niftiUnit(index == 3 ? timeUnit : spaceUnit));
    // Beside lengths, a 1 would be read as a length too.
    const double none = index < 3 && spaceUnit != 0 && !axis.placed.squeezed ? 0 : 1;
    header.pixdim[index + 1] = spacing.value_or(axis.hasDirection() ? norm(axis.step) : none);
    if (index == 3 && spacing) header.xyzt_units |= timeUnit;
    if (axis.placed.squeezed) continue;
    if (axis.scale.spacing && !spacing) losses.add("a spacing whose unit NIfTI does not have there");
    if (axis.hasDirection() && !spacing && spaceUnit != 0) losses.add("that the slices are unevenly spaced");
  }
}

/// The timing of slices and the meaning of a fifth axis hold only while the data are whole.
void putAcquisition(nifti_2_header& header, const FileHeader& own) {
  if (!own.lines.empty()) own.lines[0].copy(header.descrip, sizeof(header.descrip) - 1);
  // A single volume may still give the time that it took.
  if (header.dim[0] < 4) {
    header.xyzt_units |= XYZT_TO_TIME(headerInteger(own, "xyzt_units"));
    header.pixdim[4] = headerNumber(own, "pixdim", 4);
  }
  for (int axis = 0; axis <= header.dim[0]; ++axis) {
    if (header.dim[axis] != headerInteger(own, "dim", axis)) return;
  }
  header.dim_info = static_cast<char>(headerInteger(own, "dim_info"));
  header.slice_code = headerInteger(own, "slice_code");
  header.slice_start = headerInteger(own, "slice_start");
  header.slice_end = headerInteger(own, "slice_end");
  header.slice_duration = headerNumber(own, "slice_duration");
  if (header.dim[5] > 1) header.intent_code = headerInteger(own, "intent_code");
}

/// Without its size, mark and data offset, which differ between the versions.
nifti_2_header describeAsNifti(const Array& array, Losses& losses) {
  nifti_2_header header{};
  header.datatype =
      static_cast<short>(std::ranges::find(niftiTypes, array.type(), &NiftiType::second)->first);
  header.bitpix = static_cast<short>(8 * sampleBytes(array.type()));
  header.scl_slope = 1;
  for (std::size_t index = 0; index <= mostNiftiAxes; ++index) {
    header.dim[index] = 1;
    header.pixdim[index] = 1;
  }
  const FileHeader* own = headerOf(array.placement, array.rank(), "NIfTI");
  const AxisScale& x = array.calibration.back();
  const std::string& unit =
      isFrameAxis(x) && array.placement.fits(array.rank()) ? array.placement.unit : x.unit;
  if (isLengthUnit(unit))
    header.xyzt_units = unit == "m" ? NIFTI_UNITS_METER : unit == "mm" ? NIFTI_UNITS_MM : NIFTI_UNITS_MICRON;

  const Grid grid = niftiGrid(array, array.placement, header.xyzt_units);
  putAxes(header, grid, own, losses);
  putTransforms(header, array, grid, own, losses);
  if (own != nullptr) putAcquisition(header, *own);
  losses.addForeignHeader(array.placement, "NIfTI");
  return header;
}

nifti_1_header narrowed(const nifti_2_header& wide) {
  nifti_1_header header{};
  const auto single = [](double value) { return static_cast<float>(value); };
  for (std::size_t index = 0; index <= mostNiftiAxes; ++index) {
    header.dim[index] = static_cast<short>(wide.dim[index]);
    header.pixdim[index] = single(wide.pixdim[index]);
  }
  for (int column = 0; column < 4; ++column) {
    header.srow_x[column] = single(wide.srow_x[column]);
    header.srow_y[column] = single(wide.srow_y[column]);
    header.srow_z[column] = single(wide.srow_z[column]);
  }
  header.datatype = wide.datatype;
  header.bitpix = wide.bitpix;
  header.scl_slope = single(wide.scl_slope);
  header.xyzt_units = static_cast<char>(wide.xyzt_units);
  header.toffset = single(wide.toffset);
  header.sform_code = static_cast<short>(wide.sform_code);
  header.qform_code = static_cast<short>(wide.qform_code);
  header.quatern_b = single(wide.quatern_b);
  header.quatern_c = single(wide.quatern_c);
  header.quatern_d = single(wide.quatern_d);
  header.qoffset_x = single(wide.qoffset_x);
  header.qoffset_y = single(wide.qoffset_y);
  header.qoffset_z = single(wide.qoffset_z);
  header.dim_info = wide.dim_info;
  header.slice_code = static_cast<char>(wide.slice_code);
  header.slice_start = static_cast<short>(wide.slice_start);
  header.slice_end = static_cast<short>(wide.slice_end);
  header.slice_duration = single(wide.slice_duration);
  header.intent_code = static_cast<short>(wide.intent_code);
  std::ranges::copy(wide.descrip, header.descrip);
  return header;
}

template <class Header>
std::string niftiHeaderBytes(Header header, std::string_view mark) {
  header.sizeof_hdr = sizeof(Header);
  mark.copy(header.magic, mark.size());
  header.vox_offset = sizeof(Header) + sizeof(nifti1_extender);
  return std::string(reinterpret_cast<const char*>(&header), sizeof(Header)) +
         std::string(sizeof(nifti1_extender), '\0');
}

}  // namespace

Notices writeNifti(const Target& target, const Array& array) {
  using namespace std::string_view_literals;
  Losses losses;
  const nifti_2_header header = describeAsNifti(array, losses);
  const FileHeader* own = headerOf(array.placement, array.rank(), "NIfTI");
  const bool isWide =
      std::ranges::max(array.shape()) > INT16_MAX || (own != nullptr && headerInteger(*own, "version") == 2);
  OutputFile output(target.path, target.extension.ends_with(".gz"));
  output.write(isWide ? niftiHeaderBytes(header, "n+2\0\r\n\x1a\n"sv)
                      : niftiHeaderBytes(narrowed(header), "n+1"));
  output.write(array, target.progress);
  output.close();
  return losses.notices("NIfTI");
}

}  // namespace fscope::io
