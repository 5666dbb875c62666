#pragma once

#include <cstring>
#include <optional>

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"
#include "core/kernels/base/ring_metric.h"

namespace fscope {

struct PeakCandidate {
  Position bin;
  std::array<double, maxAxes> before, behind;  ///< The magnitudes on either side.
  double magnitude;
  double ring, ray;  ///< The geometric mean magnitudes of the two backgrounds.
};

/// Of any bin, signed or beyond the ends.
HOST_DEVICE inline Position wrappedBin(Position bin, const Grid& grid) {
  for (int axis = 0; axis < maxAxes; ++axis) {
    const int length = grid.extents[axis];
    if (bin[axis] < 0 || bin[axis] >= length) bin[axis] = (bin[axis] % length + length) % length;
  }
  return bin;
}

template <class Real>
FSCOPE_OUTLINE HOST_DEVICE double powerAtBin(const Block<Complex<Real>>& spectrum, Position bin) {
  return widePower(spectrum.atBin(wrappedBin(bin, spectrum.grid)));
}

/// A spectrum with half as many bins along some axes, whose power is the source's under 1/4, 1/2, 1/4.
template <class Real>
struct ShrinkPower {
  Block<Complex<Real>> source;
  Block<Complex<Real>> target;

  Domain domain() const { return {target.slots(), 8}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Position reach{}, middle{};
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) {
      reach[axis] = target.grid.extents[axis] < source.grid.extents[axis] ? 1 : 0;
      middle[axis] = signedBin(row[axis], target.grid.extents[axis]) * (1 + reach[axis]);
    }
    const Position taps{1 + 2 * reach[0], 1 + 2 * reach[1], 1 + 2 * reach[2], 1};
    const int side = reach[lastAxis];
    const auto rowCount = static_cast<int>(Domain{taps}.rows());
    Complex<Real>* out = target.row(row);
    // Three rows of the source go at a time. The two halves of each value carry the sum to the next three.
    for (int tap = 0; tap < rowCount; tap += 3) {
      std::array<Position, 3> from{};
      std::array<double, 3> weights{};
      FSCOPE_UNROLL
      for (int index = 0; index < 3; ++index) {
        Position at = rowAt(lesser(tap + index, rowCount - 1), taps);
        weights[index] = tap + index >= rowCount ? 0 : side == 1 ? 0.25 : 1;
        FSCOPE_UNROLL
        for (int axis = 0; axis < lastAxis; ++axis) {
          weights[index] *= reach[axis] == 0 ? 1 : at[axis] == 1 ? 0.5 : 0.25;
          at[axis] += middle[axis] - reach[axis];
        }
        from[index] = wrappedBin(at, source.grid);
      }
      const auto keep = [=, isFirst = tap == 0, isLast = tap + 3 >= rowCount](int x, double sum) {
        if (!isFirst) sum += sameBits<std::array<double, sizeof(Real) / 4>>(out[x])[0];
        if (isLast)
          out[x] = {static_cast<Real>(std::sqrt(sum)), 0};
        else
          std::memcpy(static_cast<void*>(out + x), &sum, sizeof(sum));
      };
      const int end = side == 1 ? greater(1, lesser(target.length() / 2, (source.pitch - 2) / 2) + 1) : 1;
      const std::array<const Complex<Real>*, 3> rows{source.row(from[0]), source.row(from[1]),
                                                     source.row(from[2])};
      xs.within(1, end).eachApart([=](int x) {
        const auto along = [=](const Complex<Real>* values) {
          return widePower(values[2 * x - 1]) + 2 * widePower(values[2 * x]) + widePower(values[2 * x + 1]);
        };
        keep(x, weights[0] * along(rows[0]) + weights[1] * along(rows[1]) + weights[2] * along(rows[2]));
      });
      const auto anywhere = [&](int x) {
        const int column = (2 * x > target.length() ? x - target.length() : x) * (1 + side);
        double sum = 0;
        FSCOPE_UNROLL
        for (int index = 0; index < 3; ++index) {
          for (int bin = column - side; bin <= column + side && weights[index] > 0; ++bin) {
            sum += weights[index] * (bin == column ? 1 + side : 1) *
                   (bin >= 0 && bin < source.pitch ? widePower(rows[index][bin])
                                                   : powerAtBin(source, movedTo(from[index], lastAxis, bin)));
          }
        }
        keep(x, sum);
      };
      xs.within(0, 1).each(anywhere);
      xs.within(end, xs.end).each(anywhere);
    }
  }
};

/// The power in boxes of one size, each dense.
template <class Real>
struct GatherPatches {
  Block<Complex<Real>> spectrum;
  const Position* corners;
  int count;
  Position box;
  double* out;

