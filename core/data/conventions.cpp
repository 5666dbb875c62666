#include "core/data/conventions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/data/error.h"

namespace fscope {

std::span<const std::string_view> namesOf(SampleType) {
  static constexpr std::string_view names[] = {"uint8",   "int8",    "uint16",    "int16",
                                               "uint32",  "int32",   "uint64",    "int64",
                                               "float32", "float64", "complex64", "complex128"};
  return names;
}

std::span<const std::string_view> namesOf(Precision) {
  static constexpr std::string_view names[] = {"single", "double"};
  return names;
}

std::span<const std::string_view> namesOf(Basis) {
  static constexpr std::string_view names[] = {"fft", "dct"};
  return names;
}

std::span<const std::string_view> namesOf(Norm) {
  static constexpr std::string_view names[] = {"backward", "ortho", "forward"};
  return names;
}

std::span<const std::string_view> namesOf(Part) {
  static constexpr std::string_view names[] = {"complex", "magnitude", "log-magnitude", "power",
                                               "psd",     "phase",     "real",          "imag"};
  return names;
}

std::span<const std::string_view> namesOf(WindowKind) {
  static constexpr std::string_view names[] = {"none", "hann", "hamming", "blackman", "tukey", "periodic"};
  return names;
}

std::span<const std::string_view> namesOf(Trend) {
  static constexpr std::string_view names[] = {"none", "mean", "plane", "quadratic"};
  return names;
}

std::span<const std::string_view> namesOf(NanPolicy) {
  static constexpr std::string_view names[] = {"error", "mean", "zero"};
  return names;
}

int indexOfName(std::string_view name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail<UsageError>("'{}' is not one of {}", name, fmt::join(names, ", "));
  return static_cast<int>(found - names.begin());
}

}  // namespace fscope
