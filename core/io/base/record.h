#pragma once

#include <string>
#include <string_view>

#include "core/data/array.h"

// What our HDF5 and TIFF files say of their array: shape, calibration, placement and SpectrumRecord, as JSON.
namespace fscope::io {

/// The name of the HDF5 attribute, and of the key in a TIFF's description.
inline constexpr const char* recordKey = "fourierscope";

/// One line of ASCII.
std::string recordOf(const Array& array);

/// Gives the array its recorded shape, calibration, placement and spectrum record. Returns false, and changes
/// nothing, if the record is that of another shape. Throws if it is damaged, contradicts itself or is too
/// new.
bool applyRecord(std::string_view text, Array& array);

}  // namespace fscope::io
