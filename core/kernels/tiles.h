#pragma once

// The spectra of many small tiles at once. A block holds one tile in each frame.

#include "core/kernels/base/block.h"
#include "core/kernels/base/hann_peak.h"
#include "core/kernels/base/samples.h"

namespace fscope {

/// Copies tiles under Hann, each less its first sample, and adds each up without the window.
template <class Value>
struct GatherTiles {
  static constexpr int shortRow = 160;

  Samples source;  ///< Its strides are those within a tile.
  Position counts;
  Strides hops;  ///< From tile to tile, along the axes of `counts`.
  Index first;
  const RealOf<Value>* window;
  Block<Value> target;
  Sums sums;

  Domain domain() const { return {target.grid.extents}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    using Real = RealOf<Value>;
    const Index frame = target.grid.frameOf(row);
    // The last batch repeats its last tile.
    const Index tile = lesser(first + frame, Domain{counts}.rows() * counts[lastAxis] - 1);
    const Index start = offsetOf(
        movedTo(rowAt(tile / counts[lastAxis], counts), lastAxis, static_cast<int>(tile % counts[lastAxis])),
        hops);
    const Real weight =
        (target.grid.transforms(1) ? window[row[1]] : 1) * (target.grid.transforms(2) ? window[row[2]] : 1);
    Value* out = target.row(row);
    // A tile has no first axis, so one step along that can lead to it.
    Samples own = source;
    own.strides[0] = start;
    const auto level = source.atOffset<Value>(start);
    std::array<double, 2> total{};
    own.visitRow<Value>(movedTo(row, 0, 1), [&](auto read) {
      total = xs.sum([=](int x) { return read(x) - level; },
                     [=, window = window](int x, Value value) {
                       out[x] = value * (weight * window[x]);
                       return std::array<double, 2>{realPart(value), imagPart(value)};
                     });
    });
    if (!xs.leads()) return;
    xs.add(2 * frame, total[0]);
    if (isComplexValue<Value>) xs.add(2 * frame + 1, total[1]);
  }
};

/// Makes such spectra what they would be had each tile's mean been removed.
template <class Real>
struct RemoveTileMeans {
  Block<Complex<Real>> spectra;
  const Complex<double>* totals;

  Domain domain() const { return {{1, 1, 1, static_cast<int>(spectra.grid.frames())}, 64}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position, Lanes xs) const {
    const int frameAxis = spectra.grid.firstAxis - 1, length = spectra.length();
    xs.each([&](int tile) {
      // Hann has three bins along each axis.
      for (int code = 0; code < (frameAxis == 0 ? 27 : frameAxis == 1 ? 9 : 3); ++code) {
        Position bin = movedTo({}, frameAxis, tile);
        double share = 1;
        for (int axis = lastAxis, rest = code; axis > frameAxis; --axis, rest /= 3) {
          bin = movedTo(bin, axis, rest % 3 == 2 ? length - 1 : rest % 3);
          share *= rest % 3 == 0 ? 0.5 : -0.25;
        }
        if (bin[lastAxis] >= spectra.pitch) continue;
        Complex<Real>& value = spectra.row(bin)[bin[lastAxis]];
        value = valueAs<Complex<Real>>(valueAs<Complex<double>>(value) - totals[tile] * share);
      }
    });
  }
};

struct StrongestBin {
  Index slot;    ///< Within its tile.
  double total;  ///< The power of all bins.
};

/// For each tile, leaving zero frequency out.
template <class Real>
struct FindStrongestBins {
  Block<Complex<Real>> spectra;
  StrongestBin* found;

