#pragma once

#include "core/io/isolated/dicom_file.h"
#include "core/io/isolated/dicom_tags.h"

namespace fscope::io {

/// Sets the scales of rows and columns, and adds a notice where they do not hold in the patient or for the
/// whole picture. The header has its size already.
void readPixelSpacing(const FrameValues& values, DicomHeader& header);

}  // namespace fscope::io
