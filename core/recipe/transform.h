#pragma once

#include <optional>
#include <vector>

#include "core/recipe/recipe.h"

namespace fscope {

/// All that a spectrum depends on besides the samples. Equal values give equal spectra.
struct Transform {
  Shape sourceShape;
  SampleType sourceType = SampleType::Float32;
  /// Set where the source is a spectrum, which is then loaded instead of computed.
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
  AverageStep average;
  Part averagedPart = Part::Power;

  bool operator==(const Transform&) const = default;

  bool transforms(int axis) const;
  bool isAveraged() const { return average.tile > 0 || average.frames; }

  /// paddedShape, with length 1 along the axes that are averaged away. It has the source's rank.
  Shape spectrumShape() const;

  /// The product of the transformed lengths.
  Index transformSize() const;

  /// What a filter works on: this without detrending, window and averaging, and with mirrored padding.
  Transform plain() const;
};

/// The part of a Job that needs no samples, for predictions.
Transform resolveTransform(const Shape& shape, SampleType type, const Calibration& calibration,
                           const std::optional<SpectrumRecord>& record, const Recipe& recipe);

}  // namespace fscope
