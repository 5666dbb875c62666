#pragma once

#include "core/io/base/codec.h"

namespace fscope::io {

/// With `isMatlab`, takes the file as MATLAB 7.3, whose arrays are stored transposed.
Decoded readHdf5File(const Source& source, bool isMatlab);

}  // namespace fscope::io
