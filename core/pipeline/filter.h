#pragma once

#include "core/pipeline/factors.h"
#include "core/pipeline/mask_table.h"
#include "core/pipeline/overlap.h"
#include "core/pipeline/ring_noise.h"
#include "core/pipeline/spectrum.h"

namespace fscope {

template <class Value>
struct Gains;

/// Reserves the spectrum that a job filters, and what its masks do to it.
class Masking {
 public:
  Masking(Demand& demand, const Job& job);

  const Spectrum& spectrum() const { return spectrum_; }

  /// What zero frequency is multiplied by, as far as the masks with a shape go.
  double originGain() const { return table_.originGain; }
  /// `Value` is that of the spectrum.
  template <class Value>
  Gains<Value> gains(Workbench& bench) const;

 private:
  Transform shown_;
  Spectrum spectrum_;
  MaskTable table_;
  Selection selection_;
  Demand::Kept masks_;
  Demand::Kept leastKey_;
  Demand::Piece<double> counts_;
  std::optional<RingNoise> noise_;
  std::optional<Factors> factors_;
};

/// Orthonormal energies, over all frames.
struct Energies {
  double varying = 0;  ///< Before the masks, without zero frequency.
  double kept = 0;     ///< Of that, after them.
  double removed = 0;  ///< With zero frequency.
};

/// Reserves the Result or Removed layer, or the Image of a stored spectrum.
class Filtered {
 public:
  Filtered(Demand& demand, const Job& job, Layer layer);

  const Spectrum& spectrum() const { return masking_.spectrum(); }
  const Geometry& geometry() const { return change_.geometry(); }

  /// Laid out as the signal of geometry(), and not yet multiplied by its inverseScale.
  void* on(Workbench& bench) const;

  /// Before they are overwritten.
  void outdate(Workbench& bench) const { bench.outdate(values_); }

  /// With overlapping blocks, those at the first offset.
  Energies energies(Workbench& bench) const;
  /// Whether Energies::removed is the square of what the region lost.
  bool obeysParseval() const {
    return !spectrum().transform().mirrorsPadding && !spectrum().aside() && !overlap_;
  }

 private:
  void overlapBlocks(Workbench& bench, void* target) const;
  std::vector<double> fetchEnergies(Workbench& bench) const;
  bool mayHaveOverflowed(Workbench& bench) const;

  Masking masking_;
  bool writesRemoved_;
  BasisChange change_;
  Demand::Kept values_;
  Demand::Kept energies_;
  OverflowGuard guard_;
  bool amplifies_;
  std::optional<Overlap> overlap_;
  Demand::Piece<double> spareSums_;
};

}  // namespace fscope
