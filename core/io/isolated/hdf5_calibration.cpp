#include "core/io/isolated/hdf5_calibration.h"

#include <cmath>

#include "core/io/base/bytes.h"
#include "core/io/isolated/hdf5_velox.h"

namespace fscope::io {
namespace {

AxisScale hyperSpyScale(const Hdf5Handle& axis) {
  const std::vector<double> scale = axis.numbers("scale");
  std::string unit = axis.text("units");
  std::erase(unit, ' ');
  if (unit == "_None_") unit.clear();
  const AxisScale result = scale.empty() ? AxisScale{} : makeScale(std::abs(scale[0]), unit);
  return result == AxisScale{1, ""} ? AxisScale{} : result;
}

/// A vector of positions, with a unit such as "[n_m]" or "[n_m^-1]".
AxisScale berkeleyScale(const Hdf5Handle& axis) {
  const std::vector<double> positions = axis.firstColumn<double>(H5T_NATIVE_DOUBLE, 2);
  std::string unit = axis.text(axis.has("units") ? "units" : "dim_units");
  std::erase_if(unit, [](char letter) { return contains("[]_ ", {&letter, 1}); });
  if (positions.size() < 2) return {};
  const AxisScale scale = makeScale(std::abs(positions[1] - positions[0]), unit);
  const bool isKnown =
      isLengthUnit(scale.unit) || isLengthUnit(reciprocalUnit(scale.unit)) || scale.unit == "s";
  return isKnown ? scale : AxisScale{};
}

}  // namespace

Calibration hdf5Calibration(const Hdf5Handle& file, const std::string& path) {
  const Hdf5Handle dataset = file.open(path);
  const Hdf5Handle group = file.openParent(path);
  const std::size_t rank = dataset.shape().size();
  if (isVeloxImage(path) && rank == 3) return veloxScales(group);

  Calibration calibration(rank);
  const std::vector<double> sizes = dataset.numbers("element_size_um");
  const std::size_t firstNumber = group.open("dim0").valid() ? 0 : 1;
  const auto navigates = [&](std::size_t axis) {
    return group.open(fmt::format("axis-{}", axis)).numbers("navigate") == std::vector{1.0};
  };
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (const Hdf5Handle described = group.open(fmt::format("axis-{}", axis)); described.valid()) {
      calibration[axis] = hyperSpyScale(described);
      // One steps through pictures along it, and it is not their depth.
      if (navigates(axis) && axis + 2 < rank && !navigates(rank - 2) &&
          !isLengthUnit(calibration[axis].unit) && !isFrameAxis(calibration[axis]))
        calibration[axis].kind = AxisKind::Frames;
    } else if (group.has("emd_group_type")) {
      calibration[axis] = berkeleyScale(group.open(fmt::format("dim{}", axis + firstNumber)));
    } else if (axis + sizes.size() >= rank) {
      calibration[axis] = withKind(makeScale(sizes[axis + sizes.size() - rank], "um"), AxisKind::Space);
    }
  }
  return calibration;
}

}  // namespace fscope::io
