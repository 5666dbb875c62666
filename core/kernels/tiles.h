#pragma once

// The spectra of many small tiles at once. A block holds one tile in each frame.

#include "core/kernels/base/block.h"
#include "core/kernels/base/hann_peak.h"
#include "core/kernels/base/samples.h"

namespace fscope {

/// Copies tiles under Hann, each less its first sample, and adds each up without the window.
template <class Value>
struct GatherTiles {
  Samples source;  ///< Its strides are those within a tile.
  Position counts;
  Strides hops;  ///< From tile to tile, along the axes of `counts`.
  Index first;
  const double* window;
  Block<Value> target;
  Sums sums;

  Domain domain() const { return {target.grid.extents, 2}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    using Real = RealOf<Value>;
    const Index frame = target.grid.frameOf(row);
    // The last batch repeats its last tile.
    const Index tile = lesser(first + frame, Domain{counts}.rows() * counts[lastAxis] - 1);
    const Index start = offsetOf(
        movedTo(rowAt(tile / counts[lastAxis], counts), lastAxis, static_cast<int>(tile % counts[lastAxis])),
        hops);
    const Index rowStart = start + offsetOf(row, source.strides);
    const auto level = source.atOffset<Value>(start);
    const double weight =
        (target.grid.transforms(1) ? window[row[1]] : 1) * (target.grid.transforms(2) ? window[row[2]] : 1);
    Value* out = target.row(row);
    const auto total =
        xs.sum([&](int x) { return source.atOffset<Value>(rowStart + x * source.strides[lastAxis]) - level; },
               [&](int x, Value value) {
                 out[x] = value * static_cast<Real>(weight * window[x]);
                 return std::array<double, 2>{realPart(value), imagPart(value)};
               });
    if (!xs.leads()) return;
    xs.add(2 * frame, total[0]);
    if (isComplexValue<Value>) xs.add(2 * frame + 1, total[1]);
  }
};

/// Such spectra as they would be had each tile's mean been removed.
template <class Real>
struct TileBins {
  Block<Complex<Real>> spectra;
  const Complex<double>* totals;

  HOST_DEVICE Complex<double> at(const Position& bin) const {
    double share = 1;
    FSCOPE_UNROLL
    for (int axis = 1; axis < maxAxes; ++axis) {
      if (spectra.grid.transforms(axis))
        share *= bin[axis] == 0 ? 0.5 : bin[axis] == 1 || bin[axis] == spectra.length() - 1 ? -0.25 : 0;
    }
    const auto value = valueAs<Complex<double>>(spectra.atBin(bin));
    return share == 0 ? value : value - totals[spectra.grid.frameOf(bin)] * share;
  }
};

/// Writes four planes with an entry for each tile: the period, the angle and the amplitude of its strongest
/// component, and that's power over the mean of the other bins. Along one axis the angle is the phase.
template <class Real>
struct StrongestComponent {
  TileBins<Real> bins;
  std::array<double, maxAxes> cyclesPerBin;
  Real* planes;

  HOST_DEVICE int tiles() const { return static_cast<int>(bins.spectra.grid.frames()); }
  Domain domain() const { return {{1, 1, 1, tiles()}, Domain{bins.spectra.slots()}.totalCost() / tiles()}; }

  /// Also the total power.
  HOST_DEVICE Position strongestOf(int tile, double& total) const {
    const Block<Complex<Real>>& spectra = bins.spectra;
    const int length = spectra.length(), frameAxis = spectra.grid.firstAxis - 1;
    Position best = movedTo({0, 0, 0, 1}, frameAxis, tile);
    double most = 0;
    for (int z = 0; z < (frameAxis < 1 ? length : 1); ++z) {
      for (int y = 0; y < (frameAxis < 2 ? length : 1); ++y) {
        const Position row = movedTo({0, z, y, 0}, frameAxis, tile);
        const Complex<Real>* values = spectra.row(row);
        for (int x = z == 0 && y == 0 ? 1 : 0; x < spectra.pitch; ++x) {
          const double own =
              x < 2 || x == length - 1 ? power(bins.at(movedTo(row, lastAxis, x))) : widePower(values[x]);
          total += own * spectra.weightAt(x);
          // Of a bin and its mirror, which are equal but for rounding, the first wins.
          if (own <= most * (1 + 1e-5)) continue;
          most = own;
          best = movedTo(row, lastAxis, x);
        }
      }
    }
    return best;
  }

