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

  /// A wave's magnitude over some share of a frame.
  struct Steadiness {
    double mean, deviation, share;

    /// That of noise varies by 0.52 of its mean.
    bool isSteady() const { return deviation <= 0.35 * mean; }
  };

  /// Says so if no spot stands above the background there. That takes a search, unless the wave is steadier
  /// than noise could be, and its power is centred within `offCentre` bins.
  std::optional<std::string> doubt(Lab& lab, const Job& job, const Steadiness& wave,
                                   double offCentre = 0) const;

  /// From a spectrum that is stored as `stored` to this wave on a complex grid, with its carrier. The target
  /// may be a spectrum of that grid. `moments` get the sums of TakeSideBand.
  void take(Workbench& bench, const Geometry& stored, void* spectrum, const WorkGrid& grid, void* target,
            double scale, bool dropsMean, double* moments) const;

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
