#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/data/sample_type.h"

// The names that flags and stored files use for the choices in choices.h.
namespace fscope {

/// The names of an enumeration's values, in their order. The argument only selects the enumeration.
std::span<const std::string_view> namesOf(SampleType);
std::span<const std::string_view> namesOf(Precision);
std::span<const std::string_view> namesOf(Basis);
std::span<const std::string_view> namesOf(Norm);
std::span<const std::string_view> namesOf(Part);
std::span<const std::string_view> namesOf(WindowKind);
std::span<const std::string_view> namesOf(Trend);
std::span<const std::string_view> namesOf(NanPolicy);

/// The position of `name`. Throws a UsageError that lists the names.
int indexOfName(std::string_view name, std::span<const std::string_view> names);

template <class Enum>
std::string nameOf(Enum value) {
  return std::string(namesOf(value)[static_cast<std::size_t>(value)]);
}

template <class Enum>
Enum fromName(std::string_view name) {
  return static_cast<Enum>(indexOfName(name, namesOf(Enum{})));
}

constexpr SampleType floatingType(Precision precision, bool complex) {
  if (precision == Precision::Single) return complex ? SampleType::Complex64 : SampleType::Float32;
  return complex ? SampleType::Complex128 : SampleType::Float64;
}

}  // namespace fscope
