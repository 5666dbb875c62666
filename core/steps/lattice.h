#pragma once

#include <algorithm>

#include "core/steps/step.h"
#include "core/transform/lattice_basis.h"

namespace fscope {

template <class Real>
struct LatticeShape;

/// A spot at every whole combination of one to three vectors. Zero frequency is always kept.
struct LatticeStep {
  static constexpr About about{"lattice", "Lattice", "Keep or remove every spot of a lattice"};
  static constexpr Stage stage = Stage::Area;

  std::vector<std::vector<double>> vectors;  ///< Each as SpotStep::centre.
  std::string unit = "bin";
  double radius = 3;
  MaskStyle style{.keep = true};
  bool operator==(const LatticeStep&) const = default;

  void parameters(Parameters& declare) {
    declare("vectors", vectors, {.help = "One to three frequencies that span it", .example = "6,1;-2,9"});
    declare("unit", unit, {.help = "bin, or a length for cycles per that length"});
    declare("radius", radius, {.unit = "bins", .range = {0, 1e9}, .help = "Of each spot"});
    style.parameters(declare);
  }

  void check() const {
    require(!vectors.empty() && vectors.size() <= 3, "a lattice needs 1 to 3 vectors");
    for (const auto& vector : vectors)
      require(!vector.empty() && vector.size() <= maxAxes, "a frequency needs 1 to 4 components");
  }

  template <class Real>
  LatticeShape<Real> shape(const FrequencyGrid& grid) const {
    std::vector<LatticeBasis::Vector> spanning(vectors.size());
    for (std::size_t index = 0; index < vectors.size(); ++index)
      spanning[index] = overFourAxes(grid.binsOf(vectors[index], unit), 0.0);
    const LatticeBasis basis(spanning);
    LatticeShape<Real> lattice{{style.keep, static_cast<Real>(style.soft)}, static_cast<Real>(radius)};
    const bool spotsMeet = 2 * radius + style.soft >= 0.99 * basis.leastHeight;
    for (std::size_t index = 0; index < vectors.size(); ++index) {
      std::ranges::copy(basis.vectors[index], lattice.vectors[index].begin());
      std::ranges::copy(basis.duals[index], lattice.duals[index].begin());
      lattice.searched *= spotsMeet ? 3 : 1;
    }
    return lattice;
  }
};

}  // namespace fscope
