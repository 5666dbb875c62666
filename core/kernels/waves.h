#pragma once

#include "core/kernels/base/block.h"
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

  HOST_DEVICE Real hann(int axis, int index) const {
    const int length = grid.extents[axis];
    if (!grid.transforms(axis) || length == 1) return 1;
    return Real(0.5) -
           Real(0.5) * std::cos(2 * pi<Real> * (static_cast<Real>(index) / static_cast<Real>(length)));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    constexpr int stretch = WaveTable<Real>::stretch;
    constexpr int step = lesser(stretch, Lanes::template scratchLength<Value>);
    const Index frame = grid.frameOf(row), start = offsetOf(row, source.strides);
    const auto detrend = trend.remover<Value>(row, frame);
    const Real rowWeight = hann(0, row[0]) * hann(1, row[1]) * hann(2, row[2]);
    Value* weighted = xs.template scratch<Value>();
    for (int first = xs.begin; first < xs.end; first += step) {
      const Lanes piece = xs.within(first, first + step);
      piece.each([&](int x) {
        weighted[x - first] = detrend(x, source.atOffset<Value>(start + x * source.strides[lastAxis])) *
                              (rowWeight * hann(lastAxis, x));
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
        piece.each([=, phasors = table.phasors + wave * stretch](int x) {
          out[x] = out[x] + valueAs<Value>(phasors[x - first] * factor);
        });
      }
    }
  }
};

FSCOPE_KERNEL_OVER_VALUES(FitWaves);
FSCOPE_KERNEL_OVER_VALUES(AddWaves);

}  // namespace fscope
