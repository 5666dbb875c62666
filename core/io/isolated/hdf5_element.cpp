#include "core/io/isolated/hdf5_element.h"

#include "core/data/text.h"
#include "core/io/base/samples.h"

namespace fscope::io {
namespace {

/// Of a real type, or of one part of a complex one.
hid_t nativeType(SampleType type) {
  const hid_t types[] = {H5T_NATIVE_UINT8,  H5T_NATIVE_INT8,   H5T_NATIVE_UINT16, H5T_NATIVE_INT16,
                         H5T_NATIVE_UINT32, H5T_NATIVE_INT32,  H5T_NATIVE_UINT64, H5T_NATIVE_INT64,
                         H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
  return types[static_cast<int>(type)];
}

std::optional<SampleType> realTypeOf(const Hdf5Handle& stored) {
  const auto bytes = static_cast<Index>(H5Tget_size(stored));
  switch (H5Tget_class(stored)) {
    case H5T_INTEGER: return integerType(bytes, H5Tget_sign(stored) == H5T_SGN_2);
    case H5T_FLOAT: return bytes <= 4 ? SampleType::Float32 : SampleType::Float64;
    // h5py stores booleans so.
    case H5T_ENUM: return realTypeOf(Hdf5Handle(H5Tget_super(stored)));
    default: return std::nullopt;
  }
}

}  // namespace

Hdf5Handle Hdf5Element::memoryType() const {
  if (members.empty()) return Hdf5Handle(H5Tcopy(nativeType(type)));
  const std::size_t width = H5Tget_size(nativeType(type));
  Hdf5Handle compound(H5Tcreate(H5T_COMPOUND, width * members.size()));
  for (std::size_t index = 0; index < members.size(); ++index) {
    H5Tinsert(compound, members[index].c_str(), index * width, nativeType(type));
  }
  return compound;
}

std::optional<Hdf5Element> elementOf(const Hdf5Handle& dataset) {
  const Hdf5Handle stored(H5Dget_type(dataset));
  if (const auto type = realTypeOf(stored)) return Hdf5Element{*type};
  const int count = H5Tget_class(stored) == H5T_COMPOUND ? H5Tget_nmembers(stored) : 0;
  if (count < 2 || count > 4) return std::nullopt;
  const auto part = realTypeOf(Hdf5Handle(H5Tget_member_type(stored, 0)));
  if (!part) return std::nullopt;
  Hdf5Element element{
      count == 2 ? floatingType(isDouble(floatTypeFor(*part)) ? Precision::Double : Precision::Single, true)
                 : *part};
  for (const char initial : std::string_view(count == 2 ? "ri" : "rgb")) {
    for (int index = 0; index < count; ++index) {
      char* name = H5Tget_member_name(stored, index);
      const std::string lower = lowerCase(name);
      const bool isWord =
          lower.size() <= 2 || count > 2 || lower.starts_with("real") || lower.starts_with("imag");
      if (lower.starts_with(initial) && isWord) element.members.emplace_back(name);
      H5free_memory(name);
    }
  }
  return std::ssize(element.members) == std::min(count, 3) ? std::optional(element) : std::nullopt;
}

}  // namespace fscope::io
