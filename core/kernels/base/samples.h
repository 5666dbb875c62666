#pragma once

#include "core/data/choices.h"
#include "core/kernels/base/complex.h"

namespace fscope {

template <class Value>
inline constexpr SampleType typeOfValue =
    std::is_same_v<RealOf<Value>, float>
        ? (isComplexValue<Value> ? SampleType::Complex64 : SampleType::Float32)
        : (isComplexValue<Value> ? SampleType::Complex128 : SampleType::Float64);

/// A strided array in its stored type, converted as it is read.
struct Samples {
  const void* data = nullptr;
  SampleType type = SampleType::Float32;
  Strides strides{};
  /// A sample that is subtracted from values of more than 16 bits before they are converted, where the
  /// conversion would round away what varies on a large level. Never set for values that need none.
  const void* pivot = nullptr;

  template <class Stored>
  HOST_DEVICE const Stored* as() const {
    return static_cast<const Stored*>(data);
  }

  template <class Value, class Stored>
  HOST_DEVICE Value wide(Index offset) const {
    const Stored value = as<Stored>()[offset];
    if (pivot == nullptr) return valueAs<Value>(value);
    const Stored level = *static_cast<const Stored*>(pivot);
    if constexpr (std::is_integral_v<Stored>) {
      const std::uint64_t rise = static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(level);
      return makeValue<Value>(value < level ? -static_cast<double>(0 - rise) : static_cast<double>(rise));
    } else {
      return valueAs<Value>(value - level);
    }
  }

  template <class Value>
  FSCOPE_OUTLINE HOST_DEVICE Value atOffset(Index offset) const {
    switch (type) {
      case SampleType::UInt8: return valueAs<Value>(as<std::uint8_t>()[offset]);
      case SampleType::Int8: return valueAs<Value>(as<std::int8_t>()[offset]);
      case SampleType::UInt16: return valueAs<Value>(as<std::uint16_t>()[offset]);
      case SampleType::Int16: return valueAs<Value>(as<std::int16_t>()[offset]);
      case SampleType::UInt32: return wide<Value, std::uint32_t>(offset);
      case SampleType::Int32: return wide<Value, std::int32_t>(offset);
      case SampleType::UInt64: return wide<Value, std::uint64_t>(offset);
      case SampleType::Int64: return wide<Value, std::int64_t>(offset);
      case SampleType::Float32: return valueAs<Value>(as<float>()[offset]);
      case SampleType::Float64: return wide<Value, double>(offset);
      case SampleType::Complex64: return valueAs<Value>(as<Complex<float>>()[offset]);
      case SampleType::Complex128: break;
    }
    return wide<Value, Complex<double>>(offset);
  }

  template <class Value>
  HOST_DEVICE Value at(const Position& position) const {
    return atOffset<Value>(offsetOf(position, strides));
  }

  /// Calls `visitor(read)`, where read(x) is the Value at column x. The common types are chosen here,
  /// outside the visitor's loop. Where columns are neighbours in memory, x may reach into other rows.
  template <class Value, class Visitor>
  HOST_DEVICE void visitRow(const Position& row, const Visitor& visitor) const {
    const Index start = offsetOf(row, strides);
    const auto visitAs = [&](const auto* stored) {
      visitor([values = stored + start](auto x) { return valueAs<Value>(values[x]); });
    };
    if (strides[lastAxis] == 1) {
      if (type == typeOfValue<Value>) return visitAs(as<Value>());
      if constexpr (std::is_same_v<Value, float>) {
        if (type == SampleType::UInt8) return visitAs(as<std::uint8_t>());
        if (type == SampleType::UInt16) return visitAs(as<std::uint16_t>());
        if (type == SampleType::Int16) return visitAs(as<std::int16_t>());
      }
    }
    visitor([this, start](auto x) { return atOffset<Value>(start + x * strides[lastAxis]); });
  }

  /// Single precision holds every value.
  HOST_DEVICE bool areSingle() const {
    return type == SampleType::UInt8 || type == SampleType::Int8 || type == SampleType::UInt16 ||
           type == SampleType::Int16 || type == SampleType::Float32 || type == SampleType::Complex64;
  }
};

}  // namespace fscope
