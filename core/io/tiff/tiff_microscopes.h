#pragma once

#include "core/io/base/codec.h"
#include "core/io/tiff/tiff_handle.h"

// What microscopes put into tags of their own. Each function looks at the handle's current directory.
namespace fscope::io {

/// Throws, or adds a notice, for a file that only looks like a picture; see base/foreign.h.
void nameDisguisedTiff(const TiffHandle& handle, const ReadOptions& options, Notices& notices);

/// The scales of the last axes. Empty where no tag gives any.
Calibration microscopeScales(const TiffHandle& handle);

/// The standard's tags of text, and the microscopes'.
Metadata tiffMetadata(const TiffHandle& handle);

/// The first row of an SEM's data bar, or 0. `decoded` holds the samples of pages of that size.
Index findDataBar(const TiffHandle& handle, const Decoded& decoded, Index rows, Index columns);

}  // namespace fscope::io
