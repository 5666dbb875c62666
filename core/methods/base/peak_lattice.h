#pragma once

#include "core/recipe/job.h"
#include "core/report/report.h"

// What can be done with the peaks that the method of that name has found.
namespace fscope {

struct Peak {
  Frequency frequency;   ///< Refined between bins. Its bins are those of an unpadded tile.
  double amplitude = 0;  ///< Of the sinusoid, in the data's own units.
  double contrast = 0;   ///< How many times it stands above the background.

  double width = 2;        ///< Of its magnitude at half its height, in bins. A sinusoid has 2.
  double periodError = 0;  ///< One σ.

  bool isSharp() const { return width < 2.01; }
  double period() const { return 1 / frequency.radius; }
};

/// Strongest first.
std::vector<Peak> peaksIn(const Report& report);

/// A mask of radius 3, or more for a broad one, that removes the peak, in cycles per pixel so that it holds
/// for any region or padding. Near the centre it is smaller, and spares zero frequency.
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

/// The lattice of two peaks, made finer where other peaks lie at simple fractions of it.
struct ExplainingLattice {
  Peak first, second;   ///< Only their frequencies count.
  int cells = 1;        ///< How many cells of the two peaks' own lattice make one of this.
  int unexplained = 0;  ///< Strong peaks that lie on neither.
};

/// Of the `others`, those count that have a twentieth of the weaker one's amplitude. Throws as latticeOf
/// does.
ExplainingLattice latticeExplaining(const Peak& first, const Peak& second, const std::vector<Peak>& others);

/// The calibration under which the peak has this period. The ratios of the spacings stay as they are.
Calibration calibrateByPeak(const Job& job, const Peak& peak, double period, const std::string& unit);

}  // namespace fscope
