#pragma once

#include <vector>

#include "core/kernels/base/complex.h"

// The transform of as many lines at once as a SIMD register has lanes. No value ever changes its lane, so the
// butterflies need no shuffles, and a twiddle is one number for all.
namespace fscope {

/// One complex value of each line.
template <class Vector>
struct LaneValue {
  Vector re, im;

  friend LaneValue operator+(const LaneValue& a, const LaneValue& b) { return {a.re + b.re, a.im + b.im}; }
  friend LaneValue operator-(const LaneValue& a, const LaneValue& b) { return {a.re - b.re, a.im - b.im}; }
  LaneValue timesMinusI() const { return {im, -re}; }

  template <class Real>
  LaneValue times(Complex<Real> factor) const {
    return {re * factor.re - im * factor.im, re * factor.im + im * factor.re};
  }
};

/// The forward transform of one length, in place, by decimation in frequency. Swapping the real and imaginary
/// parts before and after makes it the inverse.
template <class Real>
class LaneLine {
 public:
  explicit LaneLine(int length) : slots_(length) {
    for (int size = length; size > 1;) {
      int radix = size % 8 == 0 && size != 16 ? 8 : size % 4 == 0 ? 4 : 2;
      while (size % radix != 0) ++radix;
      stages_.push_back(stageOf(size, radix));
      size /= radix;
    }
    for (int bin = 0; bin < length; ++bin) {
      int rest = bin;
      for (const Stage& stage : stages_) {
        slots_[bin] += rest % stage.radix * stage.step;
        rest /= stage.radix;
      }
    }
  }

  /// A factor costs in proportion to itself, so above this FFTW's convolutions are the faster.
  static constexpr int largestFactor = 257;

  /// Where each bin lies afterwards.
  const int* slots() const { return slots_.data(); }

  /// Depth first, so that the later stages find their part in the nearest cache.
  template <class Vector>
  void operator()(LaneValue<Vector>* values) const {
    constexpr int cached = (16 << 10) / sizeof(LaneValue<Vector>);
    const auto length = static_cast<int>(slots_.size());
    int part = length;
    for (auto stage = stages_.begin(); part > cached && stage->step > 1; ++stage) part = stage->step;
    for (int start = 0; start < length; start += part) {
      for (const Stage& stage : stages_) {
        const int size = stage.radix * stage.step;
        if (size <= part || start % size == 0) run(stage, values + start, greater(size, part));
      }
    }
  }

 private:
  /// Butterflies over `radix` values that lie `step` apart.
  struct Stage {
    int radix;
    int step;
    std::vector<Complex<Real>> twiddles;  ///< For each butterfly of a block, those of outputs 1 and up.
    /// Of an odd radix: exp(2 pi i j k / radix) for j and k from 1 to half of it, and a spare row.
    std::vector<Complex<Real>> roots;
  };

  static Stage stageOf(int size, int radix) {
    Stage stage{radix, size / radix};
    const auto root = [](int turns, int of) { return valueAs<Complex<Real>>(unitPhasor(1.0 * turns / of)); };
    for (int index = 0; index < stage.step; ++index) {
      for (int output = 1; output < radix; ++output) stage.twiddles.push_back(root(-index * output, size));
    }
    for (int j = 1; radix % 2 == 1 && j <= radix / 2 + 1; ++j) {
      for (int k = 1; k <= radix / 2; ++k) stage.roots.push_back(root(j * k % radix, radix));
    }
    return stage;
  }

  template <class Value>
  static void run(const Stage& stage, Value* values, int count) {
    switch (stage.radix) {
      case 2: return runRadix<2>(stage, values, count);
      case 3: return runRadix<3>(stage, values, count);
      case 4: return runRadix<4>(stage, values, count);
      case 5: return runRadix<5>(stage, values, count);
      case 7: return runRadix<7>(stage, values, count);
      case 8: return runRadix<8>(stage, values, count);
      default: return runRadix<0>(stage, values, count);
    }
  }

