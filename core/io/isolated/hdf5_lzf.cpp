#include "core/io/isolated/hdf5_lzf.h"

#include <hdf5.h>

#include <algorithm>
#include <cstdint>
#include <span>

namespace fscope::io {
namespace {

/// The unpacked size, or 0 for damaged data. With no `into` it only measures.
///
/// A control byte below 32 leads a run of literal bytes. Any other starts a copy of earlier output: its top
/// three bits give the length, which a further byte extends when they are all set, and its other five bits
/// and one more byte give the distance.
std::size_t unpackLzf(std::span<const std::uint8_t> packed, std::uint8_t* into) {
  std::size_t size = 0;
  for (std::size_t at = 0; at < packed.size();) {
    const std::size_t control = packed[at++];
    const std::size_t lengthBits = control >> 5;
    const std::size_t operands = lengthBits == 0 ? control + 1 : lengthBits == 7 ? 2 : 1;
    if (operands > packed.size() - at) return 0;
    std::size_t length = operands;
    if (lengthBits != 0) {
      length = lengthBits + 2 + (lengthBits == 7 ? packed[at] : 0);
      const std::size_t distance = ((control & 31) << 8 | packed[at + operands - 1]) + 1;
      if (distance > size) return 0;
      for (std::size_t next = size; into != nullptr && next < size + length; ++next) {
        into[next] = into[next - distance];
      }
    } else if (into != nullptr) {
      std::copy_n(&packed[at], length, into + size);
    }
    at += operands;
    size += length;
  }
  return size;
}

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