  HOST_DEVICE int size() const {
    return static_cast<int>(Domain{spectra.slots()}.rows() / spectra.grid.frames()) * spectra.pitch;
  }
  Domain domain() const { return {{1, 1, static_cast<int>(spectra.grid.frames()), 1}, size()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position tile, Lanes xs) const {
    const int count = size(), pitch = spectra.pitch;
    const auto powerAt = [values = spectra.data + Index{tile[2]} * count](int slot) {
      return widePower(values[slot]);
    };
    const auto asTerm = [](int, double own) { return std::array<double, 1>{own}; };
    const Lanes slots = xs.over(1, count);
    const double most = slots.largest(0.0, powerAt);
    // Of a bin and its mirror, which are equal but for rounding, the first wins.
    const int first = firstWhere(slots, count, [=](int slot) { return powerAt(slot) * (1 + 1e-5) >= most; });
    double total = slots.sum(powerAt, asTerm)[0];
    if (spectra.storage == Storage::Hermitian) {
      const auto unpaired = [=, last = spectra.weightAt(pitch - 1) == 1 ? 1 : 0](int row) {
        return (row > 0 ? powerAt(row * pitch) : 0) + last * powerAt(row * pitch + pitch - 1);
      };
      total = 2 * total - xs.over(0, count / pitch).sum(unpaired, asTerm)[0];
    }
    if (xs.leads()) found[tile[2]] = {first < count ? first : 1, total};
  }
};

/// Writes four planes with an entry for each tile: the period, the angle and the amplitude of its strongest
/// component, and that's power over the mean of the other bins. Along one axis the angle is the phase.
template <class Real>
struct StrongestComponent {
  Block<Complex<Real>> spectra;
  const StrongestBin* found;
  std::array<double, maxAxes> cyclesPerBin;
  Real* planes;

  HOST_DEVICE int tiles() const { return static_cast<int>(spectra.grid.frames()); }
  Domain domain() const { return {{1, 1, 1, tiles()}, 256}; }

  HOST_DEVICE Complex<double> at(const Position& bin) const {
    return valueAs<Complex<double>>(spectra.atBin(bin));
  }

  FSCOPE_OUTLINE HOST_DEVICE void describe(int tile) const {
    const Grid& grid = spectra.grid;
    const int length = spectra.length();
    const bool isReal = spectra.storage == Storage::Hermitian;
    const auto [slot, total] = found[tile];
    const Position best =
        movedTo(movedTo(rowAt(slot / spectra.pitch, grid.extents), grid.firstAxis - 1, tile), lastAxis,
                static_cast<int>(slot % spectra.pitch));
    const Complex<double> value = at(best);
    const double height = std::sqrt(power(value));
    double amplitude = height, square = 0, offset = 0, size = 1;
    bool hasMirror = false;
    double lobe = power(value) * (isReal ? 2 : 1);
    Complex<double> direction{0, 0};
    int farthest = 0;
    for (int axis = grid.firstAxis; axis < maxAxes && height > 0; ++axis) {
      const int whole = along(best, axis), bin = signedBin(whole, length);
      offset = hannOffset(std::sqrt(power(at(movedTo(best, axis, (whole + length - 1) % length)))), height,
                          std::sqrt(power(at(movedTo(best, axis, (whole + 1) % length)))));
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
  static constexpr int shortRow = 160;

  Block<Complex<Real>> spectra;
  double scale;
  Real* out;

  Domain domain() const { return {spectra.slots()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Complex<Real>* values = spectra.row(row);
    const int length = spectra.length();
    const auto store = [own = out + Index{row[2]} * spectra.pitch, scale = scale](int x, double power) {
      own[x] = static_cast<Real>(scale * power);
    };
    if (spectra.storage == Storage::Hermitian)
      return xs.map([=](int x) { return hermitianWeight(x, length) * widePower(values[x]); }, store);
    xs.map([=](int x) { return widePower(values[binAtCentred(x, length)]); }, store);
  }
};

FSCOPE_KERNEL_OVER_VALUES(GatherTiles);
FSCOPE_KERNEL_OVER_REALS(RemoveTileMeans);
FSCOPE_KERNEL_OVER_REALS(FindStrongestBins);
FSCOPE_KERNEL_OVER_REALS(StrongestComponent);
FSCOPE_KERNEL_OVER_REALS(TileDensities);

}  // namespace fscope
