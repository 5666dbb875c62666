#pragma once

#include "core/data/index.h"

// The choices that define a transform. Kernels see only this light header; conventions.h has the names.
namespace fscope {

/// How one element is stored, in the machine's byte order. Readers widen float16 to Float32.
enum class SampleType {
  UInt8,
  Int8,
  UInt16,
  Int16,
  UInt32,
  Int32,
  UInt64,
  Int64,
  Float32,
  Float64,
  Complex64,
  Complex128
};

HOST_DEVICE constexpr bool isComplex(SampleType type) { return type >= SampleType::Complex64; }

enum class Precision { Single, Double };
enum class Basis { Fourier, Cosine };
enum class Norm { Backward, Ortho, Forward };
enum class Part { Complex, Magnitude, LogMagnitude, Power, Psd, Phase, Real, Imag };
enum class WindowKind { None, Hann, Hamming, Blackman, Tukey, Periodic };
enum class Trend { None, Mean, Plane, Quadratic };
enum class NanPolicy { Error, Mean, Zero };

}  // namespace fscope
