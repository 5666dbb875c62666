#pragma once

#include "core/kernels/base/samples.h"

namespace fscope {

/// How the values of a transform's buffer are arranged.
enum class Storage {
  Dense,         ///< One value for each position.
  Hermitian,     ///< Bins 0 to N/2 of the halved axis; the others are conjugates of their mirrors.
  PackedCosine,  ///< Coefficients k and N - k of the halved axis side by side, where bin k of the FFT was.
  Reordered,     ///< A signal as the DCT takes it: even samples upwards, then odd ones downwards.
};

HOST_DEVICE constexpr int reorderedSlot(int index, int length) {
  return index % 2 == 0 ? index / 2 : length - 1 - index / 2;
}

HOST_DEVICE constexpr int packedSlot(int bin, int length) {
  return 2 * bin <= length ? 2 * bin : 2 * (length - bin) + 1;
}

/// A transform's buffer as kernels that run over its stored values see it. Its rows are dense.
template <class Value>
struct Block {
  Value* data = nullptr;
  Grid grid;      ///< The full extents.
  int pitch = 0;  ///< Values in a stored row.
  Storage storage = Storage::Dense;

  HOST_DEVICE Value* row(const Position& position) const {
    return data +
           ((Index{position[0]} * grid.extents[1] + position[1]) * grid.extents[2] + position[2]) * pitch;
  }

  HOST_DEVICE int length() const { return grid.extents[lastAxis]; }

  /// The stored values of a spectrum.
  HOST_DEVICE Position slots() const {
    return movedTo(grid.extents, lastAxis, storage == Storage::Dense ? length() : pitch);
  }

  /// The bin that a slot holds. In packed storage slot 1 gives N, which does not exist and holds 0.
  HOST_DEVICE int binAt(int slot) const {
    if (isComplexValue<Value> || storage != Storage::PackedCosine) return slot;
    return slot % 2 == 0 ? slot / 2 : length() - slot / 2;
  }

  /// How many bins of the full spectrum a slot stands for.
  HOST_DEVICE int weightAt(int slot) const {
    if (storage == Storage::Hermitian) return hermitianWeight(slot, length());
    const bool isSpare =
        storage == Storage::PackedCosine && slot % 2 == 1 && hermitianWeight(slot / 2, length()) == 1;
    return isSpare ? 0 : 1;
  }

  /// Any bin of a Fourier spectrum.
  HOST_DEVICE Value atBin(const Position& bin) const {
    if (storage != Storage::Hermitian || 2 * bin[lastAxis] <= length()) return row(bin)[bin[lastAxis]];
    const Position mirror = grid.mirror(bin);
    return conjugate(row(mirror)[mirror[lastAxis]]);
  }
};

}  // namespace fscope
