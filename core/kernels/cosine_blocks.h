#pragma once

#include "core/kernels/base/block.h"

namespace fscope {

/// Multiplies short blocks along one axis by a matrix, in place. Complex values go as two real ones.
template <class Real, int Side>
struct MultiplyBlocks {
  struct alignas(16) Line {
    Real values[Side];
  };

  Block<Real> data;
  int components;
  int axis;
  int start;  ///< Of the first block.
  int length;
  int blocks;
  /// By input, then output. Past `length` the inputs have no weight, and the outputs repeat the last.
  Line weights[Side];

  Domain domain() const {
    return {movedTo(data.grid.extents, axis, axis == lastAxis ? blocks * components : blocks),
            Index{2} * Side};
  }

  HOST_DEVICE Line product(const Line& in) const {
    Line out{};
    FSCOPE_UNROLL
    for (int from = 0; from < Side; ++from) {
      FSCOPE_UNROLL
      for (int to = 0; to < Side; ++to) out.values[to] += in.values[from] * weights[from].values[to];
    }
    return out;
  }

  /// `firstAt(x)` is where column x has the first value of its block.
  template <class Lanes, class FirstAt>
  HOST_DEVICE void multiply(const Lanes& xs, const FirstAt& firstAt, Index stride) const {
    Index offsets[Side];
    FSCOPE_UNROLL
    for (int index = 0; index < Side; ++index) offsets[index] = lesser(index, length - 1) * stride;
    xs.eachApart([&](int x) {
      Line in;
      FSCOPE_UNROLL
      for (int index = 0; index < Side; ++index) in.values[index] = firstAt(x)[offsets[index]];
      const Line out = product(in);
      FSCOPE_UNROLL
      for (int index = 0; index < Side; ++index) firstAt(x)[offsets[index]] = out.values[index];
    });
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    if (axis != lastAxis) {
      Real* first = data.row(movedTo(row, axis, start + along(row, axis) * length));
      return multiply(xs, [=](int x) { return first + x; }, data.row(movedTo({}, axis, 1)) - data.data);
    }
    Real* first = data.row(row) + Index{start} * components;
    if (length == Side && components == 1 && reinterpret_cast<std::uintptr_t>(first) % alignof(Line) == 0)
      return xs.each([&, lines = reinterpret_cast<Line*>(first)](int x) { lines[x] = product(lines[x]); });
    multiply(
        xs, [&](int x) { return first + (components == 1 ? x * length : x / 2 * 2 * length + x % 2); },
        components);
  }
};

/// Copies blocks of an array to the frames of a transform's buffer, or back.
template <class Value>
struct MoveBlocks {
  static constexpr int shortRow = 160;

  Value* array;
  Position counts;
  Strides hops;     ///< From block to block, along the axes of `counts`.
  Strides strides;  ///< Within a block, along the axes of `frames`.
  Index first;      ///< The number of the first frame's block.
  Block<Value> frames;
  bool gathers;
  RealOf<Value> scale;  ///< On the way back.

  Domain domain() const {
    return {movedTo(frames.grid.extents, lastAxis, gathers ? frames.pitch : frames.length())};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index number = first + frames.grid.frameOf(row);
    const Position block = movedTo(rowAt(number / counts[lastAxis], counts), lastAxis,
                                   static_cast<int>(number % counts[lastAxis]));
    Value* outside = array + offsetOf(block, hops) + offsetOf(row, strides);
    const bool reorders = frames.storage == Storage::Reordered,
               packs = frames.storage == Storage::PackedCosine;
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis) {
      if (reorders && frames.grid.transforms(axis))
        row[axis] = reorderedSlot(row[axis], frames.grid.extents[axis]);
    }
    Value* inside = frames.row(row);
    const int length = frames.length();
    const Index step = strides[lastAxis];
    if (!gathers) {
      return xs.map(
          [=](int x) {
            return inside[reorders ? reorderedSlot(x, length) : packs ? packedSlot(x, length) : x];
          },
          [=, factor = scale](int x, Value value) { outside[x * step] = value * factor; });
    }
    xs.map(
        [&](int slot) {
          const int x = !reorders           ? frames.binAt(slot)
                        : 2 * slot < length ? 2 * slot
                                            : 2 * (length - slot) - 1;
          return x >= 0 && x < length ? outside[x * step] : makeValue<Value>(0);
        },
        [=](int slot, Value value) { inside[slot] = value; });
  }
};

FSCOPE_COMPILE_KERNEL(MultiplyBlocks<float, 8>);
FSCOPE_COMPILE_KERNEL(MultiplyBlocks<double, 8>);
FSCOPE_COMPILE_KERNEL(MultiplyBlocks<float, 16>);
FSCOPE_KERNEL_OVER_VALUES(MoveBlocks);

}  // namespace fscope
