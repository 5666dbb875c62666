#pragma once

#include <cstdint>
#include <cstring>

#include "core/data/choices.h"
#include "core/kernels/base/complex.h"

// The real parts of a complex value. The C library's log and atan2 take many times as long as the
// transform itself, so single precision has branch-free forms that vectorise, good to about 2e-7.
namespace fscope {

template <class To, class From>
HOST_DEVICE To sameBits(From value) {
  To result;
  std::memcpy(&result, &value, sizeof(To));
  return result;
}

/// Never squares a large or a tiny value.
template <class Real>
HOST_DEVICE Real magnitude(Complex<Real> value) {
  const Real large = greater(std::abs(value.re), std::abs(value.im));
  const Real ratio = lesser(std::abs(value.re), std::abs(value.im)) / (large > 0 ? large : 1);
  return large * std::sqrt(1 + ratio * ratio);
}

/// For positive, normal values.
HOST_DEVICE inline float logarithm(float value) {
  constexpr std::int32_t bitsOfRootHalf = 0x3f3504f3;
  const std::int32_t exponent = (sameBits<std::int32_t>(value) - bitsOfRootHalf) >> 23;
  const auto mantissa = sameBits<float>(sameBits<std::int32_t>(value) - exponent * (1 << 23));
  // ln m = 2 artanh s, and |s| < 0.172.
  const float s = (mantissa - 1) / (mantissa + 1);
  const float q = s * s;
  const float series = 2 + q * (2.0F / 3 + q * (2.0F / 5 + q * (2.0F / 7 + q * (2.0F / 9))));
  return static_cast<float>(exponent) * 0.69314718F + s * series;
}

HOST_DEVICE inline float logOnePlus(float value) {
  const float sum = 1 + value;
  return logarithm(sum) + (value - (sum - 1)) / sum;
}

HOST_DEVICE inline double logOnePlus(double value) { return std::log1p(value); }

HOST_DEVICE inline float phase(Complex<float> value) {
  const float x = std::abs(value.re);
  const float y = std::abs(value.im);
  const float large = greater(x, y);
  const float small = lesser(x, y);
  // Turning by 45 degrees where need be leaves |t| <= tan(pi/8), where the Taylor series is short.
  const bool turned = small > 0.41421356F * large;
  const float t = (turned ? small - large : small) / (turned ? small + large : large > 0 ? large : 1);
  const float q = t * t;
  const float tail = 1.0F / 9 - q * (1.0F / 11 - q * (1.0F / 13 - q * (1.0F / 15)));
  float angle = t * (1 - q * (1.0F / 3 - q * (1.0F / 5 - q * (1.0F / 7 - q * tail))));
  angle += turned ? pi<float> / 4 : 0;
  angle = y > x ? pi<float> / 2 - angle : angle;
  angle = value.re < 0 ? pi<float> - angle : angle;
  return value.im < 0 ? -angle : angle;
}

/// Adding zero drops its sign, so that a negative real value has phase +pi also where it was conjugated.
HOST_DEVICE inline double phase(Complex<double> value) { return std::atan2(value.im + 0.0, value.re + 0.0); }

/// Calls `visitor(f)`, where f maps a complex value to that part. Psd is the power of a suitably scaled
/// value.
template <class Real, class Visitor>
HOST_DEVICE void visitPart(Part part, const Visitor& visitor) {
  using Value = Complex<Real>;
  switch (part) {
    case Part::Magnitude: return visitor([](Value value) { return magnitude(value); });
    case Part::LogMagnitude: return visitor([](Value value) { return logOnePlus(magnitude(value)); });
    case Part::Power:
    case Part::Psd: return visitor([](Value value) { return power(value); });
    case Part::Phase: return visitor([](Value value) { return phase(value); });
    case Part::Imag: return visitor([](Value value) { return value.im; });
    case Part::Real:
    case Part::Complex: return visitor([](Value value) { return value.re; });
  }
}

}  // namespace fscope
