#pragma once

#include "core/data/index.h"

namespace fscope {

/// The least length from `length` on whose prime factors are at most 7.
Index nextFastLength(Index length);

/// The greatest length up to this one that nextFastLength gives.
Index previousFastLength(Index length);

/// The least even one, or 1. cuFFT takes half as long again over 525³ as over 540³.
Index nextEvenFastLength(Index length);

Index largestPrimeFactor(Index length);

}  // namespace fscope
