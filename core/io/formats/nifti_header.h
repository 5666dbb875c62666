#pragma once

#include <nifti2_io.h>

#include "core/io/base/grid.h"

// NIfTI-1, NIfTI-2 and Analyze 7.5. The library supplies the headers and the quaternions; its own reader is
// not used, since it fills a cut file with zeros and replaces NaN in silence.
namespace fscope::io {

using NiftiType = std::pair<int, SampleType>;
inline constexpr NiftiType niftiTypes[] = {
    {DT_UINT8, SampleType::UInt8},         {DT_INT8, SampleType::Int8},
    {DT_UINT16, SampleType::UInt16},       {DT_INT16, SampleType::Int16},
    {DT_UINT32, SampleType::UInt32},       {DT_INT32, SampleType::Int32},
    {DT_UINT64, SampleType::UInt64},       {DT_INT64, SampleType::Int64},
    {DT_FLOAT32, SampleType::Float32},     {DT_FLOAT64, SampleType::Float64},
    {DT_COMPLEX64, SampleType::Complex64}, {DT_COMPLEX128, SampleType::Complex128},
    {DT_RGB24, SampleType::UInt8},         {DT_RGBA32, SampleType::UInt8}};

inline std::string_view niftiUnit(int code) {
  switch (code) {
    case NIFTI_UNITS_METER: return "m";
    case NIFTI_UNITS_MM: return "mm";
    case NIFTI_UNITS_MICRON: return "um";
    case NIFTI_UNITS_SEC: return "s";
    case NIFTI_UNITS_MSEC: return "ms";
    case NIFTI_UNITS_USEC: return "us";
    case NIFTI_UNITS_HZ: return "1/s";
    default: return "";
  }
}

/// The header's second transform, which is a rotation, the spacings and a shift.
inline nifti_dmat44 qformOf(const FileHeader& header) {
  const auto number = [&](const char* name, int index) { return headerNumber(header, name, index); };
  return nifti_quatern_to_dmat44(number("quatern", 0), number("quatern", 1), number("quatern", 2),
                                 number("qoffset", 0), number("qoffset", 1), number("qoffset", 2),
                                 number("pixdim", 1), number("pixdim", 2), number("pixdim", 3),
                                 number("pixdim", 0));
}

/// Gives the placement the origin of an affine, and its columns to the file's first three axes.
inline void placeByAffine(Placement& placement, const nifti_dmat44& affine) {
  const auto column = [&](int index) {
    return Vector3{affine.m[0][index], affine.m[1][index], affine.m[2][index]};
  };
  placement.origin = column(3);
  for (PlacedAxis& axis : placement.axes) {
    if (axis.fileAxis >= 0 && axis.fileAxis < 3) axis.step = column(axis.fileAxis);
  }
}

}  // namespace fscope::io
