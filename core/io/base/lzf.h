#pragma once

#include <cstdint>
#include <span>

namespace fscope::io {

/// Unpacks LZF and returns the size, or 0 for damaged data. With no `into` it only measures.
std::size_t unpackLzf(std::span<const std::uint8_t> packed, std::uint8_t* into);

}  // namespace fscope::io
