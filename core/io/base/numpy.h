#pragma once

#include "core/io/base/codec.h"

// What .npy, .npz and Zarr share.
namespace fscope::io {

inline constexpr std::string_view npyMark = "\x93NUMPY";

struct NumpyType {
  SampleType type = SampleType::UInt8;  ///< UInt16 for float16.
  bool isHalf = false;
  bool bigEndian = false;

  /// From such as "<u2". Throws if it is no type of number that we hold.
  static NumpyType named(std::string_view description);

  /// Makes our samples of those that `decoded` has as they were stored.
  void convert(Decoded& decoded) const;
};

std::string numpyName(SampleType type);

struct NpyHeader {
  Decoded decoded;  ///< Its shape and order of axes.
  std::string description;
  Index bytes = 0;
};

/// `read` gives the next so many bytes, or throws.
NpyHeader readNpyHeader(const std::function<std::string(Index bytes)>& read);

}  // namespace fscope::io
