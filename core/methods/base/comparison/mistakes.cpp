#include "core/methods/base/comparison/mistakes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fscope {
namespace {

using Sign = Misreading::Sign;

/// The places of the largest magnitudes, from the largest.
std::vector<Index> largestOf(const Array& array, std::size_t count, const Progress& progress) {
  using Top = std::vector<std::pair<double, Index>>;
  const auto enter = [](Top& top, std::pair<double, Index> entry) {
    if (entry.first <= top.back().first) return;
    top.back() = entry;
    std::ranges::stable_sort(top, std::greater(), &std::pair<double, Index>::first);
  };
  const auto topOf = [&, values = AnyValues(array),
                      scale = 1 / std::max(array.bounds().magnitude(), 1e-300)](Range run) {
    Top own(count, {-1, 0});
    for (Index index = run.begin; index < run.end; ++index)
      enter(own, {std::norm(values[index] * scale), index});
    return own;
  };
  Top top(count, {-1, 0});
  for (const Top& own : inRuns(array.size(), progress, topOf)) {
    for (const auto& entry : own) enter(top, entry);
  }
  std::vector<Index> places(count);
  std::ranges::transform(top, places.begin(), &std::pair<double, Index>::second);
  return places;
}

/// Sums over some elements, from which the best real factor and its residue follow. They are taken about a
/// guess at that factor, so that a small residue is not lost in rounding.
struct ScaleFit {
  double guess = 0;
  double own = 0, given = 0, mixed = 0, residue = 0;

  void add(std::complex<double> expected, std::complex<double> found, double weight = 1) {
    const std::complex<double> left = found - guess * expected;
    own += weight * std::norm(expected);
    given += weight * std::norm(found);
    mixed += weight * (expected.real() * left.real() + expected.imag() * left.imag());
    residue += weight * std::norm(left);
  }

  ScaleFit operator+(const ScaleFit& other) const {
    return {guess, own + other.own, given + other.given, mixed + other.mixed, residue + other.residue};
  }

  double scale() const { return own > 0 ? guess + mixed / own : 0; }
  double error() const { return std::sqrt(std::max(0.0, residue - (scale() - guess) * mixed) / given); }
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

  /// Over the largest element and some thousands, each of which stands for those up to the next.
  ScaleFit fitOfSome(const MisreadArray& misread) const {
    constexpr Index sampled = 2000;
    Index step = given_.size() / sampled + 1;
    while (std::gcd(step, given_.size()) != 1) ++step;
    ScaleFit fit;
    const auto add = [&](Index index, Index weight) {
      fit.add(misread.read({index, index + 1}).front() / ownUnit_, given_.at(index) / givenUnit_,
              static_cast<double>(weight));
    };
    add(givenPeak_, 1);
    for (Index index = step / 2; index < given_.size(); index += step)
      add(index, index == givenPeak_ ? 0 : step);
    return fit;
  }

  ScaleFit fitOfAll(const MisreadArray& misread, double guess) const {
    const auto fits = inRuns(given_.size(), progress_, [&, given = AnyValues(given_)](Range run) {
      ScaleFit fit{guess};
      for (Index index = run.begin; const std::complex<double>& value : misread.read(run))
        fit.add(value / ownUnit_, given[index++] / givenUnit_);
      return fit;
    });
    return std::accumulate(fits.begin(), fits.end(), ScaleFit{guess});
  }

  void consider(Misreading misreading) {
    progress_.check();
    const MisreadArray misread(expected_, axes_, misreading);
    const ScaleFit some = fitOfSome(misread);
    // About no guess, an error below the root of rounding cannot be told.
    if (!(some.error() < std::max(30 * limit_, 1e-6))) return;
    const ScaleFit fit = fitOfAll(misread, some.scale());
    misreading.error = fit.error();
    if (!(misreading.error <= limit_)) return;
    misreading.scale = fit.scale() * givenUnit_ / ownUnit_;
    misreading.isScaled = true;
    found_.push_back(misreading);
    // The residue is at right angles to the fit, so the error without the factor follows from the two.
    misreading.error = std::hypot(misreading.error, 1 - 1 / misreading.scale);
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
    : values_(array),
      lengths_(array.shape()),
      mirrors_(array.rank(), 1),
      misreading_(misreading),
      shape_(Misreading{.halvedAxis = misreading.halvedAxis}.shapeOf(array.shape())),
      strides_(denseStrides(array.shape())) {
  misreading_.shift.resize(array.rank());
  for (const int axis : axes) mirrors_[axis] = misreading.sign == Sign::Inverse ? -1 : 1;
}

std::vector<std::complex<double>> MisreadArray::read(Range elements) const {
  const int rank = static_cast<int>(shape_.size()), fastest = misreading_.transposes ? 0 : rank - 1;
  const auto offsetAt = [this](int axis, Index place) {
    place = mirrors_[axis] * (place - misreading_.shift[axis]);
    return (place < 0 ? place + lengths_[axis] : place) * strides_[axis];
  };
  std::vector<std::complex<double>> values(elements.length());
  for (auto out = values.begin(); out != values.end();) {
    Index line = elements.begin + (out - values.begin()), start = 0;
    Index place = line % shape_[fastest];
    for (int step = 1; step < rank; ++step) {
      const int axis = misreading_.transposes ? step : rank - 1 - step;
      line /= shape_[misreading_.transposes ? axis - 1 : axis + 1];
      start += offsetAt(axis, line % shape_[axis]);
    }
    for (; place < shape_[fastest] && out != values.end(); ++place) {
      const std::complex<double> value = values_[start + offsetAt(fastest, place)] * misreading_.scale;
      *out++ = misreading_.sign == Sign::Conjugate ? std::conj(value) : value;
    }
  }
  return values;
}

std::vector<Misreading> misreadingsOf(const Array& expected, const std::vector<int>& axes, const Array& given,
                                      double limit, const Progress& progress) {
  return MistakeSearch(expected, axes, given, limit, progress).all();
}

}  // namespace fscope
