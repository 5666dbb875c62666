#pragma once

#include <compare>
#include <string>

#include "core/data/conventions.h"
#include "core/data/shape.h"

namespace fscope {

enum class FftKind { Complex, RealToComplex, ComplexToReal };
enum class Direction { Forward, Inverse };

/// An unnormalised transform in place of a dense array [batch, lengths..., stride], over `lengths`.
/// Real kinds have stride 1, and each real row is padded to the N/2 + 1 complex values that it becomes.
struct FftLayout {
  Index batch = 1;
  Shape lengths;  ///< One to three, each above 1.
  Index stride = 1;
  FftKind kind = FftKind::Complex;
  Precision precision = Precision::Single;

  auto operator<=>(const FftLayout&) const = default;

  bool isReal() const { return kind != FftKind::Complex; }
  Index complexBytes() const { return sampleBytes(floatingType(precision, true)); }

  /// Complex values along the last of `lengths`.
  Index storedLength() const { return isReal() ? lengths.back() / 2 + 1 : lengths.back(); }

  /// Complex values in one transform.
  Index storedSize() const { return elementCount(lengths) / lengths.back() * storedLength(); }

  Index bytes() const { return batch * storedSize() * stride * complexBytes(); }

  /// "real 512x512, single, 200 frames"
  std::string describe() const;
};

}  // namespace fscope
