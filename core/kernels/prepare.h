#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/trend_model.h"
#include "core/kernels/base/windows.h"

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
  static constexpr int shortRow = 160;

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

FSCOPE_KERNEL_OVER_VALUES(Prepare);
FSCOPE_KERNEL_OVER_VALUES(MirrorIntoPadding);

}  // namespace fscope