  FSCOPE_OUTLINE HOST_DEVICE void describe(int tile) const {
    const Grid& grid = bins.spectra.grid;
    const int length = bins.spectra.length();
    const bool isReal = bins.spectra.storage == Storage::Hermitian;
    double total = 0;
    const Position best = strongestOf(tile, total);
    const Complex<double> value = bins.at(best);
    const double height = std::sqrt(power(value));
    double amplitude = height, square = 0, offset = 0, size = 1;
    bool hasMirror = false;
    double lobe = power(value) * (isReal ? 2 : 1);
    Complex<double> direction{0, 0};
    int farthest = 0;
    for (int axis = grid.firstAxis; axis < maxAxes && height > 0; ++axis) {
      const int whole = along(best, axis), bin = signedBin(whole, length);
      offset = hannOffset(std::sqrt(power(bins.at(movedTo(best, axis, (whole + length - 1) % length)))),
                          height, std::sqrt(power(bins.at(movedTo(best, axis, (whole + 1) % length)))));
      const double cycles = ((isReal && 2 * whole == length ? whole : bin) + offset) * cyclesPerBin[axis];
      amplitude /= hannResponse(offset) * length / 2;
      lobe *= 1.5 / power(hannResponse(offset));
      square += cycles * cycles;
      direction = {cycles, -direction.re};
      size *= length;
      hasMirror = hasMirror || (isReal && hermitianWeight(whole, length) == 2);
      farthest = greater(farthest, std::abs(bin));
    }
    const double radians = grid.firstAxis == lastAxis ? std::atan2(value.im, value.re) - pi<double> * offset
                                                      : std::atan2(direction.im, direction.re);
    const double turn = isReal && grid.firstAxis < lastAxis ? 180 : 360, degrees = radians * 180 / pi<double>;
    planes[tile] = static_cast<Real>(square > 0 ? 1 / std::sqrt(square) : 0);
    planes[tiles() + tile] = static_cast<Real>(degrees - turn * std::floor(degrees / turn + 1e-7));
    planes[2 * tiles() + tile] = static_cast<Real>(hasMirror ? 2 * amplitude : amplitude);
    // Any slope peaks beside zero frequency.
    planes[3 * tiles() + tile] =
        static_cast<Real>(farthest < 2 ? 0 : power(value) * size / greater(total - lobe, 1e-6 * total));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position, Lanes xs) const {
    xs.each([&](int tile) { describe(tile); });
  }
};

/// The densities of tiles along one axis, a row for each: one-sided for real data, else centred.
template <class Real>
struct TileDensities {
  TileBins<Real> bins;
  double scale;
  Real* out;

  Domain domain() const { return {bins.spectra.slots(), 2}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Block<Complex<Real>>& spectra = bins.spectra;
    xs.each([&](int x) {
      const int bin = spectra.storage == Storage::Hermitian ? x : binAtCentred(x, spectra.length());
      out[Index{row[2]} * spectra.pitch + x] =
          static_cast<Real>(scale * spectra.weightAt(x) * power(bins.at(movedTo(row, lastAxis, bin))));
    });
  }
};

FSCOPE_KERNEL_OVER_VALUES(GatherTiles);
FSCOPE_KERNEL_OVER_REALS(StrongestComponent);
FSCOPE_KERNEL_OVER_REALS(TileDensities);

}  // namespace fscope
