#include "tests/support/reference.h"

#include <numbers>

namespace fscope::testing {
namespace {

constexpr double tau = 2 * std::numbers::pi;

/// Multiplies every line along each axis by the matrix `weight(output, input, length)`.
Array alongAxes(Array array, const std::vector<int>& axes,
                const std::function<Number(Index, Index, Index)>& weight) {
  array = array.converted(SampleType::Complex128);
  for (const int axis : axes) {
    const Index length = array.shape()[axis];
    const Index stride = denseStrides(array.shape())[axis];
    std::vector<Number> matrix(length * length);
    for (Index entry = 0; entry < length * length; ++entry)
      matrix[entry] = weight(entry / length, entry % length, length);
    Array next(array.shape(), SampleType::Complex128);
    const auto values = std::as_const(array).values<Number>();
    for (Index flat = 0; flat < array.size(); ++flat) {
      const Index output = flat / stride % length;
      Number sum;
      for (Index input = 0; input < length; ++input)
        sum += matrix[output * length + input] * values[flat + (input - output) * stride];
      next.values<Number>()[flat] = sum;
    }
    array = next;
  }
  return array;
}

double cosineWeight(Index bin, Index sample, Index length, Norm norm, Index block) {
  if (block > 0 && bin / block != sample / block) return 0;
  if (block > 0)
    return cosineWeight(bin % block, sample % block, std::min(block, length - bin / block * block), norm, 0);
  const auto n = static_cast<double>(length);
  const double scale = norm == Norm::Ortho      ? std::sqrt((bin == 0 ? 1 : 2) / n)
                       : norm == Norm::Backward ? 2
                                                : 1 / n;
  return scale * std::cos(tau * static_cast<double>(bin * (2 * sample + 1) % (4 * length)) / (4 * n));
}

}  // namespace

void forEachIndex(const Shape& shape, const std::function<void(const Indices&, Index)>& visit) {
  Indices indices(shape.size(), 0);
  for (Index flat = 0; flat < elementCount(shape); ++flat) {
    visit(indices, flat);
    for (auto axis = std::ssize(shape) - 1; axis >= 0 && ++indices[axis] == shape[axis]; --axis)
      indices[axis] = 0;
  }
}

Array tabulated(const Shape& shape, SampleType type, const std::function<Number(const Indices&)>& valueAt) {
  Array array(shape, SampleType::Complex128);
  forEachIndex(shape,
               [&](const Indices& indices, Index flat) { array.values<Number>()[flat] = valueAt(indices); });
  return array.converted(type);
}

Array noise(const Shape& shape, SampleType type, unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<double> uniform(isInteger(type) ? 0 : -1, isInteger(type) ? 100 : 1);
  return tabulated(shape, type,
                   [&](const Indices&) { return Number{uniform(generator), uniform(generator)}; });
}

Number valueAt(const Array& array, const Indices& indices) {
  Index flat = 0;
  for (int axis = 0; axis < array.rank(); ++axis) flat = flat * array.shape()[axis] + indices[axis];
  return array.at(flat);
}

Array naiveDft(const Array& array, const std::vector<int>& axes, int sign) {
  return alongAxes(array, axes, [=](Index bin, Index sample, Index length) {
    return std::polar(1.0,
                      sign * tau * static_cast<double>(bin * sample % length) / static_cast<double>(length));
  });
}

Array naiveDct(const Array& array, const std::vector<int>& axes, Norm norm, Index block) {
  return alongAxes(array, axes, [=](Index bin, Index sample, Index length) {
    return cosineWeight(bin, sample, length, norm, block);
  });
}

Array naiveInverseDct(const Array& array, const std::vector<int>& axes, Index block) {
  return alongAxes(array, axes, [=](Index sample, Index bin, Index length) {
    return cosineWeight(bin, sample, length, Norm::Ortho, block);
  });
}

Array scaled(const Array& array, double factor) {
  return tabulated(array.shape(), SampleType::Complex128,
                   [&](const Indices& at) { return valueAt(array, at) * factor; });
}

Array centred(const Array& array, const std::vector<int>& axes) {
  return tabulated(array.shape(), SampleType::Complex128, [&](Indices at) {
    for (const int axis : axes) at[axis] = (at[axis] + (array.shape()[axis] + 1) / 2) % array.shape()[axis];
    return valueAt(array, at);
  });
}

::testing::AssertionResult isClose(const Array& actual, const Array& expected, double tolerance) {
  if (actual.shape() != expected.shape())
    return ::testing::AssertionFailure()
           << formatShape(actual.shape()) << " is not " << formatShape(expected.shape());
  double difference = 0, norm = 0;
  for (Index flat = 0; flat < actual.size(); ++flat) {
    difference += std::norm(actual.at(flat) - expected.at(flat));
    norm += std::norm(expected.at(flat));
  }
  const double error = std::sqrt(norm > 0 ? difference / norm : difference);
  if (error <= (tolerance > 0 ? tolerance : isDouble(actual.type()) ? 1e-13 : 2e-6))
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "the relative error is " << error;
}

}  // namespace fscope::testing
