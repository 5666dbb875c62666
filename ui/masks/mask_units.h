#pragma once

#include <string>
#include <vector>

#include "core/recipe/job.h"

// Frequencies from one unit into another. All throw if a unit does not suit the data.
namespace fscope::ui {

/// One component for each transformed axis, from a vector as in SpotStep.
std::vector<double> cyclesPerPixel(const std::vector<double>& vector, const std::string& unit,
                                   const Job& job);

/// The distance from zero frequency, in cycles per `unit`, of one in cycles per pixel.
double radiusOf(const std::vector<double>& cycles, const Job& job, const std::string& unit);

/// These take and give cycles per pixel.
std::vector<double> withPeriod(std::vector<double> cycles, const Job& job, double period,
                               const std::string& unit);
std::vector<double> withAngle(std::vector<double> cycles, const Job& job, double degrees);

}  // namespace fscope::ui
