#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/cells.h"
#include "core/kernels/base/masks.h"
#include "core/kernels/base/parts.h"
#include "core/kernels/base/ring_metric.h"

namespace fscope {

/// Orders coefficients by size, alike for a bin and its mirror although rounding makes them differ.
template <class Value>
struct Strengths {
  Block<Value> spectrum;
  double orthonormalScale;

  /// The squared orthonormal magnitude.
  HOST_DEVICE double at(const Position& row, int slot) const {
    double strength = widePower(spectrum.row(row)[slot]);
    if (spectrum.storage == Storage::Hermitian && spectrum.weightAt(slot) == 1) {
      strength = greater(strength, widePower(spectrum.row(spectrum.grid.mirror(row))[slot]));
    }
    return strength * orthonormalScale * orthonormalScale;
  }

  /// An integer that rises with the strength.
  HOST_DEVICE static std::uint64_t keyOf(double strength) {
    return sameBits<std::uint64_t>(strength) >> (63 - keyBits);
  }

  static constexpr int digitBits = 11;
  static constexpr int keyBits = 4 * digitBits;
};

/// One pass of a radix selection: a histogram of the next digit of the keys that start with `prefix`.
template <class Value>
struct CountStrengths {
  Strengths<Value> strengths;
  std::uint64_t prefix;
  int shift;  ///< Of the digit.
  Sums sums;

  Domain domain() const { return {strengths.spectrum.slots()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    constexpr int bits = Strengths<Value>::digitBits;
    xs.each([&](int x) {
      const std::uint64_t leading = Strengths<Value>::keyOf(strengths.at(row, x)) >> shift;
      if (leading >> bits == prefix)
        xs.add(static_cast<Index>(leading & ((1U << bits) - 1)), strengths.spectrum.weightAt(x));
    });
  }
};

/// What each coefficient is multiplied by.
template <class Value>
struct Gains {
  using Real = RealOf<Value>;

  MaskSpace<Real> space;
  Strengths<Value> strengths;
  const Mask<Real>* masks = nullptr;
  int maskCount = 0;
  bool anyAdds = false;
  bool keepsOrigin = false;
  bool selects = false;  ///< Coefficients must be above `level` and have at least `leastKey`.
  double level = -1;     ///< Squared.
  std::uint64_t leastKey = 0;
  const double* ringNoise =
      nullptr;  ///< For each ring its background, `noiseShare` of which is taken off each power.
  double noiseShare = 0;
  RingMetric rings;
  Block<Value> factors;  ///< If it has data, these multiply the gains. It has the spectrum's frames, or one.

  HOST_DEVICE const Value* factorsOf(const Position& row) const {
    const Position& lengths = factors.grid.extents;
    return factors.data == nullptr
               ? nullptr
               : factors.row({row[0] % lengths[0], row[1] % lengths[1], row[2] % lengths[2], 0});
  }

  bool areAlikeInAllFrames() const {
    return !selects && ringNoise == nullptr && (factors.data == nullptr || factors.grid.frames() == 1);
  }

  /// A function from a slot of the row to the share of its power that is no noise.
  HOST_DEVICE auto shareAboveNoise(const Position& row) const {
    return [rowSquare = rings.rowSquare(row, space.grid), step = rings.step[lastAxis],
            length = space.grid.extents[lastAxis], levels = ringNoise, share = noiseShare,
            values = strengths.spectrum.row(row)](int slot) {
      const double square = rowSquare + power(signedBin(slot, length) * step);
      const double noise = share * levels[RingMetric::ringOf(square)], own = widePower(values[slot]);
      const double above = 1 - noise / (own > noise ? own : 1);
      return static_cast<Real>(square == 0 ? 1 : own > noise ? above : 0);
    };
  }

