#pragma once

#include <string>
#include <vector>

#include "core/recipe/job.h"

// Masks from one unit into another. All throw if a unit does not suit the data.
namespace fscope::ui {

/// One component for each transformed axis, from a vector as in SpotStep.
std::vector<double> cyclesPerPixel(const std::vector<double>& vector, const std::string& unit,
                                   const Job& job);

SpotStep inCyclesPerPixel(SpotStep spot, const Job& job);
LatticeStep inCyclesPerPixel(LatticeStep lattice, const Job& job);

/// The ring with the same periods along x.
RingStep inUnit(RingStep ring, const Job& job, const std::string& unit);

/// These take and give cycles per pixel.
double periodOf(const std::vector<double>& cycles, const Job& job, const std::string& unit);
std::vector<double> withPeriod(std::vector<double> cycles, const Job& job, double period,
                               const std::string& unit);
std::vector<double> withAngle(std::vector<double> cycles, const Job& job, double degrees);

/// Throws unless every mask that is switched on can be placed in the job's spectrum.
void checkMasks(const Job& job);

}  // namespace fscope::ui
