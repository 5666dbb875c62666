#include "core/io/isolated/hdf5_handle.h"

#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"

namespace fscope::io {
namespace {

template <class Info>
herr_t collectName(hid_t, const char* name, const Info*, void* list) {
  auto& names = *static_cast<std::vector<std::string>*>(list);
  names.emplace_back(name);
  return std::ssize(names) < maxMetadataEntries ? 0 : 1;
}

}  // namespace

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

bool Hdf5Handle::readFirstColumn(hid_t type, void* into, hsize_t count) const {
  const Hdf5Handle creation(H5Dget_create_plist(id_));
  if (count == 0 || H5Pget_external_count(creation) != 0 || H5Pget_layout(creation) == H5D_VIRTUAL)
    return false;
  const std::vector<hsize_t> start(shape().size(), 0);
  std::vector<hsize_t> lengths(start.size(), 1);
  lengths[0] = count;
  const Hdf5Handle stored(H5Dget_space(id_));
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, lengths.data(), nullptr);
  const Hdf5Handle wanted(H5Screate_simple(1, lengths.data(), nullptr));
  return H5Dread(id_, type, wanted, stored, H5P_DEFAULT, into) >= 0;
}

std::string Hdf5Handle::storedText() const {
  const Hdf5Handle type(H5Dget_type(id_));
  if (H5Tis_variable_str(type) <= 0) return {};
  const std::vector<char*> texts = firstColumn<char*>(type, 1);
  if (texts.empty() || texts[0] == nullptr) return {};
  std::string result = texts[0];
  H5free_memory(texts[0]);
  return result;
}

std::vector<std::string> Hdf5Handle::attributes() const {
  std::vector<std::string> names;
  H5Aiterate2(id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, collectName<H5A_info_t>, &names);
  return names;
}

std::vector<std::string> Hdf5Handle::members() const {
  std::vector<std::string> names;
  if (H5Iget_type(id_) == H5I_GROUP)
    H5Literate(id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, collectName<H5L_info_t>, &names);
  return names;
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