  /// Fills gains[x - xs.begin]. slotAt(x) is the slot that column x stands for.
  template <class Lanes, class SlotAt>
  HOST_DEVICE void fill(const Position& row, const Lanes& xs, const SlotAt& slotAt, Real* gains) const {
    const Bins<Real> rowBins = space.binsAt(row);
    const auto binAt = [&](int x) { return space.binAlong(lastAxis, strengths.spectrum.binAt(slotAt(x))); };
    const int first = xs.begin;
    const Real start = anyAdds ? 0 : 1;
    xs.each([=](int x) { gains[x - first] = start; });
    if (keepsOrigin && dot(rowBins, rowBins) == 0) {
      xs.each([&](int x) { gains[x - first] = binAt(x) == 0 ? 1 : start; });
    }
    for (int index = 0; index < maskCount; ++index) {
      masks[index].visit([&](const auto& shape) {
        shape.visitRow(space, rowBins, [&](const auto& change) {
          xs.each([&](int x) { change(binAt(x), gains[x - first]); });
        });
      });
    }
    if (ringNoise != nullptr)
      xs.each([=, shareAt = shareAboveNoise(row)](int x) { gains[x - first] *= shareAt(slotAt(x)); });
    if (!selects) return;
    // Without a branch, which noise would make unpredictable.
    const auto select = [&](const auto& strengthAt) {
      xs.each([=, least = level, key = leastKey](int x) {
        const double strength = strengthAt(slotAt(x));
        const Real gain = gains[x - first], ifRanked = Strengths<Value>::keyOf(strength) < key ? 0 : gain;
        gains[x - first] = strength <= least ? 0 : ifRanked;
      });
    };
    if (strengths.spectrum.storage == Storage::Hermitian) {
      select([&](int slot) { return strengths.at(row, slot); });
    } else {
      select([values = strengths.spectrum.row(row), scale = strengths.orthonormalScale](int slot) {
        return widePower(values[slot]) * scale * scale;
      });
    }
  }
};

/// Writes the masked spectrum, or what the masks take out, and adds up orthonormal energies.
template <class Value>
struct ApplyMasks {
  using Real = RealOf<Value>;
  static constexpr int shortRow = 320;
  /// `varying` and `kept` leave out zero frequency; `removed` does not.
  enum Energy { Varying, Kept, Removed, EnergyCount };

  Gains<Value> gains;
  bool writesRemoved;
  Block<Value> target;
  double unit;  ///< Energies are in its square, so that they neither overflow nor vanish in single precision.
  Sums sums;
  int frameAxis = greater(0, target.grid.firstAxis - 1);
  /// The frames along that axis for which gains are found once.
  int together = target.grid.firstAxis > 0 && gains.areAlikeInAllFrames()
                     ? lesser(16, target.grid.extents[frameAxis])
                     : 1;
  Index frameStride = target.row(movedTo({}, frameAxis, 1)) - target.data;
  Real scale = static_cast<Real>(gains.strengths.orthonormalScale / unit);

  Domain domain() const {
    const Position slots = target.slots();
    return {movedTo(slots, frameAxis, static_cast<int>(ceilDiv(slots[frameAxis], together))), together};
  }

