#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"
#include "core/kernels/base/samples.h"
#include "core/kernels/base/trend_model.h"

// Fitting waves of known frequencies to each frame, and adding them to a signal.
namespace fscope {

struct Wave {
  std::array<double, maxAxes> frequency;  ///< In cycles per sample.
  /// Its amplitude is direct × S + mirror × conj(S), where S is what FitWaves adds up.
  Complex<double> direct, mirror;

  HOST_DEVICE Complex<double> phasorAt(const Position& row, int x) const {
    const double turns =
        frequency[0] * row[0] + frequency[1] * row[1] + frequency[2] * row[2] + frequency[3] * x;
    return unitPhasor(turns - std::floor(turns));
  }

  HOST_DEVICE Complex<double> amplitude(const double* sum) const {
    return direct * Complex<double>{sum[0], sum[1]} + mirror * Complex<double>{sum[0], -sum[1]};
  }
};

template <class Real>
struct WaveTable {
  static constexpr int stretch = 512;

  const Wave* waves;
  const Complex<Real>* phasors;  ///< For each wave, at the first `stretch` columns.
  int count;
};

/// For each frame and wave, the sum of signal × Hann × conj(wave), without the signal's trend.
template <class Value>
struct FitWaves {
  using Real = RealOf<Value>;

  Samples source;
  Grid grid;
  TrendModel trend;
  WaveTable<Real> table;
  Sums sums;

  Domain domain() const { return {grid.extents, 4 + table.count}; }

  HOST_DEVICE static Real hannAt(int index, int length) {
    const Real angle =
        static_cast<Real>(lesser(index, length - index)) * (pi<Real> / static_cast<Real>(length));
    return length == 1 ? 1 : power(sineNearZero(angle));
  }

  HOST_DEVICE Real hann(int axis, int index) const {
    return grid.transforms(axis) ? hannAt(index, grid.extents[axis]) : 1;
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    constexpr int stretch = WaveTable<Real>::stretch;
    constexpr int step = lesser(stretch, Lanes::template scratchLength<Value>);
    const Index frame = grid.frameOf(row);
    const auto detrend = trend.remover<Value>(row, frame);
    const Real rowWeight = hann(0, row[0]) * hann(1, row[1]) * hann(2, row[2]);
    Value* weighted = xs.template scratch<Value>();
    for (int first = xs.begin; first < xs.end; first += step) {
      const Lanes piece = xs.within(first, first + step);
      source.visitRow<Value>(row, [&](auto read) {
        piece.map(read, [=, length = grid.extents[lastAxis]](int x, Value value) {
          weighted[x - first] = detrend(x, value) * (rowWeight * hannAt(x, length));
        });
      });
      xs.sync();
      for (int wave = 0; wave < table.count; ++wave) {
        const auto total = piece.sum(
            [=, phasors = table.phasors + wave * stretch](int x) { return conjugate(phasors[x - first]); },
            [=](int x, Complex<Real> phasor) {
              const Complex<Real> term = phasor * weighted[x - first];
              return std::array<Real, 2>{term.re, term.im};
            });
        if (!xs.leads()) continue;
        const Complex<double> turned =
            Complex<double>{total[0], total[1]} * conjugate(table.waves[wave].phasorAt(row, first));
        xs.add(2 * (frame * table.count + wave), turned.re);
        xs.add(2 * (frame * table.count + wave) + 1, turned.im);
      }
      xs.sync();
    }
  }
};

/// Adds multiples of the fitted waves and of the trend to the part of a signal that is not padding.
template <class Value>
struct AddWaves {
  using Real = RealOf<Value>;

  Grid grid;
  TrendModel trend;
  Real trendShare;
  WaveTable<Real> table;
  const double* fitted;
  Real waveShare;
  Block<Value> target;

  Domain domain() const { return {grid.extents, 1 + table.count}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    constexpr int stretch = WaveTable<Real>::stretch;
    const Index frame = grid.frameOf(row);
    Value* out = target.row(row);
    const auto detrend = trend.remover<Value>(row, frame);
    for (int first = xs.begin; first < xs.end; first += stretch) {
      const Lanes piece = xs.within(first, first + stretch);
      if (trendShare != 0)
        piece.each(
            [=, share = trendShare](int x) { out[x] = out[x] - detrend(x, makeValue<Value>(0)) * share; });
      for (int wave = 0; wave < table.count && waveShare != 0; ++wave) {
        const Wave& own = table.waves[wave];
        const auto factor = valueAs<Complex<Real>>(own.amplitude(fitted + 2 * (frame * table.count + wave)) *
                                                   own.phasorAt(row, first)) *
                            waveShare;
        piece.map([=, phasors = table.phasors + wave * stretch](
                      int x) { return out[x] + valueAs<Value>(phasors[x - first] * factor); },
                  [=](int x, Value value) { out[x] = valueAs<Value>(value); });
      }
    }
  }
};

FSCOPE_KERNEL_OVER_VALUES(FitWaves);
FSCOPE_KERNEL_OVER_VALUES(AddWaves);

}  // namespace fscope
