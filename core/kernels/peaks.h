#pragma once

#include <optional>
#include "core/kernels/base/block.h"
#include "core/kernels/base/ring_metric.h"

namespace fscope {

struct PeakCandidate {
  Position bin;
  std::array<double, maxAxes> offset;  ///< Of the true peak from the bin.
  double magnitude;
  double contrast;
};

/// Returns the counter's old value.
HOST_DEVICE inline unsigned countUp(unsigned* counter) {
#ifdef __CUDA_ARCH__
  return atomicAdd(counter, 1U);
#else
  return __atomic_fetch_add(counter, 1U, __ATOMIC_RELAXED);
#endif
}

/// Lists, in no order, the local maxima of a Hann-windowed spectrum that stand above two backgrounds: that
/// of their ring, and that of the bins before and behind them on their ray. The second rules out the bright
/// centre and the ridges that straight edges make.
template <class Real>
struct FindPeaks {
  Block<Complex<Real>> spectrum;
  RingMetric metric;
  const double* ringBackground;  ///< Geometric mean magnitudes.
  double ringRatio;
  double rayRatio;
  int rayReach;
  double floor;  ///< No smaller magnitude counts.
  PeakCandidate* found;
  unsigned capacity;
  unsigned* count;  ///< May end above the capacity.
  /// With a box, only its bins are examined, and against no background. It may wrap around.
  std::optional<Position> corner;
  Position box;

  /// Hann's main lobe ends two bins from a peak.
  static constexpr int firstBackgroundBin = 3;

  Domain domain() const { return corner ? Domain{box, 64} : Domain{spectrum.slots(), 4}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    if (corner) {
      return xs.each([&](int x) {
        const Position bin =
            wrapped({(*corner)[0] + row[0], (*corner)[1] + row[1], (*corner)[2] + row[2], (*corner)[3] + x});
        const double across = metric.along(lastAxis, bin[lastAxis], spectrum.grid);
        examine(bin,
                ringBackground[RingMetric::ringOf(metric.rowSquare(bin, spectrum.grid) + across * across)]);
      });
    }
    const double rowSquare = metric.rowSquare(row, spectrum.grid);
    const Complex<Real>* values = spectrum.row(row);
    xs.each([&](int x) {
      const double across = metric.along(lastAxis, x, spectrum.grid);

      const double background = ringBackground[RingMetric::ringOf(rowSquare + across * across)];
      const double least = greater(floor, ringRatio * background);
      if (widePower(values[x]) > least * least) examine(movedTo(row, lastAxis, x), background);
    });
  }

 private:
  HOST_DEVICE Position wrapped(Position bin) const {
    for (int axis = 0; axis < maxAxes; ++axis) {
      const int length = spectrum.grid.extents[axis];
      if (bin[axis] < 0 || bin[axis] >= length) bin[axis] = (bin[axis] % length + length) % length;
    }
    return bin;
  }

  HOST_DEVICE double powerAt(const Position& bin) const { return widePower(spectrum.atBin(wrapped(bin))); }

  /// With the mean removed, any slope of the lighting leaves a maximum beside zero frequency.
  HOST_DEVICE bool isInCentralLobe(const Position& bin) const {
    for (int axis = spectrum.grid.firstAxis; axis < maxAxes; ++axis) {
      if (std::abs(signedBin(bin[axis], spectrum.grid.extents[axis])) >= firstBackgroundBin) return false;
    }
    return true;
  }

  /// Equal neighbours both pass; the caller merges them.
  HOST_DEVICE bool isLocalMaximum(const Position& bin) const {
    const double own = powerAt(bin);
    int neighbours = 1;
    for (int axis = spectrum.grid.firstAxis; axis < maxAxes; ++axis) neighbours *= 3;
    for (int code = 0; code < neighbours; ++code) {
      Position other = bin;
      for (int axis = lastAxis, rest = code; axis >= spectrum.grid.firstAxis; --axis, rest /= 3)
        other[axis] += rest % 3 - 1;
      // A mirror bin beside its twin equals it but for rounding.
      if (powerAt(other) > own * (1 + 1e-5)) return false;
    }
    return true;
  }

  /// The geometric mean before and behind the bin.
  HOST_DEVICE double rayBackground(const Position& bin) const {
    Position ray{};
    int longest = 1;
    for (int axis = spectrum.grid.firstAxis; axis < maxAxes; ++axis) {
      ray[axis] = signedBin(bin[axis], spectrum.grid.extents[axis]);
      // Written as the greater of k and -k, this comes out wrong on Hopper with CUDA 13.0.
      longest = greater(longest, std::abs(ray[axis]));
    }
    double logSum = 0;
    int terms = 0;
    for (int step = -rayReach; step <= rayReach; ++step) {
      // Zero frequency holds only what rounding left of the mean.
      if ((step > -firstBackgroundBin && step < firstBackgroundBin) || step == -longest) continue;
      ++terms;
      Position other = bin;
      for (int axis = 0; axis < maxAxes; ++axis)
        other[axis] += static_cast<int>(std::rint(static_cast<double>(step) * ray[axis] / longest));
      logSum += std::log(powerAt(other) + 1e-300) / 2;
    }
    return std::exp(logSum / terms);
  }

  FSCOPE_OUTLINE HOST_DEVICE void examine(Position bin, double background) const {
    if (isInCentralLobe(bin) || !isLocalMaximum(bin)) return;
    const double height = std::sqrt(powerAt(bin));
    const double ray = rayBackground(bin);
    if (height <= (corner ? floor : rayRatio * ray)) return;
    PeakCandidate peak{bin, {}, height, height / greater(greater(background, ray), height * 1e-16)};
    for (int axis = spectrum.grid.firstAxis; axis < maxAxes; ++axis) {
      const double before = std::sqrt(powerAt(movedTo(bin, axis, bin[axis] - 1)));
      const double behind = std::sqrt(powerAt(movedTo(bin, axis, bin[axis] + 1)));
      peak.offset[axis] = 2 * (behind - before) / (before + 2 * height + behind);
    }
    if (const unsigned index = countUp(count); index < capacity) found[index] = peak;
  }
};

FSCOPE_KERNEL_OVER_REALS(FindPeaks);

}  // namespace fscope
