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

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Value* out = target.row(row);
    xs.each([&](int x) {
      const Position bin = movedTo(row, lastAxis, target.binAt(x));
      const bool hasMirror = symmetrises && (!half || hermitianWeight(x, target.length()) == 1);
      out[x] = hasMirror ? (read(bin) + conjugate(read(target.grid.mirror(bin)))) * Real(0.5) : read(bin);
    });
  }
};

FSCOPE_KERNEL_OVER_VALUES(LoadSpectrum);

}  // namespace fscope
