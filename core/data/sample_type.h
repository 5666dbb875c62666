#pragma once

#include <complex>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/data/choices.h"

namespace fscope {

/// Calls `visitor(T{})` with the C++ type that `type` names.
template <class Visitor>
constexpr decltype(auto) visitSampleType(SampleType type, Visitor&& visitor) {
  switch (type) {
    case SampleType::UInt8: return visitor(std::uint8_t{});
    case SampleType::Int8: return visitor(std::int8_t{});
    case SampleType::UInt16: return visitor(std::uint16_t{});
    case SampleType::Int16: return visitor(std::int16_t{});
    case SampleType::UInt32: return visitor(std::uint32_t{});
    case SampleType::Int32: return visitor(std::int32_t{});
    case SampleType::UInt64: return visitor(std::uint64_t{});
    case SampleType::Int64: return visitor(std::int64_t{});
    case SampleType::Float32: return visitor(float{});
    case SampleType::Float64: return visitor(double{});
    case SampleType::Complex64: return visitor(std::complex<float>{});
    case SampleType::Complex128: break;
  }
  return visitor(std::complex<double>{});
}

template <class T>
inline constexpr bool isComplexSample = !std::is_arithmetic_v<T>;

template <class T>
bool isFiniteSample(T value) {
  if constexpr (isComplexSample<T>)
    return isFiniteSample(value.real()) && isFiniteSample(value.imag());
  else if constexpr (std::is_integral_v<T>)
    return true;
  else
    return std::abs(value) <= std::numeric_limits<T>::max();
}

constexpr Index sampleBytes(SampleType type) {
  return visitSampleType(type, [](auto sample) { return Index{sizeof(sample)}; });
}

constexpr bool isInteger(SampleType type) { return type < SampleType::Float32; }
constexpr bool isDouble(SampleType type) {
  return type == SampleType::Float64 || type == SampleType::Complex128;
}

}  // namespace fscope
