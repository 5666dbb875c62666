#include "core/io/isolated/hdf5_lzf.h"

#include <hdf5.h>

#include "core/io/base/lzf.h"

namespace fscope::io {
namespace {

/// The third parameter is the size of a chunk, which the library does not compare with what it gets.
std::size_t lzfFilter(unsigned flags, std::size_t parameterCount, const unsigned* parameters,
                      std::size_t bytes, std::size_t* capacity, void** buffer) {
  const std::span packed(static_cast<const std::uint8_t*>(*buffer), bytes);
  const std::size_t size = (flags & H5Z_FLAG_REVERSE) != 0 ? unpackLzf(packed, nullptr) : 0;
  if (size == 0 || (parameterCount >= 3 && parameters[2] != size)) return 0;
  void* unpacked = H5allocate_memory(size, false);
  if (unpacked == nullptr) return 0;
  unpackLzf(packed, static_cast<std::uint8_t*>(unpacked));
  H5free_memory(*buffer);
  *buffer = unpacked;
  return *capacity = size;
}

}  // namespace

void registerLzfFilter() {
  constexpr H5Z_filter_t lzfNumber = 32000;
  const H5Z_class2_t filter{H5Z_CLASS_T_VERS, lzfNumber, 0, 1, "lzf", nullptr, nullptr, lzfFilter};
  H5Zregister(&filter);
}

}  // namespace fscope::io
