#pragma once

#include "core/kernels/base/field.h"
#include "core/kernels/base/parts.h"

namespace fscope {

/// What turns an orthonormal cosine coefficient into one under another norm. A mean of logarithms must be
/// taken after that, while for the other parts Field can apply it later.
struct CosineNorm {
  Norm norm = Norm::Ortho;
  int block = 0;

  template <class Value>
  FSCOPE_OUTLINE HOST_DEVICE double at(const Block<Value>& spectrum, Position row, int slot) const {
    const Position bin = movedTo(row, lastAxis, spectrum.binAt(slot) % spectrum.length());
    double factor = 1;
    for (int axis = spectrum.grid.firstAxis; axis < maxAxes && norm != Norm::Ortho; ++axis)
      factor *= cosineNormFactor(norm, bin[axis], spectrum.grid.extents[axis], block);
    return factor;
  }
};

/// Adds one real part of a spectrum to running totals, which have its pitch.
template <class Value>
struct AccumulatePart {
  using Real = RealOf<Value>;

  Block<Value> spectrum;
  Block<double> totals;
  Index frames;  ///< How many consecutive frames add to one total.
  Index frameStride;
  Part part;
  Real scale;
  CosineNorm cosine;
  bool isFirst;

  Domain domain() const {
    return {movedTo(totals.grid.extents, lastAxis, spectrum.slots()[lastAxis]), frames};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    double* out = totals.row(row);
    if (isFirst) xs.each([&](int x) { out[x] = 0; });
    const Real factor = scale;
    if (cosine.norm != Norm::Ortho) {
      return xs.each([&](int x) {
        const auto own = static_cast<Real>(cosine.at(spectrum, row, x));
        for (Index frame = 0; frame < frames; ++frame)
          out[x] +=
              logOnePlus(magnitude(valueAs<Complex<Real>>(spectrum.row(row)[frame * frameStride + x])) * own);
      });
    }
    const auto accumulate = [&](auto partOf) {
      for (Index frame = 0; frame < frames; ++frame) {
        const Value* in = spectrum.row(row) + frame * frameStride;
        xs.map([=](int x) { return partOf(valueAs<Complex<Real>>(in[x]) * factor); },
               [=](int x, double value) { out[x] += value; });
      }
    };
    if (part == Part::Power)
      accumulate([](Complex<Real> value) { return widePower(value); });
    else
      visitPart<Real>(part, accumulate);
  }
};

/// Makes a spectrum whose `part` is the mean of the totals, so that everything that reads spectra reads
/// averages too. Parts that change sign at the mirror bin go where conjugation does that.
template <class Value>
struct FinishAverage {
  Block<double> totals;
  Block<Value> spectrum;
  Part part;
  double count;
  double scale;
  CosineNorm cosine;

  Domain domain() const { return {spectrum.slots()}; }

  HOST_DEVICE Complex<double> withPart(double mean) const {
    switch (part) {
      case Part::Power: return {std::sqrt(mean), 0};
      case Part::LogMagnitude: return {std::expm1(mean), 0};
      case Part::Phase: return {std::cos(mean), std::sin(mean)};
      case Part::Imag: return {0, mean};
      default: return {mean, 0};
    }
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const double* in = totals.row(row);
    Value* out = spectrum.row(row);
    xs.each([&](int x) {
      out[x] = valueAs<Value>(withPart(in[x] / count) * (1 / (scale * cosine.at(spectrum, row, x))));
    });
  }
};

FSCOPE_KERNEL_OVER_VALUES(AccumulatePart);
FSCOPE_KERNEL_OVER_VALUES(FinishAverage);

}  // namespace fscope
