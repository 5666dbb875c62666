#pragma once

#include "core/recipe/job.h"
#include "core/report/report.h"
#include "core/schedule/demand.h"

// What methods share in reading a job and in filling a report.
namespace fscope {

/// The job as measurements see it: Fourier, without masks, and with Hann and the mean removed unless the
/// recipe has a window or detrend step of its own.
Job forMeasuring(const Job& job);

/// The job's region as an array of its own, which knows its calibration and where it lay.
Array regionOf(const Job& job);

/// Throws if the job's region has one value throughout.
void requireVariation(const Job& job, std::string_view subject = "the data are");

/// Whether its values run from 0 to 1. False for a large file, which is not read for this.
bool looksLikeAMask(const Array& data);

/// The job's precision, or double if the recipe names none and the other array needs it.
Precision precisionWith(const Job& job, const Array& other);

/// Gives a result on the grid of `source` its calibration and its place.
void placeLike(Array& result, const Array& source);

/// The same for a result whose last axes are the last ones of the job's region.
void placeOnRegion(Array& result, const Job& job, int axes = maxAxes);

/// How many tiles and frames a spectrum is the mean of, for each frame that it still has.
double spectraAveragedBy(const Transform& transform);

/// Throws unless the other array has the shape of the data's last axes.
void requireLastAxesOf(const Array& data, const Array& other, std::string_view name);

/// Tells the choice of device about so many transforms of that shape.
void expectTransforms(Demand& demand, const Shape& shape, double count);

/// A report that has the job's notices, its axes, and the unit of its lengths if it is given one.
Report reportOn(const Job& job, const std::string& unit = {});

/// Its centre and radii are y, x.
Report::Outline ellipseOutline(bool isInSpectrum, std::array<double, 2> centre, std::array<double, 2> radii);

/// The value at `place` of a curve through rising `places`, which is straight between them and level beyond.
double interpolated(std::span<const double> places, std::span<const double> values, double place);

/// "y", "x" and so on, for each transformed axis.
std::vector<std::string> axisNamesOf(const Job& job);
std::vector<std::string> axisNames(const std::vector<int>& axes, int rank);

}  // namespace fscope
