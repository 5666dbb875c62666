#pragma once

#include <optional>

#include "core/backend/fft_layout.h"
#include "core/kernels/base/block.h"
#include "core/transform/transform.h"

namespace fscope {

/// Calls `visitor(Real{})`.
template <class Visitor>
decltype(auto) visitPrecision(Precision precision, const Visitor& visitor) {
  if (precision == Precision::Single) return visitor(float{});
  return visitor(double{});
}

/// Calls `visitor(Value{})` for a real or a complex value.
template <class Visitor>
void visitValue(Precision precision, bool real, const Visitor& visitor) {
  visitPrecision(precision, [&]<class Real>(Real) { real ? visitor(Real{}) : visitor(Complex<Real>{}); });
}

/// How one buffer holds a transform, first its signal and then, in place, its spectrum. Batched axes come
/// first and transformed ones last, whatever their order in the array.
struct Geometry {
  Geometry(const Transform& transform, const Shape& shape);

  /// What is transformed in one go.
  static Geometry ofWork(const Transform& transform) { return {transform, transform.paddedShape}; }
  /// What remains after averaging.
  static Geometry ofSpectrum(const Transform& transform) { return {transform, transform.spectrumShape()}; }
  /// A single frame.
  static Geometry ofFrame(Transform transform);

  Grid grid;
  Position order{};  ///< The array's axis, counted among four, at each place of the grid.
  Position place{};  ///< The reverse.
  Precision precision;
  Basis basis;
  int block;
  /// False for real data too where there is no axis to halve.
  bool realSignal;

  bool realSpectrum() const { return realSignal && basis == Basis::Cosine; }
  bool isHalved() const { return realSignal && block == 0; }
  Index bytes() const;

  /// Of the FFT without its axes of length 1, so it may have four lengths. Nothing if none is needed.
  std::optional<FftLayout> fft(Direction direction) const;

  /// The product of the transformed lengths.
  double transformSize() const;

  /// What the values must be multiplied by after a transform there and back.
  double inverseScale() const { return block > 0 ? 1 : 1 / transformSize(); }

  /// Entries for the array's axes in the order of the grid.
  template <class T, class From>
  std::array<T, maxAxes> arrange(const std::vector<From>& values, T fill) const {
    const auto all = overFourAxes(values, fill);
    return {all[order[0]], all[order[1]], all[order[2]], all[order[3]]};
  }

  template <class Value>
  Block<Value> signal(void* data) const {
    const bool reorders = basis == Basis::Cosine && block == 0;
    return {static_cast<Value*>(data), grid, pitchOf<Value>(),
            reorders ? Storage::Reordered : Storage::Dense};
  }

  /// With a complex Value and a cosine basis, the bins of the FFT on the way.
  template <class Value>
  Block<Value> spectrum(void* data) const {
    const Storage halved = isComplexValue<Value> ? Storage::Hermitian : Storage::PackedCosine;
    return {static_cast<Value*>(data), grid, pitchOf<Value>(), isHalved() ? halved : Storage::Dense};
  }

 private:
  template <class Value>
  int pitchOf() const {
    const int length = grid.extents[lastAxis];
    return isHalved() ? (length / 2 + 1) * (isComplexValue<Value> ? 1 : 2) : length;
  }
};

}  // namespace fscope
