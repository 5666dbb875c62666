#pragma once

// What demodulation and strain share.

#include "core/kernels/side_band.h"
#include "core/methods/base/lab.h"
#include "core/methods/base/peak_lattice.h"
#include "core/pipeline/work_grid.h"

namespace fscope {

/// The strongest peaks of a job. Throws if it has none.
std::vector<Peak> strongestSpots(Lab& lab, const Job& job, int count);

/// A place in a spectrum, and how much around it is kept.
class SideBand {
 public:
  /// `bins` are for the job's last transformed axes. Throws at zero frequency and beyond Nyquist.
  SideBand(const Job& job, const std::vector<double>& bins);

  /// For each transformed axis.
  std::vector<double> bins;

  /// In the job's unit, or where it has none for all axes, per pixel.
  double frequency() const;

  /// Of a Gaussian: σ in that unit.
  void setWidth(double sigma);
  void setWidthInBins(double width, bool isDisc);

  /// The σ or the radius, in bins along each transformed axis.
  const std::vector<double>& widths() const { return widths_; }

  std::vector<double> cyclesPerSample() const;

  /// Says so if no spot stands above the background there.
  std::optional<std::string> doubt(Lab& lab, const Job& job) const;

  /// From a complex spectrum to this wave, with its carrier. The target may be the spectrum.
  void take(Workbench& bench, const WorkGrid& grid, void* spectrum, void* target, double scale) const;

  /// Of its last two axes.
  Report::Outline outline() const;

 private:
  std::vector<double> lengths_, spacing_, widths_;
  bool isDisc_ = false;
};

/// Which samples of a region's last two axes a map shows: no more than a screen has.
struct Thinning {
  explicit Thinning(const Region& region);

  int stride, rows, columns;
  int first;  ///< Along both axes, from the region's corner.
  std::array<double, 4> box;
};

}  // namespace fscope
