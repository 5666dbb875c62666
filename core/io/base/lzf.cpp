#include "core/io/base/lzf.h"

#include <algorithm>

namespace fscope::io {

// A control byte below 32 leads a run of literal bytes. Any other starts a copy of earlier output: its top
// three bits give the length, which a further byte extends when they are all set, and its other five bits
// and one more byte give the distance.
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

}  // namespace fscope::io
