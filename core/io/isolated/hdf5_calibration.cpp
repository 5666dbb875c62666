#include "core/io/isolated/hdf5_calibration.h"

#include <nlohmann/json.hpp>

#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"

namespace fscope::io {
namespace {

/// The first `count` values along the first axis of a dataset, or fewer if it is shorter.
template <class T>
std::vector<T> firstColumn(const Hdf5Handle& dataset, hid_t type, Index count) {
  const Shape shape = dataset.shape();
  const Hdf5Handle creation(H5Dget_create_plist(dataset));
  if (shape.empty() || H5Pget_external_count(creation) != 0 || H5Pget_layout(creation) == H5D_VIRTUAL)
    return {};
  const std::vector<hsize_t> start(shape.size(), 0);
  std::vector<hsize_t> lengths(shape.size(), 1);
  lengths[0] = std::clamp<Index>(shape[0], 0, count);
  const Hdf5Handle stored(H5Dget_space(dataset));
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, lengths.data(), nullptr);
  std::vector<T> values(lengths[0]);
  const Hdf5Handle wanted(H5Screate_simple(1, lengths.data(), nullptr));
  return H5Dread(dataset, type, wanted, stored, H5P_DEFAULT, values.data()) >= 0 ? values : std::vector<T>();
}

/// Each column of Metadata is the JSON of one frame, padded with zeros. Its numbers are strings.
Calibration veloxScales(const Hdf5Handle& group) try {
  std::vector<char> text = firstColumn<char>(group.open("Metadata"), H5T_NATIVE_UCHAR, maxHeaderBytes);
  text.push_back('\0');
  const nlohmann::json metadata = nlohmann::json::parse(text.data());
  const nlohmann::json& result = metadata.at("BinaryResult");
  const auto scale = [&](const char* side, const char* unit) {
    return makeScale(parseNumber(result.at("PixelSize").at(side).get<std::string>()).value_or(0),
                     result.at(unit).get<std::string>());
  };
  return {scale("height", "PixelUnitY"), scale("width", "PixelUnitX"), {}};
} catch (const nlohmann::json::exception&) {
  return {};
}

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
  const std::vector<double> positions = firstColumn<double>(axis, H5T_NATIVE_DOUBLE, 2);
  std::string unit = axis.text(axis.has("units") ? "units" : "dim_units");
  std::erase_if(unit, [](char letter) { return contains("[]_ ", {&letter, 1}); });
  const bool isReciprocal = unit.ends_with("^-1") || unit.starts_with("1/");
  if (unit.ends_with("^-1")) unit = "1/" + unit.substr(0, unit.size() - 3);
  if (positions.size() < 2) return {};
  const AxisScale scale = makeScale(std::abs(positions[1] - positions[0]), unit);
  const bool isKnown =
      isLengthUnit(isReciprocal ? reciprocalUnit(scale.unit) : scale.unit) || scale.unit == "s";
  return isKnown ? scale : AxisScale{};
}

}  // namespace

bool isVeloxImage(const std::string& path) {
  return path.starts_with("/Data/Image/") && path.ends_with("/Data");
}

Calibration hdf5Calibration(const Hdf5Handle& file, const std::string& path) {
  const Hdf5Handle dataset = file.open(path);
  const Hdf5Handle group = file.open(path.substr(0, path.rfind('/') + 1));
  const std::size_t rank = dataset.shape().size();
  if (isVeloxImage(path) && rank == 3) return veloxScales(group);

  Calibration calibration(rank);
  const std::vector<double> sizes = dataset.numbers("element_size_um");
  const std::size_t firstNumber = group.open("dim0").valid() ? 0 : 1;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (const Hdf5Handle described = group.open(fmt::format("axis-{}", axis)); described.valid()) {
      calibration[axis] = hyperSpyScale(described);
    } else if (group.has("emd_group_type")) {
      calibration[axis] = berkeleyScale(group.open(fmt::format("dim{}", axis + firstNumber)));
    } else if (axis + sizes.size() >= rank) {
      calibration[axis] = makeScale(sizes[axis + sizes.size() - rank], "um");
    }
  }
  return calibration;
}

}  // namespace fscope::io
