#pragma once

#include "core/recipe/job.h"

// What Recipe::output describes, apart from its values.
namespace fscope {

/// Throws if the output cannot be made.
std::pair<Shape, SampleType> outputLayout(const Job& job);

bool writesHalf(const Job& job);

/// The layer's axes that the output has: a mean over frames loses the others.
std::vector<int> outputAxes(const Job& job);

/// Gives a box of the output, with one range for each axis of the layer, its calibration and placement, and a
/// whole spectrum its record.
void describeOutput(const Job& job, std::vector<Range> layerBox, Array& array);

}  // namespace fscope
