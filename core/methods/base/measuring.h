#pragma once

#include "core/recipe/job.h"
#include "core/report/report.h"
#include "core/schedule/demand.h"

// What the measurements of a spectrum share.
namespace fscope {

/// The job as measurements see it: Fourier, without masks, and with Hann and the mean removed unless the
/// recipe has a window or detrend step of its own.
Job forMeasuring(const Job& job);

/// Throws if the job's region has one value throughout.
void requireVariation(const Job& job, std::string_view subject = "the data are");

/// The job's precision, or double if the recipe names none and the other array needs it.
Precision precisionWith(const Job& job, const Array& other);

/// Gives a result on the grid of `source` its calibration and its place.
void placeLike(Array& result, const Array& source);

/// Tells the choice of device about so many transforms of that shape.
void expectTransforms(Demand& demand, const Shape& shape, double count);

/// A report that has the job's notices, its axes, and the unit of its lengths if it is given one.
Report reportOn(const Job& job, const std::string& unit = {});

/// "y", "x" and so on, for each transformed axis.
std::vector<std::string> axisNamesOf(const Job& job);
std::vector<std::string> axisNames(const std::vector<int>& axes, int rank);

}  // namespace fscope
