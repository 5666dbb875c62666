#pragma once

#include "core/kernels/base/block.h"

// The orthonormal DCT-II after Makhoul: reorder, FFT of the same length, twiddle. With V the FFT and
// w[k] = c[k] exp(-i pi k / 2N), a real signal has C[k] - i C[N-k] = w[k] V[k].
namespace fscope {

/// Turns an FFT into a DCT, or back, in place: along `pairedAxis` by combining bins k and N - k, and along
/// a halved last axis by packing two real coefficients into each bin. Packing must be the last pass forwards
/// and the first backwards.
template <class Real>
struct CosineTwiddle {
  using Value = Complex<Real>;
  static constexpr int shortRow = 160;
  struct Pair {
    Value low, high;
  };

  Block<Value> spectrum;
  int pairedAxis;  ///< -1 for none.
  bool packs;
  bool inverse;
  std::array<const Value*, maxAxes> twiddles;  ///< Bins 0 to N/2 of each transformed axis.

  Domain domain() const {
    const Position slots = spectrum.slots();
    return {pairedAxis < 0 ? slots : movedTo(slots, pairedAxis, slots[pairedAxis] / 2 + 1), 2};
  }

  /// 1 / conj(w[k])
  HOST_DEVICE static Value inverseTwiddle(Value twiddle, int bin, int length) {
    return twiddle * (static_cast<Real>(length) * (bin == 0 ? 1 : Real(0.5)));
  }

  HOST_DEVICE static Pair combine(Pair bins, Value twiddle) {
    const Value low = twiddle * bins.low;
    const Value high = conjugate(twiddle) * bins.high;
    return {(low + high) * Real(0.5), timesI(low - high) * Real(0.5)};
  }

  HOST_DEVICE static Pair separate(Pair coefficients, Value twiddle, int bin, int length) {
    const Value factor = inverseTwiddle(twiddle, bin, length);
    const Value turned = timesI(coefficients.high) * (bin == 0 ? Real(0) : Real(1));
    return {conjugate(factor) * (coefficients.low - turned), factor * (coefficients.low + turned)};
  }

  HOST_DEVICE static Value pack(Value value, Value twiddle, int bin, int length) {
    const Value product = twiddle * value;
    return {product.re, bin == 0 ? 0 : 2 * bin == length ? product.re : -product.im};
  }

  HOST_DEVICE static Value unpack(Value packed, Value twiddle, int bin, int length) {
    return conjugate(inverseTwiddle(twiddle, bin, length) * packed);
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const int length = spectrum.length();
    const Value* lastTwiddles = twiddles[lastAxis];
    Value* low = spectrum.row(row);
    if (pairedAxis < 0) {
      xs.each([&](int x) {
        low[x] =
            inverse ? unpack(low[x], lastTwiddles[x], x, length) : pack(low[x], lastTwiddles[x], x, length);
      });
    } else if (pairedAxis == lastAxis) {
      xs.each([&](int x) {
        const Pair before{low[x], low[mirrorBin(x, length)]};
        const Pair after =
            inverse ? separate(before, lastTwiddles[x], x, length) : combine(before, lastTwiddles[x]);
        low[mirrorBin(x, length)] = after.high;
        low[x] = after.low;
      });
    } else {
      pairRows(row, xs);
    }
  }

  template <class Lanes>
  HOST_DEVICE void pairRows(const Position& row, const Lanes& xs) const {
    const int length = spectrum.length();
    const int bin = along(row, pairedAxis);
    const int pairedLength = spectrum.grid.extents[pairedAxis];
    const Value twiddle = twiddles[pairedAxis][bin];
    const Value* lastTwiddles = twiddles[lastAxis];
    Value* low = spectrum.row(row);
    Value* high = spectrum.row(movedTo(row, pairedAxis, mirrorBin(bin, pairedLength)));
    const auto apply = [&](auto change) {
      const auto load = [=](int x) {
        return change(Pair{valueAs<Value>(low[x]), valueAs<Value>(high[x])}, x);
      };
      if (low == high) return xs.each([=](int x) { low[x] = load(x).low; });
      xs.map(load, [=](int x, Pair pair) {
        low[x] = valueAs<Value>(pair.low);
        high[x] = valueAs<Value>(pair.high);
      });
    };
    if (!packs && !inverse) return apply([=](Pair pair, int) { return combine(pair, twiddle); });
    if (!packs) return apply([=](Pair pair, int) { return separate(pair, twiddle, bin, pairedLength); });
    if (!inverse) {
      return apply([=](Pair pair, int x) {
        const Pair both = combine(pair, twiddle);
        return Pair{pack(both.low, lastTwiddles[x], x, length), pack(both.high, lastTwiddles[x], x, length)};
      });
    }
    apply([=](Pair pair, int x) {
      return separate(
          {unpack(pair.low, lastTwiddles[x], x, length), unpack(pair.high, lastTwiddles[x], x, length)},
          twiddle, bin, pairedLength);
    });
  }
};

FSCOPE_KERNEL_OVER_REALS(CosineTwiddle);

}  // namespace fscope
