#pragma once

#include "core/kernels/base/field.h"
#include "core/kernels/base/windows.h"

namespace fscope {

/// Brings a saved spectrum into the form that a computed one has, perhaps tapered, and with zeros around it.
template <class Value>
struct LoadSpectrum {
  using Real = RealOf<Value>;

  Samples source;
  Position origin;  ///< Where the source holds bin 0.
  int columns;      ///< Of the source. A half spectrum may have more or fewer than its length needs.
  bool half;
  /// Keep only what a real signal's spectrum can hold, as the real inverse FFT requires.
  bool symmetrises;
  Real scale;
  Norm cosineNorm;
  int cosineBlock;
  Block<Value> target;
  Position phaseOrigin;  ///< The sample from which the source's phase counts.
  Position lengths;      ///< Of the source's transform.
  WindowKind window;

  Domain domain() const { return {target.slots()}; }

  FSCOPE_OUTLINE HOST_DEVICE Value read(Position bin) const {
    double factor = scale;
    double turns = 0;
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) {
      const int length = target.grid.extents[axis], own = lengths[axis];
      if (!target.grid.transforms(axis)) continue;
      factor /= cosineNormFactor(cosineNorm, bin[axis], length, cosineBlock);
      if (phaseOrigin[axis] > 0)
        turns += static_cast<double>(Index{bin[axis]} * phaseOrigin[axis] % length) / length;
      const int frequency = signedBin(bin[axis], length);
      if (window != WindowKind::None) factor *= windowAt(window, 0.5 + static_cast<double>(frequency) / own);
      if (own < length) {
        // A real signal's Nyquist bin is shared between both its signs.
        if (2 * std::abs(frequency) > own || (2 * frequency == own && !symmetrises))
          return makeValue<Value>(0);
        if (2 * std::abs(frequency) == own && symmetrises) factor /= 2;
        bin[axis] = (frequency + own) % own;
      }
      if (axis == lastAxis && bin[axis] >= columns) return makeValue<Value>(0);
      bin[axis] += bin[axis] + origin[axis] < own ? origin[axis] : origin[axis] - own;
    }
    const Value value = source.at<Value>(bin) * static_cast<Real>(factor);
    return turns == 0 ? value : value * valueAs<Value>(unitPhasor(-turns));
  }

  /// A row's values are then the source's, times one factor whose sign may alternate.
  HOST_DEVICE bool isPlain() const {
    const int length = target.length();
    const auto isAsLong = [&](int axis) {
      return !target.grid.transforms(axis) || lengths[axis] == target.grid.extents[axis];
    };
    return window == WindowKind::None && cosineNorm == Norm::Ortho && (half || !symmetrises) &&
           target.storage != Storage::PackedCosine && isAsLong(0) && isAsLong(1) && isAsLong(2) &&
           lengths[3] == length && (phaseOrigin[lastAxis] == 0 || 2 * phaseOrigin[lastAxis] == length);
  }

  template <class Lanes>
  HOST_DEVICE void copyRow(const Position& row, const Lanes& xs) const {
    Position from = row;
    double turns = 0;
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis) {
      if (!target.grid.transforms(axis)) continue;
      from[axis] += row[axis] + origin[axis] < lengths[axis] ? origin[axis] : origin[axis] - lengths[axis];
      if (phaseOrigin[axis] > 0)
        turns += static_cast<double>(Index{row[axis]} * phaseOrigin[axis] % lengths[axis]) / lengths[axis];
    }
    const auto factor = valueAs<Value>(unitPhasor(-turns) * scale);
    const int length = target.length(), zero = origin[lastAxis], oddSign = phaseOrigin[lastAxis] > 0 ? -2 : 0;
    Value* out = target.row(row);
    source.visitRow<Value>(from, [&](auto read) {
      for (int part = 0; part < 2; ++part) {
        const int move = zero - part * length;
        xs.within(part == 0 ? 0 : length - zero, part == 0 ? length - zero : length)
            .map([=](int x) { return read(x + move); },
                 [=](int x, Value value) {
                   out[x] = value * factor * static_cast<Real>(1 + (x & 1) * oddSign);
                 });
      }
    });
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    // The first and the last bin of a half spectrum have mirrors.
    const int begin = half ? 1 : 0;
    const int end = !isPlain() ? begin : lesser(columns, half ? (target.length() + 1) / 2 : target.length());
    if (begin < end) copyRow(row, xs.within(begin, end));
    Value* out = target.row(row);
    const auto load = [&](int x) {
      const Position bin = movedTo(row, lastAxis, target.binAt(x));
      const bool hasMirror = symmetrises && (!half || hermitianWeight(x, target.length()) == 1);
      out[x] = hasMirror ? (read(bin) + conjugate(read(target.grid.mirror(bin)))) * Real(0.5) : read(bin);
    };
    xs.within(0, begin).each(load);
    xs.within(end, xs.end).each(load);
  }
};

FSCOPE_KERNEL_OVER_VALUES(LoadSpectrum);

}  // namespace fscope
