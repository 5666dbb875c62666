#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/trend_model.h"

// Moisan's periodic-plus-smooth split. The smooth component's Laplacian is 0 but on the faces, so its
// spectrum follows from the spectra of the jumps across them.
namespace fscope {

/// The last face along an axis, less the first.
template <class Real>
struct FaceJumps {
  Samples source;
  Grid signal;
  TrendModel trend;
  int axis;
  Block<Complex<Real>> target;  ///< Of length 1 along that axis.

  Domain domain() const { return {movedTo(signal.extents, axis, 1), 16}; }

  FSCOPE_OUTLINE HOST_DEVICE Complex<Real> detrended(Position position) const {
    return trend.remover<Complex<Real>>(position, signal.frameOf(position))(
        position[lastAxis], source.at<Complex<Real>>(position));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    xs.each([&](int x) {
      const Position first = movedTo(row, lastAxis, x);
      target.row(row)[x] =
          detrended(movedTo(first, axis, along(signal.extents, axis) - 1)) - detrended(first);
    });
  }
};

/// Adds a multiple of the smooth component's spectrum to a spectrum, or writes it there.
template <class Real>
struct AddSmoothSpectrum {
  using Value = Complex<Real>;

  Block<Value> spectrum;
  std::array<Block<Value>, maxAxes> faces;  ///< The spectra of FaceJumps, along each transformed axis.
  std::array<const Value*, maxAxes> steps;  ///< 1 - exp(2 pi i k / N) along those.
  Real scale;
  bool replaces;

  Domain domain() const { return {spectrum.slots(), 2}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Value* lastSteps = steps[lastAxis];
    std::array<const Value*, lastAxis> lines{};
    std::array<Value, lastAxis> own{};
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis) {
      lines[axis] = spectrum.grid.transforms(axis) ? faces[axis].row(movedTo(row, axis, 0)) : lastSteps;
      own[axis] = spectrum.grid.transforms(axis) ? steps[axis][row[axis]] : Value{0, 0};
    }
    const Value jump = *faces[lastAxis].row(row);
    const auto smoothAt = [=, rowBend = own[0].re + own[1].re + own[2].re, factor = -scale / 2](int x) {
      const auto step = valueAs<Value>(lastSteps[x]);
      const Real bend = rowBend + step.re;
      return (lines[0][x] * own[0] + lines[1][x] * own[1] + lines[2][x] * own[2] + jump * step) *
             (factor / (bend > 0 ? bend : 1));
    };
    Value* values = spectrum.row(row);
    const auto store = [=](int x, Value value) { values[x] = valueAs<Value>(value); };
    if (replaces) return xs.map(smoothAt, store);
    xs.map([=](int x) { return values[x] + smoothAt(x); }, store);
  }
};

FSCOPE_KERNEL_OVER_REALS(FaceJumps);
FSCOPE_KERNEL_OVER_REALS(AddSmoothSpectrum);

}  // namespace fscope