  /// `load` gives a value first, and `gainOf` takes all that it gave.
  template <class Lanes, class Load, class GainOf, class IsOrigin>
  HOST_DEVICE auto write(const Lanes& xs, Value* out, Load load, GainOf gainOf, IsOrigin isOrigin) const {
    return xs.sum(load, [=, this, removes = writesRemoved, scale = scale](int x, auto loaded) {
      const auto gain = gainOf(x, loaded);
      const auto loss = makeValue<std::remove_const_t<decltype(gain)>>(1) - gain;
      out[x] = loaded[0] * (removes ? loss : gain);
      const Real energy = power(loaded[0] * scale) * static_cast<Real>(target.weightAt(x));
      const Real varying = isOrigin(x) ? 0 : energy;
      return std::array<Real, EnergyCount>{varying, varying * power(gain), energy * power(loss)};
    });
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    using One = std::array<Value, 1>;
    using Two = std::array<Value, 2>;
    int frames = 1;
    if (together > 1) {
      row = movedTo(row, frameAxis, along(row, frameAxis) * together);
      frames = lesser(together, along(target.grid.extents, frameAxis) - along(row, frameAxis));
    }
    const Bins<Real> rowBins = gains.space.binsAt(row);
    const bool holdsOrigin = dot(rowBins, rowBins) == 0;
    const auto isOrigin = [&](int x) {
      return holdsOrigin && gains.space.binAlong(lastAxis, target.binAt(x)) == 0;
    };
    const Value* factors = gains.factorsOf(row);
    Real* shares = xs.template scratch<Real>();
    for (int first = xs.begin; first < xs.end; first += Lanes::template scratchLength<Real>) {
      const Lanes piece = xs.within(first, first + Lanes::template scratchLength<Real>);
      gains.fill(row, piece, [](int x) { return x; }, shares);
      const Value* in = gains.strengths.spectrum.row(row);
      Value* out = target.row(row);
      std::array<Real, EnergyCount> energies{};
      for (int frame = 0; frame < frames; ++frame, in += frameStride, out += frameStride) {
        const auto own =
            holdsOrigin || factors != nullptr
                ? write(
                      piece, out,
                      [=, by = factors != nullptr ? factors : in](int x) {
                        return Two{valueAs<Value>(in[x]), valueAs<Value>(by[x])};
                      },
                      [=](int x, Two loaded) {
                        return (factors != nullptr ? loaded[1] : makeValue<Value>(1)) * shares[x - first];
                      },
                      isOrigin)
                : write(
                      piece, out, [=](int x) { return One{valueAs<Value>(in[x])}; },
                      [=](int x, One) { return shares[x - first]; }, [](int) { return false; });
        FSCOPE_UNROLL
        for (int kind = 0; kind < EnergyCount; ++kind) energies[kind] += own[kind];
      }
      if (!xs.leads()) continue;
      FSCOPE_UNROLL
      for (int kind = 0; kind < EnergyCount; ++kind) xs.add(kind, energies[kind]);
    }
  }
};

/// The gain at the middle bin of each cell of a picture.
template <class Value>
struct MaskPicture {
  using Real = RealOf<Value>;

  Gains<Value> gains;
  Cells cells;
  Position position;  ///< Of the plane, as shown.
  int rowAxis;        ///< -1 for none.
  int columnAxis;
  Complex<Real>* out;

  Domain domain() const { return {cells.extents(), 32}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Block<Value>& spectrum = gains.strengths.spectrum;
    xs.each([&](int x) {
      Position bin = movedTo(movedTo(position, rowAxis, cells.rows.middle(cells.firstRow + row[2])),
                             columnAxis, cells.columns.middle(x));
      FSCOPE_UNROLL
      for (int axis = 0; axis < maxAxes; ++axis) bin[axis] = gains.space.indexShownAt(axis, bin[axis]);
      if (spectrum.storage == Storage::Hermitian && 2 * bin[lastAxis] > spectrum.length())
        bin = spectrum.grid.mirror(bin);
      const int slot = spectrum.storage == Storage::PackedCosine
                           ? packedSlot(bin[lastAxis], spectrum.length())
                           : bin[lastAxis];
      Real gain = 0;
      gains.fill(movedTo(bin, lastAxis, 0), OneColumn{}, [=](int) { return slot; }, &gain);
      if (const Value* factors = gains.factorsOf(bin)) gain *= std::sqrt(power(factors[slot]));
      out[Index{row[2]} * cells.columns.count + x] = {lesser(gain, Real(1e30)), 0};
    });
  }

  struct OneColumn {
    int begin = 0;
    template <class Action>
    HOST_DEVICE void each(const Action& action) const {
      action(0);
    }
  };
};

FSCOPE_KERNEL_OVER_VALUES(CountStrengths);
FSCOPE_KERNEL_OVER_VALUES(ApplyMasks);
FSCOPE_KERNEL_OVER_VALUES(MaskPicture);

}  // namespace fscope
