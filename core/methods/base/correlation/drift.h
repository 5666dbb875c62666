#pragma once

#include <array>
#include <vector>

#include "core/data/array.h"
#include "core/methods/base/lab.h"

// The frames of a stack lie along its first axis, and are real.

namespace fscope {

/// For each of four axes, such that frame(x) = first frame(x - drift).
using Drift = std::array<double, maxAxes>;

struct Drifts {
  std::vector<Drift> places;
  std::vector<double> confidences;
  bool haveRested = false;
};

/// `smoothing` is B in the weight exp(-2 B |f|^2).
Drifts driftsOf(Lab& lab, const Array& stack, Precision precision, double smoothing);

/// A window that stays with the frame pulls its drift towards 0, by some percent for small frames or smooth
/// scenes. So what all frames have in common is cut out of each, to whole samples, and measured again.
void refine(Drifts& drifts, Lab& lab, const Array& stack, Precision precision, double smoothing);

/// The frames as they were read, moved onto the first; or their sum.
Array movedFrames(Lab& lab, const Array& stack, const std::vector<Drift>& drifts, Precision precision,
                  bool sums);

}  // namespace fscope
