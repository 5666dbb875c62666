#pragma once

#include <cstdint>
#include <cstring>

#include "core/data/choices.h"
#include "core/kernels/base/complex.h"

// The real parts of a complex value, and other functions. The C library's functions take many times as long
// as the transform itself, so single precision has branch-free forms that vectorise, good to about 2e-7.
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

HOST_DEVICE inline double logarithm(double value) { return std::log(value); }

HOST_DEVICE inline float logOnePlus(float value) {
  const float sum = 1 + value;
  return logarithm(sum) + (value - (sum - 1)) / sum;
}

HOST_DEVICE inline double logOnePlus(double value) { return std::log1p(value); }

/// 0 where it would be no normal number.
HOST_DEVICE inline float exponential(float value) {
  const float inRange = lesser(greater(value, -87.0F), 89.0F), whole = std::rint(inRange * 1.44269504F);
  const float r = (inRange - whole * 0.693359375F) + whole * 2.12194440e-4F;
  const float tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720 + r * (1.0F / 5040)));
  const float series = 1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * tail)));
  // In two factors, since 2 to the 128 is no float.
  const auto exponent = static_cast<std::int32_t>(whole), half = exponent / 2;
  const auto twoTo = [](std::int32_t power) { return sameBits<float>((power + 127) << 23); };
  return value < -87 ? 0 : series * twoTo(half) * twoTo(exponent - half);
}

HOST_DEVICE inline double exponential(double value) { return std::exp(value); }

/// Within a quarter turn of 0.
HOST_DEVICE inline float sineNearZero(float angle) {
  const float q = angle * angle;
  const float tail = 1.0F / 5040 - q * (1.0F / 362880 - q * (1.0F / 39916800));
  return angle * (1 - q * (1.0F / 6 - q * (1.0F / 120 - q * tail)));
}

HOST_DEVICE inline double sineNearZero(double angle) { return std::sin(angle); }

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
