#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/samples.h"
#include "core/kernels/base/windows.h"

namespace fscope {

/// Writes real tiles less their means under a window, in pairs as the two parts of one complex tile. Their
/// side is a multiple of `atOnce`.
struct PairTiles {
  using Value = Complex<float>;
  static constexpr int rowsPerLane = 16, atOnce = 8;

  Samples source;
  Grid tiles;
  int tileAxis;
  const Complex<double>* means;  ///< For each frame of the tiles, or null.
  Window<float> window;
  Block<Value> target;

  Domain domain() const {
    const Position pairs = movedTo(tiles.extents, tileAxis, (tiles.extents[tileAxis] + 1) / 2);
    return {movedTo(pairs, 2, static_cast<int>(ceilDiv(pairs[2], rowsPerLane))), rowsPerLane};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position group, Lanes xs) const {
    const int top = group[2] * rowsPerLane, rows = lesser(rowsPerLane, tiles.extents[2] - top);
    const int tile = 2 * along(group, tileAxis);
    const bool isAlone = tile + 1 == along(tiles.extents, tileAxis);
    const Position row = movedTo(movedTo(group, 2, top), tileAxis, tile);
    const Position otherRow = movedTo(row, tileAxis, isAlone ? tile : tile + 1);
    // In two parts, as in TrendModel.
    const Complex<double> mean =
        means == nullptr ? Complex<double>{0, 0}
                         : Complex<double>{means[tiles.frameOf(row)].re, means[tiles.frameOf(otherRow)].re};
    const auto coarse = valueAs<Value>(mean), fine = valueAs<Value>(mean - valueAs<Complex<double>>(coarse));
    const Index apart = offsetOf(otherRow, source.strides) - offsetOf(row, source.strides);
    Window<float> across = window;
    across.tables[2] = nullptr;
    source.visitRow<float>(row, [&](auto read) {
      const Index step = source.strides[2], pitch = target.pitch;
      const float planeWeight = across.rowWeight(row), otherShare = isAlone ? 0 : 1;
      for (int first = 0; first < rows; first += atOnce) {
        xs.eachApart([=, out = target.row(movedTo(group, 2, top + first)), start = first * step,
                      down = window.tables[2] + top + first, weights = window.tables[lastAxis]](int x) {
          float values[atOnce], others[atOnce];
          FSCOPE_UNROLL
          for (int y = 0; y < atOnce; ++y) {
            values[y] = read(start + y * step + x);
            others[y] = read(start + y * step + x + apart);
          }
          const float weight = weights[x] * planeWeight;
          FSCOPE_UNROLL
          for (int y = 0; y < atOnce; ++y) {
            out[y * pitch + x] = {(values[y] - coarse.re - fine.re) * (weight * down[y]),
                                  (others[y] - coarse.im - fine.im) * (weight * down[y]) * otherShare};
          }
        });
      }
    });
  }
};

FSCOPE_COMPILE_KERNEL(PairTiles);

}  // namespace fscope
