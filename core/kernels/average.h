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

/// Adds one real part of many spectra to running totals. Those are several copies of one spectrum's, each of
/// which takes its share of the spectra, so that small ones keep a GPU busy too.
template <class Value>
struct AccumulatePart {
  using Real = RealOf<Value>;
  static constexpr int rowLength = 4096, atOnce = 8;

  Block<Value> spectra;  ///< Its grid is that of the first.
  Index size;            ///< Of all spectra, in values.
  double* totals;
  Index totalSize;
  Part part;
  Real scale;
  CosineNorm cosine;
  bool isFirst;

  Domain domain() const {
    return {{1, 1, static_cast<int>(ceilDiv(totalSize, rowLength)), rowLength}, ceilDiv(size, totalSize)};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index start = Index{row[2]} * rowLength, step = totalSize;
    const auto upTo = [&](Index end) {
      return xs.within(0, static_cast<int>(lesser<Index>(end, rowLength)));
    };
    xs = upTo(totalSize - start);
    double* out = totals + start;
    if (isFirst) xs.each([=](int x) { out[x] = 0; });
    Index first = start;
    const auto addInEights = [&](auto partOf) {
      // Past the last whole copy, that one is read again and not counted.
      for (Index left = size / step; left > 1; left -= atOnce) {
        const auto terms = static_cast<int>(lesser<Index>(left, atOnce));
        xs.each([=, in = spectra.data + first, factor = scale](int x) {
          double sum = 0;
          FSCOPE_UNROLL
          for (int term = 0; term < atOnce; ++term) {
            const double own =
                partOf(valueAs<Complex<Real>>(in[lesser(term, terms - 1) * step + x]) * factor);
            sum += term < terms ? own : 0;
          }
          out[x] += sum;
        });
        first += terms * step;
      }
    };
    const auto addTheRest = [&](auto partOf) {
      for (; first < size; first += step) {
        upTo(size - first).each([=, in = spectra.data + first, factor = scale](int x) {
          out[x] += partOf(valueAs<Complex<Real>>(in[x]) * factor);
        });
      }
    };
    if (cosine.norm != Norm::Ortho) {
      return xs.each([&](int x) {
        const Index line = (start + x) / spectra.pitch % Domain{spectra.grid.extents}.rows();
        const auto own = static_cast<Real>(cosine.at(spectra, rowAt(line, spectra.grid.extents),
                                                     static_cast<int>((start + x) % spectra.pitch)));
        for (Index at = start + x; at < size; at += step)
          out[x] += logOnePlus(magnitude(valueAs<Complex<Real>>(spectra.data[at])) * own);
      });
    }
    const auto powerOf = [](Complex<Real> value) { return widePower(value); };
    if (part == Part::Power) addInEights(powerOf);
    if (part == Part::Magnitude) addInEights([](Complex<Real> value) { return magnitude(value); });
    if (part == Part::Power)
      addTheRest(powerOf);
    else
      visitPart<Real>(part, addTheRest);
  }
};

/// Makes a spectrum whose `part` is the mean of the totals, so that everything that reads spectra reads
/// averages too. Parts that change sign at the mirror bin go where conjugation does that.
template <class Value>
struct FinishAverage {
  Block<double> totals;
  int copies;
  /// The totals are the powers of PairTiles, whose sum at a bin and its mirror is twice that of both tiles.
  bool areOfPairs;
  Block<Value> spectrum;
  Part part;
  double count;
  double scale;
  CosineNorm cosine;

  Domain domain() const { return {spectrum.slots(), copies}; }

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
    const double* mirrored = areOfPairs ? totals.row(totals.grid.mirror(row)) : in;
    Value* out = spectrum.row(row);
    const Index step = Domain{totals.grid.extents}.rows() * totals.pitch;
    xs.each([&](int x) {
      const int other = areOfPairs ? mirrorBin(x, spectrum.length()) : x;
      double total = 0;
      FSCOPE_UNROLL
      for (int copy = 0; copy < copies; ++copy)
        total += (in[copy * step + x] + mirrored[copy * step + other]) / 2;
      out[x] = valueAs<Value>(withPart(total / count) * (1 / (scale * cosine.at(spectrum, row, x))));
    });
  }
};

FSCOPE_KERNEL_OVER_VALUES(AccumulatePart);
FSCOPE_KERNEL_OVER_VALUES(FinishAverage);

}  // namespace fscope
