#pragma once

#include "core/recipe/job.h"
#include "core/report/report.h"

// What the measurements of a spectrum share.
namespace fscope {

/// The job as measurements see it: Fourier, without masks, and with Hann and the mean removed unless the
/// recipe has a window or detrend step of its own.
Job forMeasuring(const Job& job);

/// Throws if the job's region has one value throughout.
void requireVariation(const Job& job, std::string_view subject = "the data are");

/// A report that has the job's notices, its axes, and the unit of its lengths if it is given one.
Report reportOn(const Job& job, const std::string& unit = {});

/// "y", "x" and so on, for each transformed axis.
std::vector<std::string> axisNamesOf(const Job& job);

}  // namespace fscope
