#pragma once

#include <optional>
#include <vector>

#include "core/kernels/base/casting.h"
#include "core/pipeline/camera.h"
#include "core/recipe/recipe.h"

namespace fscope {

/// A rectangle of one plane of a layer, pooled to at most width x height cells.
/// Where Output::part is Psd, a spectrum is scaled so that its squared magnitude is that density.
/// Positions are those of Job::shapeOf(layer), with a Fourier spectrum centred; see Job::origin.
struct PictureRequest {
  Layer layer = Layer::Spectrum;
  int rowAxis = -1;  ///< -1 gives a single row, as for 1-D data.
  int columnAxis = 0;
  Range rows{0, 1};
  Range columns;
  /// One index for every axis; those of the plane's own axes are ignored. Empty means the origin.
  std::vector<Index> position;
  int width = 1024;
  int height = 1024;
  /// Project along this further axis instead of taking one slice.
  std::optional<int> projectAxis;
  /// Measure a spectrum's phase from the sample at N/2 instead of the first.
  bool centredPhase = false;
  /// Look at the volume that its depth axis adds to the plane. `rows` and `columns` are then of its own
  /// plane.
  std::optional<Camera> camera;
  /// For a projection or a camera. Of spectra and complex values, all but a plain maximum take magnitudes.
  Casting casting = Casting::Maximum;
  /// A mean or sum is one of squares, and cells hold its root.
  bool ofPower = false;

  bool operator==(const PictureRequest&) const = default;
};

inline std::span<const std::string_view> namesOf(Casting) {
  static constexpr std::string_view names[] = {"maximum", "mean", "sum", "surface", "slice"};
  return names;
}

struct PictureCell {
  float value;  ///< Of a complex layer, the magnitude; of a real one, the signed value.
  float phase;  ///< In radians; 0 for a real layer. Through a camera, the depth of the value, or missedRay.
};

/// Of n positions in w cells, cell i covers those from i n / w up to (i + 1) n / w, rounded down, and
/// w is never above n. A cell of a spectrum or of complex data holds its largest bin; one of an image
/// holds the mean; one of the mask holds its middle bin.
struct Picture {
  PictureRequest request;
  int width = 0;
  int height = 0;
  bool complex = false;
  /// What each cell's value is multiplied by. It is 1 unless the values are too extreme for single precision.
  double scale = 1;
  std::vector<PictureCell> cells;  ///< Row by row.
};

/// How near a filter's result comes to the data. Those of some frames add up to that of all.
struct FilterReport {
  double varyingEnergy = 0;  ///< Zero frequency left out.
  double keptEnergy = 0;
  double meanSquareError = 0;
  double low = 0, high = 0;  ///< Of the region.
  bool mayAmplify = false;
  /// Along the first axis of the region.
  Range frames;

  double energyKept() const;
  /// In dB, against the region's max - min. Infinite if nothing changed.
  double psnr() const;

  /// Of the frames that follow.
  void add(const FilterReport& next);
};

}  // namespace fscope
