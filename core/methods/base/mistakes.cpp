#include "core/methods/base/mistakes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fscope {
namespace {

using Sign = Misreading::Sign;

/// The places of the largest magnitudes, from the largest.
std::vector<Index> largestOf(const Array& array, std::size_t count, const Progress& progress) {
  std::vector<std::pair<double, Index>> top(count, {-1, 0});
  for (Index index = 0; index < array.size(); ++index) {
    if (index % (1 << 20) == 0) progress.check();
    const std::complex<double> value = array.at(index);
    if (std::abs(value.real()) + std::abs(value.imag()) <= top.back().first ||
        std::abs(value) <= top.back().first)
      continue;
    top.back() = {std::abs(value), index};
    std::ranges::stable_sort(top, std::greater(), &std::pair<double, Index>::first);
  }
  std::vector<Index> places(count);
  std::ranges::transform(top, places.begin(), &std::pair<double, Index>::second);
  return places;
}

/// Sums over some elements, from which the best real factor and its residue follow.
struct ScaleFit {
  double own = 0, mixed = 0, given = 0;

  void add(std::complex<double> expected, std::complex<double> found) {
    own += std::norm(expected);
    mixed += (std::conj(expected) * found).real();
    given += std::norm(found);
  }

  double scale() const { return own > 0 ? mixed / own : 0; }
};

class MistakeSearch {
 public:
  MistakeSearch(const Array& expected, const std::vector<int>& axes, const Array& given, double limit,
                const Progress& progress)
      : expected_(expected),
        axes_(axes),
        given_(given),
        limit_(limit),
        progress_(progress),
        peaks_(largestOf(expected, 4, progress)),
        givenPeak_(largestOf(given, 1, progress).front()),
        ownUnit_(std::abs(expected.at(peaks_.front()))),
        givenUnit_(std::abs(given.at(givenPeak_))) {}

  std::vector<Misreading> all() {
    if (ownUnit_ == 0 || givenUnit_ == 0) return {};
    std::vector<std::optional<int>> halvings{std::nullopt};
    if (!axes_.empty()) halvings.emplace_back(axes_.back());
    if (axes_.size() > 1) halvings.emplace_back(axes_.front());
    const std::vector<Sign> signs = !isComplex(expected_.type()) ? std::vector{Sign::Same}
                                    : axes_.empty()              ? std::vector{Sign::Same, Sign::Conjugate}
                                                    : std::vector{Sign::Same, Sign::Conjugate, Sign::Inverse};
    for (const auto& halved : halvings) {
      for (const bool transposes : expected_.rank() > 1 ? std::vector{false, true} : std::vector{false}) {
        for (const Sign sign : signs) {
          Misreading misreading{.sign = sign, .halvedAxis = halved, .transposes = transposes};
          if (elementCount(misreading.shapeOf(expected_.shape())) != given_.size()) continue;
          for (const Shape& shift : shiftsFor(misreading)) {
            misreading.shift = shift;
            consider(misreading);
          }
        }
      }
    }
    return found_;
  }

 private:
  /// None; to the centre and back; and those that bring the largest values together.
  std::vector<Shape> shiftsFor(const Misreading& misreading) const {
    const Shape& shape = expected_.shape();
    const auto isTransformed = [&](int axis) { return axes_.empty() || std::ranges::count(axes_, axis) > 0; };
    std::vector<Shape> shifts{{}};
    const auto add = [&](const std::function<Index(int)>& along) {
      Shape shift(shape.size());
      for (int axis = 0; axis < expected_.rank(); ++axis)
        shift[axis] =
            axis == misreading.halvedAxis ? 0 : (along(axis) % shape[axis] + shape[axis]) % shape[axis];
      if (std::ranges::max(shift) > 0 && std::ranges::count(shifts, shift) == 0) shifts.push_back(shift);
    };
    for (const Index sign : {1, -1})
      add([&](int axis) { return isTransformed(axis) ? sign * (shape[axis] / 2) : 0; });
    const Shape seen = misreading.shapeOf(shape);
    for (const Index peak : peaks_) {
      add([&](int axis) {
        const int own = misreading.transposes ? expected_.rank() - 1 - axis : axis;
        const Index from = peak / denseStrides(shape)[axis] % shape[axis];
        return givenPeak_ / denseStrides(seen)[own] % seen[own] -
               (misreading.sign == Sign::Inverse && isTransformed(axis) ? -from : from);
      });
    }
    return shifts;
  }

