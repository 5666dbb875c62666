#pragma once

#include "core/data/array.h"
#include "core/io/base/input_stream.h"

namespace fscope::io {

/// The samples that come next in a stream, which is of no further use. Those of a plain file are read or
/// mapped where they lie. Compressed ones can only be had in order, so they are unpacked as far as they have
/// been asked for, into memory or a scratch file.
Supply supplyFrom(InputStream& stream, const Shape& shape, SampleType type, bool bigEndian);

}  // namespace fscope::io
