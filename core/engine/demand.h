#pragma once

#include <optional>

#include "core/backend/fft_layout.h"
#include "core/recipe/transform.h"

namespace fscope {

/// What a call needs resident at once. It says enough to predict the memory, and holds no data.
struct Demand {
  Transform transform;
  bool spectrum = true;              ///< Of `transform`.
  int masks = -1;                    ///< From 0 on: the plain spectrum and a table of this many masks.
  int results = 0;                   ///< Inverses of the masked plain spectrum.
  bool roundTrip = false;            ///< The plain spectrum goes back in place.
  std::optional<Transform> partner;  ///< A second array and its spectrum.
  bool crossSpectrum = false;        ///< One frame in the scratch buffer, and its inverse.
  Index exchangeBytes = 0;           ///< The least that the exchange buffer must hold.
  Index outputBytes = 0;             ///< Host memory for an export.
  bool provisional = false;          ///< As Job::provisional.
  bool isLoaded = true;              ///< The sources are in host memory already.
  bool isForecast =
      false;  ///< A prediction should not wait for a GPU that the job itself would not wait for.
  bool inOnePiece = false;         ///< Slabs are of no interest.
  bool needsChosenDevice = false;  ///< The CPU may not take it for being small, as for a timing.

  bool operator==(const Demand&) const = default;

  bool needsPlain() const { return masks >= 0 || roundTrip; }
};

/// How the scratch buffer is shared out while one spectrum is computed.
struct ScratchLayout {
  explicit ScratchLayout(const Transform& transform);

  Index spare = 0;   ///< The other side of a block transform.
  Index smooth = 0;  ///< The smooth component.
  Index work = 0;    ///< The spectra that are averaged.
  Index totals = 0;  ///< Their running totals.
  Index bytes = 0;
};

/// The memory and the transforms that a demand comes to, on any device.
struct Needs {
  explicit Needs(const Demand& demand);

  Index inputBytes = 0;
  Index spectrumBytes = 0;  ///< One spectrum.
  Index scratchBytes = 0;
  Index exchangeBytes = 0;
  Index totalBytes = 0;  ///< All but the plans' work area.
  std::vector<FftLayout> transforms;
};

/// Grows in steps, so that most new masks allocate nothing.
Index maskTableBytes(int masks);

/// Beside each result, for the energies that its masks kept and removed.
inline constexpr Index energyBytes = 256;

}  // namespace fscope
