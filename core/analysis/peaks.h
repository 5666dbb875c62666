#pragma once

#include "core/analysis/table.h"
#include "core/engine/engine.h"

namespace fscope {

struct Peak {
  Frequency frequency;   ///< Refined between bins. Its bins are those of forPeakFinding(job).
  double amplitude = 0;  ///< Of the sinusoid, in the data's own units.
  double contrast = 0;   ///< How many times it stands above the background.

  double period() const { return 1 / frequency.radius; }
};

/// The job as findPeaks sees it: as forMeasuring, but always under Hann, unpadded, and with the frames
/// of a stack averaged.
Job forPeakFinding(const Job& job);

inline constexpr int mostPeaks = 10000;

/// At most `count` peaks, strongest first; of real data, one for each mirror pair. A constant image
/// is an error.
std::vector<Peak> findPeaks(Engine& engine, const Job& job, int count, const Progress& progress = {});

Table toTable(const std::vector<Peak>& peaks, const Job& job);

/// A mask of radius 3 that removes the peak, in cycles per pixel so that it holds for any region or padding.
/// Near the centre it is smaller, and spares zero frequency.
SpotStep spotAt(const Peak& peak, const Job& job, double soft = MaskStyle{}.soft);

/// The real-space lattice whose reciprocal vectors are two peaks.
struct Lattice {
  std::string unit;
  std::vector<double> a, b;  ///< For each transformed axis.
  double lengthA = 0, lengthB = 0;
  double angle = 0;            ///< Between a and b, in degrees.
  double reciprocalAngle = 0;  ///< Between the two peaks.
};

/// Throws if the peaks lie on one line through zero frequency.
Lattice latticeOf(const Peak& first, const Peak& second);

/// The calibration under which the peak has this period. The ratios of the spacings stay as they are.
Calibration calibrateByPeak(const Job& job, const Peak& peak, double period, const std::string& unit);

}  // namespace fscope
