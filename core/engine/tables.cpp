#include "core/engine/tables.h"

#include <algorithm>

namespace fscope {
namespace {

/// The w[k] of kernels/cosine.h, which makes the transform orthonormal.
Complex<double> cosineTwiddle(Index bin, Index length) {
  const auto n = static_cast<double>(length);
  return unitPhasor(-static_cast<double>(bin) / (4 * n)) * std::sqrt((bin == 0 ? 1 : 2) / n);
}

bool tapers(WindowKind window) { return window != WindowKind::None && window != WindowKind::Periodic; }

double windowAt(WindowKind window, double share) {
  const auto wave = [&](double cycles) { return std::cos(2 * pi<double> * cycles * share); };
  switch (window) {
    case WindowKind::Hann: return 0.5 - 0.5 * wave(1);
    case WindowKind::Hamming: return 0.54 - 0.46 * wave(1);
    case WindowKind::Blackman: return 0.42 - 0.5 * wave(1) + 0.08 * wave(2);
    case WindowKind::Tukey: return share < 0.25 || share > 0.75 ? 0.5 - 0.5 * wave(2) : 1;
    default: return 1;
  }
}

template <class At>
std::vector<double> tabulate(Index count, const At& at) {
  std::vector<double> values(count);
  for (Index index = 0; index < count; ++index) values[index] = at(index);
  return values;
}

}  // namespace

std::vector<double> windowWeights(WindowKind window, Index length) {
  if (length == 1) return {1};
  return tabulate(length, [&](Index index) {
    return windowAt(window, static_cast<double>(index) / static_cast<double>(length));
  });
}

double windowSum(const Transform& transform, int exponent) {
  const WindowKind window = transform.stored ? transform.stored->window : transform.window;
  double product = 1;
  for (const int axis : transform.axes) {
    const Index length = transform.signalShape[axis];
    double sum = tapers(window) ? 0 : static_cast<double>(length);
    if (tapers(window)) {
      for (const double weight : windowWeights(window, length))
        sum += exponent == 1 ? weight : weight * weight;
    }
    product *= sum;
  }
  return product;
}

Tables::Tables(const Transform& transform, std::byte* base)
    : base_(base), precision_(transform.precision), window_(transform.window) {
  const Geometry geometry = Geometry::ofWork(transform);
  const Position signal = geometry.arrange(transform.signalShape, 1);
  trendCount_ = geometry.grid.frames() * TrendModel::numbersPerFrame(transform.trend);
  bytes_ = roundUp(trendCount_ * Index{sizeof(double)}, bufferAlignment);
  for (int axis = geometry.grid.firstAxis; axis < maxAxes; ++axis) {
    const Index length = geometry.grid.extents[axis];
    if (tapers(window_)) add(Kind::Window, axis, signal[axis], signal[axis]);
    if (window_ == WindowKind::Periodic) add(Kind::Eigenvalues, axis, signal[axis], signal[axis]);
    if (transform.block > 0) {
      const Index full = std::min(transform.block, length);
      const Index edge = (length - 1) % full + 1;
      add(Kind::Cosines, axis, full, 4 * full);
      add(Kind::EdgeCosines, axis, edge, 4 * edge);
    } else if (transform.basis == Basis::Cosine) {
      add(Kind::Twiddles, axis, length, 2 * (length / 2 + 1));
    }
  }
}

void Tables::add(Kind kind, int axis, Index length, Index reals) {
  entries_.push_back({kind, axis, length, bytes_});
  bytes_ += roundUp(reals * sampleBytes(floatingType(precision_, false)), bufferAlignment);
}

std::vector<double> Tables::valuesOf(const Entry& entry) const {
  const auto length = static_cast<double>(entry.length);
  switch (entry.kind) {
    case Kind::Window: return windowWeights(window_, entry.length);
    case Kind::Eigenvalues:
      // 2 cos 2a - 2, without its cancellation near zero frequency.
      return tabulate(entry.length, [&](Index bin) {
        return -4 * std::pow(std::sin(pi<double> * static_cast<double>(bin) / length), 2);
      });
    case Kind::Twiddles:
      return tabulate(2 * (entry.length / 2 + 1), [&](Index index) {
        const Complex<double> twiddle = cosineTwiddle(index / 2, entry.length);
        return index % 2 == 0 ? twiddle.re : twiddle.im;
      });
    default:
      return tabulate(4 * entry.length, [&](Index index) {
        return std::sqrt(2 / length) * std::cos(pi<double> * static_cast<double>(index) / (2 * length));
      });
  }
}

std::vector<std::byte> Tables::contents() const {
  std::vector<std::byte> memory(bytes_);
  for (const Entry& entry : entries_) {
    visitPrecision(precision_, [&]<class Real>(Real) {
      std::ranges::transform(valuesOf(entry), reinterpret_cast<Real*>(memory.data() + entry.offset),
                             [](double value) { return static_cast<Real>(value); });
    });
  }
  return memory;
}

}  // namespace fscope
