#include "core/pipeline/tables.h"
#include "core/kernels/base/windows.h"

#include <algorithm>

namespace fscope {
namespace {

/// The w[k] of kernels/cosine.h, which makes the transform orthonormal.
Complex<double> cosineTwiddle(Index bin, Index length) {
  const auto n = static_cast<double>(length);
  return unitPhasor(-static_cast<double>(bin) / (4 * n)) * std::sqrt((bin == 0 ? 1 : 2) / n);
}

bool tapers(WindowKind window) { return window != WindowKind::None && window != WindowKind::Periodic; }

double weightAt(WindowKind window, Index index, Index length) {
  return length == 1 ? 1 : windowAt(window, static_cast<double>(index) / static_cast<double>(length));
}

/// The tables of a long signal take seconds.
template <class Action>
void forEachEntry(Index count, const Progress& progress, const Action& action) {
  for (Index index = 0; index < count; ++index) {
    if (index % 65536 == 0) progress.check();
    action(index);
  }
}

}  // namespace

WindowSums windowSums(const Transform& transform, const Progress& progress) {
  const WindowKind window = transform.stored ? transform.stored->window : transform.window;
  WindowSums product;
  for (const int axis : transform.axes) {
    const Index length = transform.signalShape[axis];
    const double plain = tapers(window) ? 0 : static_cast<double>(length);
    WindowSums sums{plain, plain};
    forEachEntry(tapers(window) ? length : 0, progress, [&](Index index) {
      const double weight = weightAt(window, index, length);
      sums = {sums.weights + weight, sums.squares + weight * weight};
    });
    product = {product.weights * sums.weights, product.squares * sums.squares};
  }
  return product;
}

Tables::Tables(const Transform& transform, std::byte* base)
    : base_(base), precision_(transform.precision), window_(transform.window) {
  const Geometry geometry = Geometry::ofWork(transform);
  const Position signal = geometry.arrange(transform.signalShape, 1);
  for (int axis = geometry.grid.firstAxis; axis < maxAxes; ++axis) {
    const Index length = geometry.grid.extents[axis];
    if (tapers(window_)) add(Kind::Window, axis, signal[axis], signal[axis]);
    if (window_ == WindowKind::Periodic) add(Kind::Steps, axis, signal[axis], 2 * Index{signal[axis]});
    if (transform.basis == Basis::Cosine && transform.block == 0)
      add(Kind::Twiddles, axis, length, 2 * (length / 2 + 1));
  }
}

void Tables::add(Kind kind, int axis, Index length, Index reals) {
  entries_.push_back({kind, axis, length, bytes_, reals});
  bytes_ += roundUp(reals * sampleBytes(floatingType(precision_, false)), bufferAlignment);
}

double Tables::valueOf(const Entry& entry, Index index) const {
  if (entry.kind == Kind::Window) return weightAt(window_, index, entry.length);
  const Index bin = index / 2;
  if (entry.kind == Kind::Twiddles) {
    const Complex<double> twiddle = cosineTwiddle(bin, entry.length);
    return index % 2 == 0 ? twiddle.re : twiddle.im;
  }
  // 1 - exp(2ia), without its cancellation near zero frequency.
  const double angle = pi<double> * static_cast<double>(bin) / static_cast<double>(entry.length);
  return index % 2 == 0 ? 2 * power(std::sin(angle)) : -std::sin(2 * angle);
}

std::vector<std::byte> Tables::contents(const Progress& progress) const {
  std::vector<std::byte> memory(bytes_);
  for (const Entry& entry : entries_) {
    visitPrecision(precision_, [&]<class Real>(Real) {
      auto* table = reinterpret_cast<Real*>(memory.data() + entry.offset);
      forEachEntry(entry.reals, progress,
                   [&](Index index) { table[index] = static_cast<Real>(valueOf(entry, index)); });
    });
  }
  return memory;
}

}  // namespace fscope
