#pragma once

#include "core/methods/base/mean_image.h"
#include "core/methods/base/phase/side_band.h"

namespace fscope {

template <class Real>
struct LatticeWaves;

/// The memory and the passes of a geometric phase analysis.
class PhaseAnalysis {
 public:
  using Spots = std::array<SideBand, 2>;

  /// The means of what MixGradients lists, and their deviations.
  struct Statistics {
    std::vector<double> mean, deviation;

    SideBand::Steadiness ofWave(int wave, double share = 1) const {
      return {mean[4 + wave], deviation[4 + wave], share};
    }
  };

  /// `planeSamples` is the most that planes() will be asked for.
  PhaseAnalysis(Demand& demand, const Job& job, Index planeSamples);

  /// Moves the spots until the phases are level over the reference. It leaves the waves that the others read.
  void refine(Workbench& bench, Spots& spots, const Region& reference) const;

  /// `box` counts from the image's corner.
  Statistics strainOver(Workbench& bench, const Spots& spots, const Region& box) const;

  /// The strains times `scale`, and after them the magnitudes, at every `stride`th sample from `first` on.
  Array planes(Workbench& bench, const Spots& spots, double scale, const Shape& shape, int first,
               int stride) const;

  MeanImage image;

 private:
  template <class Real>
  LatticeWaves<Real> lattice(Workbench& bench, const Spots& spots) const;
  Statistics over(Workbench& bench, const Spots& spots, const std::array<double, 16>& mixture,
                  const Region& box) const;

  WorkGrid grid_, realGrid_;
  WorkGrid::Buffer spectrum_;
  std::array<WorkGrid::Buffer, 2> waves_;
  WorkGrid::Buffer planes_;
  Demand::Piece<double> sums_;
};

}  // namespace fscope
