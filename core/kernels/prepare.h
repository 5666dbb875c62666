#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/trend_model.h"

namespace fscope {

/// cuFFT loads the spare values at the end of a real row. It makes no use of them, but they should be
/// defined.
template <class Value, class Lanes>
HOST_DEVICE void clearRowEnd(const Block<Value>& block, Value* row, const Lanes& xs) {
  if (xs.end == block.length())
    xs.over(xs.end, block.pitch).each([=](int x) { row[x] = makeValue<Value>(0); });
}

/// Fills the padding of a signal with its mirror images, so that a filter finds no step at the borders.
template <class Value>
struct MirrorIntoPadding {
  Block<Value> signal;
  Position signalExtents;
  bool wraps;  ///< The padding's far end borders on the signal's start.

  Domain domain() const { return {signal.grid.extents}; }

  HOST_DEVICE int slotOf(int axis, int index) const {
    const bool reorders = signal.storage == Storage::Reordered && signal.grid.transforms(axis);
    return reorders ? reorderedSlot(index, signal.grid.extents[axis]) : index;
  }

  /// The sample that a position repeats.
  HOST_DEVICE int originalOf(int axis, int index) const {
    const int length = signalExtents[axis];
    if (index < length) return index;
    const int beforeStart = signal.grid.extents[axis] - 1 - index;
    const auto folded =
        static_cast<int>((wraps && beforeStart < index - length ? beforeStart : index) % (2 * Index{length}));
    return folded < length ? folded : length - 1 - (folded - length);
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Position from = row, to = row;
    bool isPadding = false;
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis) {
      from[axis] = slotOf(axis, originalOf(axis, row[axis]));
      to[axis] = slotOf(axis, row[axis]);
      isPadding = isPadding || row[axis] >= signalExtents[axis];
    }
    const Value* in = signal.row(from);
    Value* out = signal.row(to);
    xs.within(isPadding ? 0 : signalExtents[lastAxis], signal.length()).each([&](int x) {
      out[slotOf(lastAxis, x)] = in[slotOf(lastAxis, originalOf(lastAxis, x))];
    });
  }
};

/// The one pass from stored samples to what the FFT takes: converts, detrends, windows or takes out the
/// smooth component, pads, and reorders for a DCT.
template <class Value>
struct Prepare {
  using Real = RealOf<Value>;
  static constexpr bool isCommon = std::is_same_v<Value, float>;

  Samples source;
  Position signalExtents;
  TrendModel trend;
  Window<Real> window;
  Block<Value> smooth;  ///< Subtracted if it has data.
  Block<Value> target;

  Domain domain() const { return {target.grid.extents}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const bool reorders = target.storage == Storage::Reordered;
    const int length = target.length();
    Position slot = row;
    bool isPadding = false;
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis) {
      isPadding = isPadding || row[axis] >= signalExtents[axis];
      if (reorders && target.grid.transforms(axis))
        slot[axis] = reorderedSlot(row[axis], target.grid.extents[axis]);
    }
    Value* out = target.row(slot);
    clearRowEnd(target, out, xs);
    const int signalEnd = isPadding ? 0 : signalExtents[lastAxis];
    xs.within(signalEnd, length).each([&](int x) {
      out[reorders ? reorderedSlot(x, length) : x] = makeValue<Value>(0);
    });
    if (isPadding) return;

    const Lanes signal = xs.within(0, signalEnd);
    const auto write = [&](auto load) {
      if (!reorders) return signal.map(load, [=](int x, Value value) { out[x] = value; });
      // In pairs of an even and an odd sample, so that both writes run through memory in order.
      const Lanes pairs = xs.over((signal.begin + 1) / 2, (signal.end + 1) / 2);
      pairs.within(0, signalEnd / 2)
          .map([=](int pair) { return std::array<Value, 2>{load(2 * pair), load(2 * pair + 1)}; },
               [=](int pair, std::array<Value, 2> values) {
                 out[pair] = values[0];
                 out[length - 1 - pair] = values[1];
               });
      pairs.within(signalEnd / 2, length).each([=](int pair) { out[pair] = load(2 * pair); });
    };
    const auto detrend = trend.remover<Value>(row, target.grid.frameOf(row));
    const Real* weights = window.tables[lastAxis];
    const Real rowWeight = window.rowWeight(row);
    source.visitRow<Value>(row, [&](auto read) {
      if (weights != nullptr) {
        write([=](int x) { return detrend(x, read(x)) * (weights[x] * rowWeight); });
      } else if (smooth.data != nullptr) {
        write([=, smoothRow = smooth.row(row)](int x) { return detrend(x, read(x)) - smoothRow[x]; });
      } else {
        write([=](int x) { return detrend(x, read(x)); });
      }
    });
  }
};

/// The first step of Moisan's periodic-plus-smooth split: the jumps across opposite faces.
/// For one axis it gives the smooth component itself, a ramp, which the FFT would find less accurately.
template <class Value>
struct EdgeJumps {
  Samples source;
  TrendModel trend;
  Block<Value> target;

  Domain domain() const { return {target.grid.extents}; }

  FSCOPE_OUTLINE HOST_DEVICE Value detrended(Position position) const {
    return trend.remover<Value>(position, target.grid.frameOf(position))(position[lastAxis],
                                                                         source.at<Value>(position));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Value* out = target.row(row);
    clearRowEnd(target, out, xs);
    if (target.grid.firstAxis == lastAxis) {
      const int length = target.length();
      const Value jump = detrended(movedTo(row, lastAxis, length - 1)) - detrended(row);
      return xs.each(
          [=](int x) { out[x] = jump * static_cast<RealOf<Value>>((x - (length - 1) / 2.0) / length); });
    }
    xs.each([&](int x) {
      const Position position = movedTo(row, lastAxis, x);
      auto sum = makeValue<Value>(0);
      for (int axis = target.grid.firstAxis; axis < maxAxes; ++axis) {
        const int index = along(position, axis);
        const int last = target.grid.extents[axis] - 1;
        if (index != 0 && index != last) continue;
        const Value jump = detrended(movedTo(position, axis, last)) - detrended(movedTo(position, axis, 0));
        sum = index == 0 ? sum + jump : sum - jump;
      }
      out[x] = sum;
    });
  }
};

/// Turns the spectrum of the edge jumps into that of the smooth component, times `scale`.
template <class Real>
struct DivideByLaplacian {
  Block<Complex<Real>> spectrum;
  std::array<const Real*, maxAxes> eigenvalues;  ///< 2 cos(2 pi k / N) - 2 along each transformed axis.
  Real scale;

  Domain domain() const { return {spectrum.slots()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Real rowSum = 0;
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis)
      rowSum += spectrum.grid.transforms(axis) ? eigenvalues[axis][row[axis]] : 0;
    Complex<Real>* values = spectrum.row(row);
    xs.each([&](int x) {
      const Real eigenvalue = rowSum + eigenvalues[lastAxis][x];
      values[x] = values[x] * (eigenvalue < 0 ? scale / eigenvalue : 0);
    });
  }
};

FSCOPE_KERNEL_OVER_VALUES(Prepare);
FSCOPE_KERNEL_OVER_VALUES(MirrorIntoPadding);
FSCOPE_KERNEL_OVER_VALUES(EdgeJumps);
FSCOPE_KERNEL_OVER_REALS(DivideByLaplacian);

}  // namespace fscope
