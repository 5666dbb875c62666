#pragma once

#include <variant>

#include "core/steps/average.h"
#include "core/steps/b_factor.h"
#include "core/steps/brush.h"
#include "core/steps/denoise.h"
#include "core/steps/detrend.h"
#include "core/steps/gaussian.h"
#include "core/steps/inverse.h"
#include "core/steps/keep_largest.h"
#include "core/steps/kernel_file.h"
#include "core/steps/lattice.h"
#include "core/steps/mask_file.h"
#include "core/steps/pad.h"
#include "core/steps/power.h"
#include "core/steps/rectangle.h"
#include "core/steps/region.h"
#include "core/steps/remove_peaks.h"
#include "core/steps/ring.h"
#include "core/steps/spot.h"
#include "core/steps/threshold.h"
#include "core/steps/transform.h"
#include "core/steps/undersample.h"
#include "core/steps/wedge.h"
#include "core/steps/window.h"

namespace fscope {

/// Every kind of step. Those that prepare the transform stand in the order in which they act.
using Operation =
    std::variant<TransformStep, InverseStep, RegionStep, DetrendStep, WindowStep, PadStep, AverageStep,
                 SpotStep, RingStep, WedgeStep, LatticeStep, BrushStep, RectangleStep, GaussianStep,
                 BFactorStep, PowerStep, UndersampleStep, MaskFileStep, KernelFileStep, DenoiseStep,
                 KeepLargestStep, ThresholdStep, RemovePeaksStep>;

/// One of each kind, with its defaults.
const std::vector<Operation>& allSteps();

const About& aboutOf(const Operation& operation);
Stage stageOf(const Operation& operation);
inline bool isMask(const Operation& operation) { return stageOf(operation) != Stage::Prepare; }
MaskTraits traitsOf(const Operation& operation);
/// The file of a step of Stage::Factor, or null.
OtherInput* fileOf(Operation& operation);
Parameters parametersOf(Operation& operation);

/// Throws a UsageError for values that suit no data, such as a negative radius.
void validate(const Operation& operation);

}  // namespace fscope