  /// A Radix of 0 stands for any odd one.
  template <int Radix, class Value>
  static void runRadix(const Stage& stage, Value* values, int count) {
    const int radix = Radix > 0 ? Radix : stage.radix;
    const Index step = stage.step;
    const Complex<Real>* roots = stage.roots.data();
    const auto butterfly = [=](const Value* in, const auto& put) {
      if constexpr (Radix == 2 || Radix == 4 || Radix == 8)
        evenButterfly<Radix>(in, step, put);
      else
        oddButterfly<Radix>(in, step, radix, roots, put);
    };
    for (Value* block = values; block != values + count; block += radix * step) {
      butterfly(block, [=](int output, const Value& value) { block[output * step] = value; });
      for (Index index = 1; index < step; ++index) {
        butterfly(block + index, [=, twiddles = stage.twiddles.data() + index * (radix - 1)](
                                     int output, const Value& value) {
          block[index + output * step] = output == 0 ? value : value.times(twiddles[output - 1]);
        });
      }
    }
  }

  template <class Value>
  static std::array<Value, 4> ofFour(const Value& a, const Value& b, const Value& c, const Value& d) {
    const Value even = a + c, odd = b + d, across = a - c, turned = (b - d).timesMinusI();
    return {even + odd, across + turned, even - odd, across - turned};
  }

  template <int Radix, class Value, class Put>
  static void evenButterfly(const Value* in, Index step, const Put& put) {
    if constexpr (Radix == 2) {
      const Value a = in[0], b = in[step];
      put(0, a + b);
      put(1, a - b);
    } else if constexpr (Radix == 4) {
      const auto out = ofFour(in[0], in[step], in[2 * step], in[3 * step]);
      FSCOPE_UNROLL
      for (int output = 0; output < 4; ++output) put(output, out[output]);
    } else {
      constexpr auto rootHalf = static_cast<Real>(0.70710678118654752440);
      const auto eighth = [](const Value& v) {
        return Value{(v.re + v.im) * rootHalf, (v.im - v.re) * rootHalf};
      };
      const auto even = ofFour(in[0], in[2 * step], in[4 * step], in[6 * step]);
      auto odd = ofFour(in[step], in[3 * step], in[5 * step], in[7 * step]);
      odd = {odd[0], eighth(odd[1]), odd[2].timesMinusI(), eighth(odd[3]).timesMinusI()};
      FSCOPE_UNROLL
      for (int output = 0; output < 4; ++output) {
        put(output, even[output] + odd[output]);
        put(output + 4, even[output] - odd[output]);
      }
    }
  }

  /// Outputs j and -j share their sums of cosines and of sines. Two such pairs at a time keep the multipliers
  /// busy.
  template <int Radix, class Value, class Put>
  static void oddButterfly(const Value* in, Index step, int radix, const Complex<Real>* roots,
                           const Put& put) {
    constexpr int atOnce = Radix > 0 ? Radix / 2 : 2, most = (Radix > 0 ? Radix : largestFactor) / 2;
    const int half = radix / 2;
    Value sums[most], differences[most];
    const Value first = in[0];
    Value total = first;
    for (int k = 0; k < half; ++k) {
      const Value low = in[(k + 1) * step], high = in[(radix - 1 - k) * step];
      sums[k] = low + high;
      differences[k] = low - high;
      total = total + sums[k];
    }
    put(0, total);
    for (int j = 0; j < half; j += atOnce) {
      Value cosines[atOnce]{}, sines[atOnce]{};
      for (int k = 0; k < half; ++k) {
        FSCOPE_UNROLL
        for (int pair = 0; pair < atOnce; ++pair) {
          const Complex<Real> root = roots[(j + pair) * half + k];
          cosines[pair] = cosines[pair] + Value{sums[k].re * root.re, sums[k].im * root.re};
          sines[pair] = sines[pair] + Value{differences[k].re * root.im, differences[k].im * root.im};
        }
      }
      FSCOPE_UNROLL
      for (int pair = 0; pair < atOnce; ++pair) {
        if (j + pair >= half) break;
        put(1 + j + pair, first + cosines[pair] + sines[pair].timesMinusI());
        put(radix - 1 - j - pair, first + cosines[pair] - sines[pair].timesMinusI());
      }
    }
  }

  std::vector<Stage> stages_;
  std::vector<int> slots_;
};

}  // namespace fscope
