#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "core/data/array.h"

// Slow, plain forms of the mathematics, in double precision, that share no code with the product.
namespace fscope::testing {

using Number = std::complex<double>;
using Indices = std::vector<Index>;

/// Calls `visit(indices, flatIndex)` in C order.
void forEachIndex(const Shape& shape, const std::function<void(const Indices&, Index)>& visit);

Array tabulated(const Shape& shape, SampleType type, const std::function<Number(const Indices&)>& valueAt);

/// Uniform from -1 to 1; integers from 0 to 100.
Array noise(const Shape& shape, SampleType type, unsigned seed = 1);

Number valueAt(const Array& array, const Indices& indices);

/// Unnormalised, with exponent sign -1 or +1.
Array naiveDft(const Array& array, const std::vector<int>& axes, int sign = -1);

/// Type II, scaled as scipy.fft.dctn does, in blocks unless `block` is 0.
Array naiveDct(const Array& array, const std::vector<int>& axes, Norm norm = Norm::Ortho, Index block = 0);

/// The inverse of the orthonormal naiveDct.
Array naiveInverseDct(const Array& array, const std::vector<int>& axes, Index block = 0);

Array scaled(const Array& array, double factor);

/// numpy.fft.fftshift
Array centred(const Array& array, const std::vector<int>& axes);

/// Same shape, and a relative L2 error within the tolerance: by default 2e-6 if `actual` is single, else
/// 1e-13.
::testing::AssertionResult isClose(const Array& actual, const Array& expected, double tolerance = 0);

}  // namespace fscope::testing
