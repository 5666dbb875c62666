#pragma once

#include "core/kernels/base/block.h"

namespace fscope {

enum class Arithmetic { Add, Subtract, Multiply, Divide };

/// Value by value. Its sum counts the divisions by zero.
template <class Value>
struct CombineValues {
  using Wide = std::conditional_t<isComplexValue<Value>, Complex<double>, double>;

  Samples first;
  Samples second;
  Arithmetic arithmetic;
  bool conjugates;
  double epsilon;
  Block<Value> target;
  Sums sums;

  Domain domain() const { return {target.grid.extents, 2}; }

  /// Squares of single values stay within double precision.
  template <class Lanes, class Read>
  HOST_DEVICE void combineSingles(const Value* in, const Read& read, Value* out, const Lanes& xs) const {
    using Pair = std::array<Value, 2>;
    const auto load = [=, sign = conjugates ? -1.0F : 1.0F](int x) {
      const Value b = read(x);
      return Pair{valueAs<Value>(in[x]), makeValue<Value>(realPart(b), imagPart(b) * sign)};
    };
    if (arithmetic == Arithmetic::Multiply)
      return xs.map(load, [=](int x, Pair pair) { out[x] = pair[0] * pair[1]; });
    if (arithmetic != Arithmetic::Divide) {
      return xs.map(load, [=, sign = arithmetic == Arithmetic::Add ? 1.0F : -1.0F](int x, Pair pair) {
        out[x] = pair[0] + pair[1] * sign;
      });
    }
    const auto zeros = xs.sum(load, [=, least = epsilon](int x, Pair pair) {
      const double square = widePower(pair[1]) + least;
      out[x] = valueAs<Value>(valueAs<Wide>(pair[0]) * conjugate(valueAs<Wide>(pair[1])) * (1 / square));
      return std::array<double, 1>{square == 0 ? 1.0 : 0.0};
    });
    if (xs.leads() && zeros[0] > 0) xs.add(0, zeros[0]);
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Value* out = target.row(row);
    if constexpr (std::is_same_v<RealOf<Value>, float>) {
      if (first.areSingle() && second.areSingle()) {
        const bool converts = first.type != typeOfValue<Value>;
        if (converts)
          first.visitRow<Value>(row, [&](auto read) { xs.each([=](int x) { out[x] = read(x); }); });
        const Value* in = converts ? out : first.as<Value>() + offsetOf(row, first.strides);
        xs.sync();
        return second.visitRow<Value>(row, [&](auto read) { combineSingles(in, read, out, xs); });
      }
    }
    const Index start = offsetOf(row, first.strides), otherStart = offsetOf(row, second.strides);
    xs.each([&](int x) {
      const auto a = first.atOffset<Wide>(start + x), given = second.atOffset<Wide>(otherStart + x);
      const Wide b = conjugates ? conjugate(given) : given;
      if (arithmetic != Arithmetic::Divide) {
        out[x] = valueAs<Value>(arithmetic == Arithmetic::Add        ? a + b
                                : arithmetic == Arithmetic::Subtract ? a - b
                                                                     : a * b);
        return;
      }
      // By the size twice, since its square may not be a double.
      const double size = std::hypot(std::hypot(realPart(b), imagPart(b)), std::sqrt(epsilon));
      if (size == 0) xs.add(0, 1);
      const Wide turned = a * makeValue<Wide>(realPart(b) / size, -imagPart(b) / size);
      out[x] = makeValue<Value>(realPart(turned) / size, imagPart(turned) / size);
    });
  }
};

FSCOPE_KERNEL_OVER_VALUES(CombineValues);

}  // namespace fscope
