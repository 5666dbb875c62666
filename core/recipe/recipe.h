#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/data/array.h"
#include "core/io/io.h"

// A recipe is a plain value that says what to do with any array. docs/recipes.md gives its JSON.
namespace fscope {

/// Which transform. Without this step: Fourier, over frameAxes, in the data's own precision.
struct TransformStep {
  Basis basis = Basis::Fourier;
  std::vector<int> axes;               ///< Of either sign. Empty treats a stack as frames.
  std::optional<Norm> norm;            ///< Default: backward for Fourier, ortho for cosine.
  std::optional<Precision> precision;  ///< Default: double only for data stored as doubles.
  Index block = 0;                     ///< Cosine only: transform blocks of this side on their own.
  bool operator==(const TransformStep&) const = default;
};

/// The data are a spectrum already. An array with a SpectrumRecord needs no such step.
struct InverseStep {
  bool shifted = false;
  bool half = false;
  Index length = 0;  ///< With `half`, the last transformed axis's original length; 0 means 2 (m - 1).
  bool operator==(const InverseStep&) const = default;
};

struct RegionStep {
  std::vector<Range> ranges;  ///< For the last axes.
  bool operator==(const RegionStep&) const = default;
};

/// For looking and measuring, like WindowStep: a filter's result carries neither.
struct DetrendStep {
  Trend trend = Trend::Mean;
  bool operator==(const DetrendStep&) const = default;
};

struct WindowStep {
  WindowKind window = WindowKind::Hann;
  bool operator==(const WindowStep&) const = default;
};

struct PadStep {
  Shape lengths;  ///< One for each transformed axis, or one for all. Empty means the next fast lengths.
  bool operator==(const PadStep&) const = default;
};

/// The spectrum becomes a mean over tiles, frames or both, and has no phase. A filter ignores this.
struct AverageStep {
  Index tile = 0;       ///< Side of tiles that overlap by half, or 0.
  bool frames = false;  ///< Also average over the axes that are not transformed.
  bool operator==(const AverageStep&) const = default;
};

/// What all masks share. Kept areas add up, and removed areas are then taken out of them.
/// Spots, wedges and lattices in a Fourier spectrum of real data act on their mirror images too.
struct MaskStyle {
  bool keep = false;
  double soft = 2;  ///< Width in bins of the raised-cosine edge, centred on the cut-off.
  bool operator==(const MaskStyle&) const = default;
};

/// A disc or ball. Keeping spots keeps zero frequency as well.
struct SpotStep {
  /// Signed frequencies for the last transformed axes; 0 along any before them.
  std::vector<double> centre;
  /// "bin"; or "px", "nm" and so on for cycles per that unit, which stay right when the region changes.
  std::string unit = "bin";
  double radius = 3;  ///< In bins.
  MaskStyle style;
  bool operator==(const SpotStep&) const = default;
};

/// The periods from `shortest` to `longest`. A kept ring with only `shortest` is a low pass, and with
/// only `longest` a high pass.
struct RingStep {
  std::optional<double> shortest;
  std::optional<double> longest;
  std::string unit = "px";  ///< "px" or a length.
  MaskStyle style{.keep = true};
  bool operator==(const RingStep&) const = default;
};

/// A direction in the plane of the last two transformed axes. Zero frequency is always kept.
struct WedgeStep {
  double angle = 0;   ///< Of the wave vector, atan2(-fy, fx), in degrees.
  double width = 10;  ///< In full, in degrees.
  MaskStyle style;
  bool operator==(const WedgeStep&) const = default;
};

/// A spot at every whole combination of one to three vectors. Zero frequency is always kept.
struct LatticeStep {
  std::vector<std::vector<double>> vectors;  ///< Each as SpotStep::centre.
  std::string unit = "bin";
  double radius = 3;
  MaskStyle style{.keep = true};
  bool operator==(const LatticeStep&) const = default;
};

/// Keeps this share, from 0 to 1, of all coefficients: the largest.
struct KeepLargestStep {
  double share = 0.1;
  bool operator==(const KeepLargestStep&) const = default;
};

/// Keeps the coefficients whose orthonormal magnitude is above `level`.
struct ThresholdStep {
  double level = 0;
  bool operator==(const ThresholdStep&) const = default;
};

/// The kinds from SpotStep on are masks, and may repeat. Of each other kind the last enabled one counts.
using Operation =
    std::variant<TransformStep, InverseStep, RegionStep, DetrendStep, WindowStep, PadStep, AverageStep,
                 SpotStep, RingStep, WedgeStep, LatticeStep, KeepLargestStep, ThresholdStep>;

bool isMask(const Operation& operation);

/// Throws a UsageError for values that suit no data, such as a negative radius.
void validate(const Operation& operation);

struct Step {
  Operation operation;
  bool enabled = true;
  bool operator==(const Step&) const = default;
};

/// An array that the engine can show or export.
enum class Layer {
  Image,     ///< The whole source; of a stored spectrum, its inverse.
  Spectrum,  ///< Before any mask.
  Result,    ///< The region after masks and inverse.
  Removed,   ///< The region less the result.
  Mask,      ///< What the masks multiply each bin by, from 0 to 1. For pictures only.
};
std::span<const std::string_view> namesOf(Layer);

struct Output {
  /// Default: the result if there is a mask or the data are a spectrum, else the spectrum.
  std::optional<Layer> layer;
  /// Complex means "as it is": real data and cosine coefficients stay real.
  Part part = Part::Complex;
  bool shift = false;
  bool half = false;
  /// The extension that `fscope run` gives its files.
  std::string extension = ".npy";
  bool operator==(const Output&) const = default;
};

struct Input {
  ReadOptions read;
  NanPolicy nan = NanPolicy::Error;
  bool operator==(const Input&) const = default;
};

struct Recipe {
  Input input;
  std::vector<Step> steps;
  Output output;

  bool operator==(const Recipe&) const = default;

  /// The last enabled step of a kind, or null.
  template <class Kind>
  const Kind* find() const {
    const Kind* found = nullptr;
    for (const Step& step : steps) {
      if (step.enabled && std::holds_alternative<Kind>(step.operation))
        found = &std::get<Kind>(step.operation);
    }
    return found;
  }

  template <class Kind>
  Kind findOr(const Kind& fallback = {}) const {
    const Kind* found = find<Kind>();
    return found != nullptr ? *found : fallback;
  }

  /// Appends a mask. Any other step replaces those of its kind, or goes in where it is applied.
  Recipe& add(Operation operation);

  template <class Kind>
  Recipe& remove() {
    std::erase_if(steps, [](const Step& step) { return std::holds_alternative<Kind>(step.operation); });
    return *this;
  }

  bool hasMasks() const;
};

}  // namespace fscope
