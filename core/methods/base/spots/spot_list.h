#pragma once

#include "core/methods/base/spots/spot_shape.h"

namespace fscope {

/// The spots that all levels of a search show, each once and without its side lobes.
class SpotList {
 public:
  struct Entry {
    Spot spot;
    double contrast;
    bool isSignificant;
  };

  /// The strongest `count` are right, and so are any within `reach` of the signed bins `at`, if there are
  /// those.
  SpotList(Workbench& bench, const SpotSearch& search, double sensitivity, Index count,
           const std::vector<double>& at, double reach);

  /// Strongest first.
  std::vector<Entry> entries() const;

  /// The spot nearest to `at`, or else the highest bin there, however weak.
  std::optional<Entry> nearest() const;

 private:
  using Place = std::array<double, maxAxes>;

  struct Found {
    Spot spot;
    std::size_t level;
    PeakCandidate candidate;
  };

  /// To a place from another, or from that one's mirror image if it is nearer.
  Place between(const Place& from, const Place& to) const;

  /// In the spot's σ.
  double distance(const Spot& spot, const Place& place) const;

  Place placeOf(std::size_t level, const Position& bin) const;
  SpotNoise noiseAt(std::size_t level, const PeakCandidate& candidate, bool isBroad = true) const;
  Entry entryOf(const Found& found) const;

  /// The finer spots account for it.
  bool isExplained(std::size_t level, const PeakCandidate& candidate) const;

  std::vector<Found> measure(std::size_t level, const std::vector<PeakCandidate>& candidates) const;
  std::vector<Found> measureBroad(std::size_t patchLevel, std::vector<Found> guesses) const;
  void add(const Found& found);

  /// Where the lobe before this one would be, if it were a lobe of a stronger spot, and the share of its own
  /// power that would be there at least.
  std::vector<std::pair<Position, double>> innerLobesOf(const Found& found) const;
  void dropSideLobes();

  Workbench& bench_;
  const SpotSearch& search_;
  Grid grid_;
  bool isReal_;
  std::vector<double> at_;
  double reach_;
  std::vector<SpotSearch::Finding> findings_;
  std::vector<Found> found_;
};

}  // namespace fscope
