#pragma once

#include "core/parameters/parameters.h"
#include "core/transform/frequency_grid.h"

// A step is a plain value in a file of its own, and a row of Operation in core/recipe/operation.h. It has
//
//   static constexpr About about;
//   static constexpr Stage stage;
//   void parameters(Parameters& declare);
//   void check() const;  // only for rules that tie parameters together
//   static constexpr MaskTraits traits;  // only for a mask that has any
//
// and what its stage asks for. Unless core/recipe/step_flags.cpp says otherwise, its flag is its name,
// followed by its parameters between commas.
namespace fscope {

/// Where a step acts. All but the first are masks: a recipe may have several of a kind.
enum class Stage {
  /// On the transform, with `void applyTo(TransformChoices&) const`. Of each kind the last enabled one
  /// counts.
  Prepare,
  /// On each coefficient by its frequency, with
  /// `template <class Real> auto shape(const FrequencyGrid&) const`, which gives one of the shapes in
  /// core/kernels/base/masks.h, or a vector of them.
  Weight,
  /// The same, for a mask that keeps or removes an area. It has a MaskStyle `style`, and a file in ui/masks.
  Area,
  /// On each coefficient by a factor that comes from an OtherInput `file`. See core/pipeline/factors.h.
  Factor,
  /// On each coefficient by its size, with `void applyTo(Selection&) const`.
  Select,
  /// The engine measures the data, and puts other masks in its place.
  Search,
};

constexpr bool hasShape(Stage stage) { return stage == Stage::Weight || stage == Stage::Area; }

/// What decides how a mask can leave the borders alone.
struct MaskTraits {
  bool isRadial = false;          ///< Its gain does not depend on the sign of a frequency along any axis.
  bool needsWholeSignal = false;  ///< A plane does not simply pass as zero frequency does.
  bool needsWrap = false;         ///< It is about the bins of the plain transform.
  bool amplifies = false;         ///< Its gain may exceed 1.
  bool weighsAllFrames = false;   ///< Its gain in one frame depends on the others.
};

/// Which coefficients are strong enough to stay.
struct Selection {
  double share = 1;
  double level = -1;
  double noiseShare = 0;  ///< How many times its ring's background each coefficient loses of its power.
};

/// What the masks share that cover an area. Kept areas add up, and removed areas are then taken out of them.
/// In a Fourier spectrum of real data they act on their mirror images too.
struct MaskStyle {
  static constexpr Spec softSpec{.label = "Soft edge",
                                 .unit = "bins",
                                 .range = {0, 1e9},
                                 .help = "The width of the raised-cosine edge; 0 is a hard one"};

  bool keep = false;
  double soft = 2;
  bool operator==(const MaskStyle&) const = default;

  void parameters(Parameters& declare) {
    declare("keep", keep, {.help = "Keep the frequencies inside, instead of removing them"});
    declare("soft", soft, softSpec);
  }
};

}  // namespace fscope
