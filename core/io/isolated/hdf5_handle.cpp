#include "core/io/isolated/hdf5_handle.h"

#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"

namespace fscope::io {

Hdf5Handle Hdf5Handle::open(const std::string& path) const {
  const Hdf5Handle access(H5Pcreate(H5P_LINK_ACCESS));
  H5Pset_elink_cb(
      access, [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) { return -1; },
      nullptr);
  return Hdf5Handle(H5Oopen(id_, path.c_str(), access));
}

std::string Hdf5Handle::text(const char* attribute) const {
  if (!has(attribute)) return {};
  const Hdf5Handle handle(checkHdf5(H5Aopen(id_, attribute, H5P_DEFAULT)));
  const Hdf5Handle type(H5Aget_type(handle));
  if (H5Tget_class(type) != H5T_STRING ||
      H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(handle))) != 1) {
    return {};
  }
  if (H5Tis_variable_str(type) > 0) {
    char* letters = nullptr;
    checkHdf5(H5Aread(handle, type, static_cast<void*>(&letters)));
    std::string result = letters != nullptr ? letters : "";
    H5free_memory(letters);
    return result;
  }
  if (H5Tget_size(type) > maxHeaderBytes) fail("its attribute {} is beyond the limit of 1 MiB", attribute);
  std::string result(H5Tget_size(type), '\0');
  checkHdf5(H5Aread(handle, type, result.data()));
  return result.substr(0, result.find('\0'));
}

std::vector<double> Hdf5Handle::numbers(const char* attribute) const {
  if (!has(attribute)) return {};
  const Hdf5Handle handle(checkHdf5(H5Aopen(id_, attribute, H5P_DEFAULT)));
  const hssize_t count = H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(handle)));
  if (count < 1 || count > H5S_MAX_RANK) return {};
  std::vector<double> values(count);
  return H5Aread(handle, H5T_NATIVE_DOUBLE, values.data()) >= 0 ? values : std::vector<double>();
}

Shape Hdf5Handle::shape() const {
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  const int rank = H5Sget_simple_extent_dims(Hdf5Handle(H5Dget_space(id_)), lengths.data(), nullptr);
  return {lengths.begin(), lengths.begin() + std::max(rank, 0)};
}

hid_t checkHdf5(hid_t result) {
  if (result >= 0) return result;
  std::string reason;
  const auto keepInnermost = [](unsigned depth, const H5E_error2_t* error, void* kept) {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepInnermost, &reason);
  fail("the HDF5 file is cut short or damaged: {}", printable(reason, 200));
}

// Shared folders often cannot lock, and we neither read nor write a file that another may change.
void prepareHdf5() {
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

}  // namespace fscope::io
