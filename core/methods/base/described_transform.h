#pragma once

#include "core/recipe/job.h"

namespace fscope {

/// A kind of transform before any data exist, as the methods on sizes take it.
struct DescribedTransform {
  bool complex = false;
  bool cosine = false;
  std::vector<int> axes;
  std::optional<Precision> precision;
  std::optional<SampleType> storedType;

  void parameters(Parameters& declare) {
    declare("complex", complex, {.help = "The data are complex"});
    declare("dct", cosine,
            {.label = "Cosine", .help = "The cosine transform instead of the Fourier transform"});
    declare("axes", axes,
            {.none = "", .help = "Axes to transform, by name or index. Default: all", .example = "y,x"});
    declare("precision", precision, {.none = "", .help = "Default: single, unless doubles are stored"});
    declare("dtype", storedType,
            {.label = "Stored as",
             .none = "",
             .help = "How the input is stored. Default: in the precision",
             .example = "uint16"});
  }

  void check() const {
    require(!complex || !storedType || isComplex(*storedType), "--complex needs a complex --dtype");
  }

  SampleType type() const {
    return storedType.value_or(floatingType(precision.value_or(Precision::Single), complex));
  }

  /// `data` need no samples.
  Job jobOn(const Array& data) const {
    TransformStep step{
        .basis = cosine ? Basis::Cosine : Basis::Fourier, .axes = axes, .precision = precision};
    for (int axis = 0; axes.empty() && axis < data.rank(); ++axis) step.axes.push_back(axis);
    return {data, Recipe().add(step)};
  }
};

}  // namespace fscope