  /// The relative error over the largest element and every `step`th, each of which stands for so many.
  double errorOver(const MisreadArray& read, Index step, std::optional<double>& scale) const {
    const auto visit = [&](const auto& use) {
      if (step > 1) use(givenPeak_, 1.0);
      for (Index index = step / 2; index < given_.size(); index += step) {
        if (index % (1 << 20) == 0) progress_.check();
        if (step == 1 || index != givenPeak_) use(index, std::sqrt(step));
      }
    };
    ScaleFit fit;
    visit([&](Index index, double weight) {
      fit.add(read[index] * (weight / ownUnit_), given_.at(index) * (weight / givenUnit_));
    });
    if (!scale) scale = fit.scale() * givenUnit_ / ownUnit_;
    double residue = 0;
    visit([&](Index index, double weight) {
      residue += std::norm((read[index] * *scale - given_.at(index)) * (weight / givenUnit_));
    });
    return std::sqrt(residue / fit.given);
  }

  void consider(Misreading misreading) {
    constexpr Index sampled = 2000;
    const MisreadArray read(expected_, axes_, misreading);
    Index step = given_.size() / sampled + 1;
    while (std::gcd(step, given_.size()) != 1) ++step;
    std::optional<double> scale;
    if (!(errorOver(read, step, scale) < 30 * limit_)) return;
    scale.reset();
    misreading.error = errorOver(read, 1, scale);
    if (!(misreading.error <= limit_)) return;
    misreading.scale = *scale;
    misreading.isScaled = true;
    found_.push_back(misreading);
    // The residue is at right angles to the fit, so the error without the factor follows from the two.
    misreading.error = std::hypot(misreading.error, 1 - 1 / *scale);
    misreading.scale = 1;
    misreading.isScaled = false;
    if (misreading.error <= limit_) found_.push_back(misreading);
  }

  const Array& expected_;
  const std::vector<int>& axes_;
  const Array& given_;
  double limit_;
  const Progress& progress_;
  std::vector<Index> peaks_;
  Index givenPeak_;
  double ownUnit_, givenUnit_;  ///< Values are divided by these, so that their squares stay in range.
  std::vector<Misreading> found_;
};

}  // namespace

int Misreading::changes() const {
  return static_cast<int>(std::ranges::count(
      std::array{sign != Sign::Same, halvedAxis.has_value(), !shift.empty(), transposes, isScaled}, true));
}

Shape Misreading::shapeOf(Shape shape) const {
  if (halvedAxis) shape[*halvedAxis] = shape[*halvedAxis] / 2 + 1;
  if (transposes) std::ranges::reverse(shape);
  return shape;
}

MisreadArray::MisreadArray(const Array& array, const std::vector<int>& axes, const Misreading& misreading)
    : array_(array),
      axes_(axes),
      misreading_(misreading),
      shape_(Misreading{.halvedAxis = misreading.halvedAxis}.shapeOf(array.shape())),
      strides_(denseStrides(array.shape())) {}

std::complex<double> MisreadArray::operator[](Index index) const {
  Index offset = 0;
  for (int step = 0; step < array_.rank(); ++step) {
    const int axis = misreading_.transposes ? step : array_.rank() - 1 - step;
    const Index length = array_.shape()[axis];
    Index place = index % shape_[axis] - (misreading_.shift.empty() ? 0 : misreading_.shift[axis]);
    index /= shape_[axis];
    if (misreading_.sign == Sign::Inverse && std::ranges::count(axes_, axis) > 0) place = -place;
    offset += (place < 0 ? place + length : place) * strides_[axis];
  }
  const std::complex<double> value = array_.at(offset) * misreading_.scale;
  return misreading_.sign == Sign::Conjugate ? std::conj(value) : value;
}

std::vector<Misreading> misreadingsOf(const Array& expected, const std::vector<int>& axes, const Array& given,
                                      double limit, const Progress& progress) {
  return MistakeSearch(expected, axes, given, limit, progress).all();
}

}  // namespace fscope
