#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/samples.h"

namespace fscope {

/// Writes (the mean of all frames - level) scale, and adds that up.
template <class Value>
struct MeanPlane {
  Samples source;  ///< The sum of so many frames.
  double frames;
  double level;
  double scale;
  int fade;  ///< So many samples at each edge fall to 0 along a cosine.
  Block<Value> target;
  Sums sums;

  Domain domain() const { return {target.grid.extents, 4}; }

  HOST_DEVICE double fadeAt(int index, int length) const {
    const int inside = lesser(index, length - 1 - index);
    return inside >= fade - 1 ? 1 : 0.5 - 0.5 * std::cos(pi<double> * inside / (fade - 1));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Value* out = target.row(row);
    const double factor = scale * fadeAt(row[2], target.grid.extents[2]);
    double total = 0;
    xs.each([&](int x) {
      const double sum =
          (source.at<double>({0, 0, row[2], x}) / frames - level) * factor * fadeAt(x, target.length());
      out[x] = makeValue<Value>(sum);
      total += sum;
    });
    xs.add(0, total);
  }
};

FSCOPE_KERNEL_OVER_VALUES(MeanPlane);

}  // namespace fscope
