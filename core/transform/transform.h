#pragma once

#include <optional>
#include <vector>

#include "core/data/array.h"

namespace fscope {

/// What the steps of a recipe ask for, before it is matched to any data.
struct TransformChoices {
  /// How data are laid out that are a spectrum and do not say so.
  struct Inverse {
    bool shifted = false;
    bool half = false;
    Index length = 0;
    bool centredPhase = false;
  };

  Basis basis = Basis::Fourier;
  std::vector<int> axes;
  bool thinFrames = false;  ///< Without axes; see frameAxes.
  std::optional<Norm> norm;
  std::optional<Precision> precision;
  Index block = 0;
  std::optional<Inverse> inverse;
  std::optional<std::vector<Range>> region;
  Trend trend = Trend::None;
  WindowKind window = WindowKind::None;
  std::optional<Shape> padding;
  Index tile = 0;
  bool averagesFrames = false;
  Part part = Part::Complex;  ///< Of the output, which is what a mean is taken of.
};

/// All that a spectrum depends on besides the samples. Equal values give equal spectra.
struct Transform {
  Shape sourceShape;
  SampleType sourceType = SampleType::Float32;
  /// Set where the source is a spectrum, which is then loaded instead of computed. A window and padding then
  /// act on that, about zero frequency.
  std::optional<SpectrumRecord> stored;

  std::vector<Range> region;  ///< One range for every axis of the signal.
  std::vector<int> axes;      ///< Transformed axes: sorted, from 0.
  Shape signalShape;          ///< Of the region, or of one tile.
  Shape paddedShape;          ///< What is transformed.

  Basis basis = Basis::Fourier;
  Norm norm = Norm::Backward;
  Precision precision = Precision::Single;
  Index block = 0;
  bool real = true;  ///< The signal is real.
  Trend trend = Trend::None;
  WindowKind window = WindowKind::None;
  bool mirrorsPadding = false;  ///< Else it is zeros.
  /// For a filter: fitted to each frame, and taken out before the transform. See SetAside.
  bool setsPlaneAside = false;
  std::vector<std::vector<double>> wavesAside;  ///< In cycles per sample along each transformed axis.
  Index tile = 0;  ///< The side of tiles that overlap by half and are averaged, or 0.
  bool averagesFrames = false;
  Part averagedPart = Part::Power;

  bool operator==(const Transform&) const = default;

  bool transforms(int axis) const;
  bool isAveraged() const { return tile > 0 || averagesFrames; }

  /// paddedShape, with length 1 along the axes that are averaged away. It has the source's rank.
  Shape spectrumShape() const;

  /// The product of the transformed lengths.
  Index transformSize() const;

  /// What masks are drawn in: this without detrending, window and averaging, and with mirrored padding.
  Transform forFiltering() const;
};

/// How many tiles of that side fit along a length, when they overlap by half.
inline Index tilesAlong(Index length, Index tile) { return (length - tile) / (tile / 2) + 1; }

/// From `first` up to `end`.
std::vector<int> axesFrom(int first, int end);

/// Throws if the choices do not suit the data, which need no samples.
Transform resolveTransform(const Array& data, const TransformChoices& choices);

/// Whether arithmetic in that precision would lose what varies in the data. Only wide integers can outgrow
/// the precision that they get by default.
bool outgrows(const Array& data, Precision precision);

}  // namespace fscope
