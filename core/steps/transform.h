#pragma once

#include "core/steps/step.h"

namespace fscope {

enum class Edges { Wrap, Extend };
inline std::span<const std::string_view> namesOf(Edges) {
  static constexpr std::string_view names[] = {"wrap", "extend"};
  return names;
}

/// Without this step: Fourier, over frameAxes, in a precision that holds the data.
struct TransformStep {
  static constexpr About about{"transform", "Transform", "Which transform, over which axes"};
  static constexpr Stage stage = Stage::Prepare;

  Basis basis = Basis::Fourier;
  std::vector<int> axes;  ///< Of either sign.
  std::optional<Norm> norm;
  std::optional<Precision> precision;
  Index block = 0;
  Edges edges = Edges::Wrap;
  bool overlap = false;
  bool operator==(const TransformStep&) const = default;

  void parameters(Parameters& declare) {
    declare("basis", basis, {.help = "The transform in which the masks act"});
    declare("axes", axes,
            {.none = "",
             .help = "Axes to transform, by name (t, z, y, x from the end) or index",
             .example = "y,x"});
    declare("norm", norm,
            {.none = "",
             .help = "Which direction is scaled, as in NumPy. Default: backward for fft, ortho for dct",
             .example = "ortho"});
    declare("precision", precision,
            {.none = "",
             .help = "Of the arithmetic. Default: double for text, doubles and very large integers",
             .example = "double"});
    declare(
        "block", block,
        {.range = {1, maxAxisLength}, .none = "", .help = "Transform each block of this side on its own"});
    declare("edges", edges,
            {.help = "What a Fourier filter finds past a border: the opposite side, or a mirror image"});
    declare("overlap", overlap, {.help = "Filter the blocks at every offset, and take the mean"});
  }

  void check() const {
    require(block == 0 || basis == Basis::Cosine, "blocks need the cosine basis (--basis dct)");
    require(block > 0 || !overlap, "only blocks can overlap (--basis dct --block 8)");
  }

  void applyTo(TransformChoices& choices) const {
    choices.basis = basis;
    choices.axes = axes;
    choices.norm = norm;
    choices.precision = precision;
    choices.block = block;
  }
};

}  // namespace fscope
