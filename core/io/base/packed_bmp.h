#pragma once

#include <optional>
#include <string_view>

#include "core/io/base/codec.h"

namespace fscope::io {

/// Decodes a BMP with runs or with bit fields, and gives nothing for a plain one. OpenCV shifts the rows of
/// runs that cover a row's padding, ignores the masks of 32-bit pixels and leaves 5-bit colours too dark.
std::optional<Decoded> readPackedBmp(std::string_view bytes);

}  // namespace fscope::io
