#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/samples.h"

namespace fscope {

/// Writes (the mean of all frames - level) scale, and adds that up.
template <class Real>
struct MeanPlane {
  Samples source;  ///< The sum of so many frames.
  double frames;
  double level;
  double scale;
  int fade;  ///< So many samples at each edge fall to 0 along a cosine.
  Block<Real> target;
  Sums sums;

  Domain domain() const { return {target.grid.extents, 2}; }

  HOST_DEVICE double fadeAt(int index, int length) const {
    const int inside = lesser(index, length - 1 - index);
    return inside >= fade - 1 ? 1 : 0.5 - 0.5 * std::cos(pi<double> * inside / (fade - 1));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Real* out = target.row(row);
    const double factor = scale * fadeAt(row[2], target.grid.extents[2]);
    const int length = target.length(), rim = greater(0, fade - 1);
    const auto write = [&](const Lanes& part, auto read, auto weightAt) {
      const auto total = part.sum(read, [=, share = 1 / frames, level = level](int x, double sum) {
        const double value = (sum * share - level) * factor * weightAt(x);
        out[x] = static_cast<Real>(value);
        return std::array<double, 1>{value};
      });
      if (xs.leads() && part.begin < part.end) xs.add(0, total[0]);
    };
    const auto writeInside = [&](auto read) {
      write(xs.within(rim, length - rim), read, [](int) { return 1; });
    };
    if (source.areSingle())
      source.visitRow<float>(row, writeInside);
    else
      source.visitRow<double>(row, writeInside);
    for (int side = 0; side < 2 && rim > 0; ++side) {
      write(
          side == 0 ? xs.within(0, rim) : xs.within(greater(rim, length - rim), length),
          [&](int x) { return source.at<double>(movedTo(row, lastAxis, x)); },
          [&](int x) { return fadeAt(x, length); });
    }
  }
};

FSCOPE_KERNEL_OVER_REALS(MeanPlane);

}  // namespace fscope
