#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

namespace fscope {

/// Counts elements and bytes. A position along one axis also fits an int; see maxAxisLength.
using Index = std::int64_t;

inline constexpr int maxAxes = 4;
inline constexpr Index maxAxisLength = Index{1} << 30;
inline constexpr Index maxElements = Index{1} << 40;

HOST_DEVICE constexpr Index ceilDiv(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
HOST_DEVICE constexpr Index roundUp(Index value, Index step) { return ceilDiv(value, step) * step; }

/// The signed frequency of a bin, as numpy.fft.fftfreq orders them: Nyquist is negative.
template <class Int>
HOST_DEVICE constexpr Int signedBin(Int bin, Int length) {
  return bin < length - length / 2 ? bin : bin - length;
}

/// The bin of the opposite frequency.
template <class Int>
HOST_DEVICE constexpr Int mirrorBin(Int bin, Int length) {
  return bin == 0 ? 0 : length - bin;
}

/// The bin shown at `position` of a centred spectrum, where zero frequency sits at length / 2.
template <class Int>
HOST_DEVICE constexpr Int binAtCentred(Int position, Int length) {
  const Int bin = position - length / 2;
  return bin < 0 ? bin + length : bin;
}

/// How many bins of the full spectrum one stored bin stands for.
HOST_DEVICE constexpr int hermitianWeight(Index bin, Index length) {
  const bool isOwnMirror = bin == 0 || 2 * bin == length;
  return isOwnMirror ? 1 : 2;
}

}  // namespace fscope
