#pragma once

#include "core/kernels/peaks.h"
#include "core/pipeline/rings.h"
#include "core/recipe/job.h"

namespace fscope {

/// The power in a box of a spectrum.
struct Patch {
  Position corner, box;  ///< In signed bins.
  std::vector<double> powers;

  Position binOf(Index index) const;
};

/// A job's one spectrum and ever coarser copies of it, in one of which a spot of any width is a few bins
/// wide.
class SpotSearch {
 public:
  struct Level {
    Position factor;  ///< The spectrum's bins in one of this level's.
    Geometry geometry;
    Rings rings;
    RingSummer summer;
    Index offset;  ///< In the scratch.
  };

  /// The maxima of a level that stand above its noise.
  struct Finding {
    std::vector<PeakCandidate> candidates;
    double ratio = 0;  ///< Of magnitudes, that they had to pass.
    double terms = 1;  ///< How many independent powers a bin is the mean of.

    /// Of the noise about a candidate.
    double meanPower(const PeakCandidate& candidate, bool isBroad) const;
  };

  /// Its levels suit spots of up to `widest` bins.
  SpotSearch(Demand& demand, const Job& job, Index count, double widest);

  const Spectrum& spectrum() const { return spectrum_; }
  const std::vector<Level>& levels() const { return levels_; }

  /// Makes the coarser levels, and searches each.
  std::vector<Finding> search(Workbench& bench, double sensitivity) const;

  /// All maxima of the spectrum itself within `reach` of signed bins, however weak.
  std::vector<PeakCandidate> near(Workbench& bench, const std::vector<double>& bins, double reach) const;

  /// About bins of a level, after search().
  std::vector<Patch> patches(Workbench& bench, std::size_t level, const std::vector<Position>& centres,
                             int radius) const;

 private:
  /// What a level's bins are held against.
  struct Background {
    std::vector<double> rings;
    double terms = 1;
    bool isUneven = false;  ///< Around its rings, by more than noise is.
  };

  void* valuesOf(Workbench& bench, std::size_t level) const;
  bool isLine() const;
  /// Of the spectrum itself, with the root of its strongest ring's power, which is 0 for a spectrum of zeros.
  std::pair<Background, double> firstBackground(Workbench& bench) const;
  /// Logarithms are taken of the magnitudes over `unit`.
  std::vector<RingTotal> ringsOf(Workbench& bench, std::size_t level, double unit) const;
  Background backgroundOf(std::size_t level, const std::vector<RingTotal>& rings, double unit) const;

  template <class Real>
  FindPeaks<Real> finder(Workbench& bench, std::size_t level, const Background& background,
                         double strongest) const;
  template <class Real>
  std::vector<PeakCandidate> list(Workbench& bench, FindPeaks<Real> kernel) const;

  Spectrum spectrum_;
  std::vector<Level> levels_;
  Demand::Piece<std::byte> coarser_;
  Demand::Piece<PeakCandidate> found_;
  Demand::Piece<double> background_, patches_;
  Demand::Piece<Position> corners_;
  Demand::Piece<unsigned> total_;
};

}  // namespace fscope
