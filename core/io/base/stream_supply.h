#pragma once

#include "core/data/array.h"
#include "core/io/base/input_stream.h"

namespace fscope::io {

/// For samples that can only be had in order: they are kept as far as they have been asked for, in memory or
/// a scratch file. `readNext` is asked for each once.
Supply supplyInOrder(const Shape& shape, SampleType type, decltype(Supply::read) readNext);

/// The samples that come next in a stream, which is of no further use. Those of a plain file are read or
/// mapped where they lie, and compressed ones come in order.
Supply supplyFrom(InputStream& stream, const Shape& shape, SampleType type, bool bigEndian);

}  // namespace fscope::io