  HOST_DEVICE int size() const { return box[0] * box[1] * box[2] * box[3]; }
  Domain domain() const { return {{1, 1, count, size()}, 16}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position patch, Lanes xs) const {
    const Position corner = corners[patch[2]];
    xs.each([&](int x) {
      const Position row = rowAt(x / box[lastAxis], box);
      out[Index{patch[2]} * size() + x] = powerAtBin(
          spectrum,
          {corner[0] + row[0], corner[1] + row[1], corner[2] + row[2], corner[3] + x % box[lastAxis]});
    });
  }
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
  double ridgeRatio;     ///< In its place where the ray stands above the ring, and so is all the background.
  double surroundRatio;  ///< Over the bins all around, unless those stand above the ring too. 0 for none.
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
        const Position bin = wrappedBin(
            {(*corner)[0] + row[0], (*corner)[1] + row[1], (*corner)[2] + row[2], (*corner)[3] + x},
            spectrum.grid);
        const double across = metric.along(lastAxis, bin[lastAxis], spectrum.grid);
        examine(bin,
                ringBackground[RingMetric::ringOf(metric.rowSquare(bin, spectrum.grid) + across * across)]);
      });
    }
    const double rowSquare = metric.rowSquare(row, spectrum.grid);
    const Complex<Real>* values = spectrum.row(row);
    const auto backgroundAt = [=, rings = ringBackground, step = metric.step[lastAxis],
                               length = spectrum.length()](int x) {
      return rings[RingMetric::ringOf(rowSquare + power(lesser(x, length - x) * step))];
    };
    const auto excessAt = [=, floor = floor, ratio = ringRatio](int x) {
      return widePower(values[x]) - power(greater(floor, ratio * backgroundAt(x)));
    };
    // Nearly all stretches hold nothing, which a loop without a branch finds far sooner.
    constexpr int stretch = 512;
    for (int first = xs.begin; first < xs.end; first += stretch) {
      const Lanes part = xs.within(first, first + stretch);
      if (part.largest(0.0, excessAt) == 0) continue;
      part.each([&](int x) {
        if (excessAt(x) > 0) examine(movedTo(row, lastAxis, x), backgroundAt(x));
      });
    }
  }

 private:
  HOST_DEVICE double powerAt(const Position& bin) const { return powerAtBin(spectrum, bin); }

  HOST_DEVICE int directions() const {
    int count = 1;
    for (int axis = spectrum.grid.firstAxis; axis < maxAxes; ++axis) count *= 3;
    return count;
  }

  /// The middle one of the directions stays at the bin.
  HOST_DEVICE Position stepped(Position bin, int direction, int distance) const {
    for (int axis = lastAxis; axis >= spectrum.grid.firstAxis; --axis, direction /= 3)
      bin[axis] += (direction % 3 - 1) * distance;
    return bin;
  }

  /// The geometric mean all around the bin.
  HOST_DEVICE double surroundings(const Position& bin) const {
    double logSum = 0;
    for (int code = 0; code < 4 * directions(); ++code) {
      if (code / 4 != directions() / 2)
        logSum += std::log(powerAt(stepped(bin, code / 4, firstBackgroundBin + code % 4)) + 1e-300);
    }
    return std::exp(logSum / (8 * (directions() - 1)));
  }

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
    for (int direction = 0; direction < directions(); ++direction) {
      // A mirror bin beside its twin equals it but for rounding.
      if (powerAt(stepped(bin, direction, 1)) > own * (1 + 1e-5)) return false;
    }
    return true;
  }

  /// The geometric mean before and behind the bin.
  HOST_DEVICE double rayBackground(const Position& bin) const {
    Position ray{};
    int longest = 1;
    for (int axis = spectrum.grid.firstAxis; axis < maxAxes; ++axis) {
      ray[axis] = signedBin(bin[axis], spectrum.grid.extents[axis]);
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
    if (height <= (corner ? floor : (ray > 2 * background ? ridgeRatio : rayRatio) * ray)) return;
    const double around = corner || surroundRatio == 0 ? 0 : surroundings(bin);
    if (height <= (around > 1.4 * background ? ridgeRatio : surroundRatio) * around) return;
    PeakCandidate peak{bin, {}, {}, height, background, ray};
    for (int axis = spectrum.grid.firstAxis; axis < maxAxes; ++axis) {
      peak.before[axis] = std::sqrt(powerAt(movedTo(bin, axis, bin[axis] - 1)));
      peak.behind[axis] = std::sqrt(powerAt(movedTo(bin, axis, bin[axis] + 1)));
    }
    if (const unsigned index = countUp(count); index < capacity) found[index] = peak;
  }
};

FSCOPE_KERNEL_OVER_REALS(ShrinkPower);
FSCOPE_KERNEL_OVER_REALS(GatherPatches);
FSCOPE_KERNEL_OVER_REALS(FindPeaks);

}  // namespace fscope
