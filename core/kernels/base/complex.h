#pragma once

#include <cmath>
#include <type_traits>

#include "core/kernels/base/grid.h"

namespace fscope {

/// Laid out like std::complex, but usable on the device and free of its checks for NaN.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re;
  Real im;

  friend HOST_DEVICE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend HOST_DEVICE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend HOST_DEVICE Complex operator*(Complex a, Real b) { return {a.re * b, a.im * b}; }
  friend HOST_DEVICE Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

/// Kernels over a `Value` serve real and complex data alike.
template <class Value>
inline constexpr bool isComplexValue = !std::is_arithmetic_v<Value>;

template <class Value>
struct RealTypeOf {
  using Type = Value;
};
template <class Real>
struct RealTypeOf<Complex<Real>> {
  using Type = Real;
};
template <class Value>
using RealOf = typename RealTypeOf<Value>::Type;

template <class Value>
HOST_DEVICE RealOf<Value> realPart(Value value) {
  if constexpr (isComplexValue<Value>)
    return value.re;
  else
    return value;
}

template <class Value>
HOST_DEVICE RealOf<Value> imagPart([[maybe_unused]] Value value) {
  if constexpr (isComplexValue<Value>)
    return value.im;
  else
    return 0;
}

/// A real Value drops the imaginary part.
template <class Value, class Number>
HOST_DEVICE Value makeValue(Number re, [[maybe_unused]] Number im = 0) {
  if constexpr (isComplexValue<Value>)
    return {static_cast<RealOf<Value>>(re), static_cast<RealOf<Value>>(im)};
  else
    return static_cast<Value>(re);
}

template <class To, class From>
HOST_DEVICE To valueAs(From value) {
  return makeValue<To>(realPart(value), imagPart(value));
}

template <class Value>
HOST_DEVICE Value conjugate(Value value) {
  return makeValue<Value>(realPart(value), -imagPart(value));
}

template <class Real>
HOST_DEVICE Complex<Real> timesI(Complex<Real> value) {
  return {-value.im, value.re};
}

template <class Value>
HOST_DEVICE RealOf<Value> power(Value value) {
  if constexpr (isComplexValue<Value>)
    return value.re * value.re + value.im * value.im;
  else
    return value * value;
}

/// Safe from overflow and underflow for any single-precision value.
template <class Value>
HOST_DEVICE double widePower(Value value) {
  return power(valueAs<std::conditional_t<isComplexValue<Value>, Complex<double>, double>>(value));
}

template <class Real>
inline constexpr Real pi = static_cast<Real>(3.14159265358979323846);

/// exp(2 pi i turns)
HOST_DEVICE inline Complex<double> unitPhasor(double turns) {
  return {std::cos(2 * pi<double> * turns), std::sin(2 * pi<double> * turns)};
}

}  // namespace fscope
