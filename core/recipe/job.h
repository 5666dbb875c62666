#pragma once

#include <optional>
#include <vector>

#include "core/data/identity.h"
#include "core/recipe/recipe.h"
#include "core/transform/frequency_grid.h"

namespace fscope {

/// A recipe applied to an array. Cheap to make and to copy, and safe to hand to another thread.
class Job : public FrequencyGrid {
 public:
  /// Throws if the recipe does not suit the data. Recipe::input is not applied here; see openInput.
  Job(Array data, Recipe recipe);

  const Array& data() const { return data_; }
  const Recipe& recipe() const { return recipe_; }

  /// The same data under another recipe.
  Job with(Recipe recipe) const;

  /// True if the Result and Removed layers exist: all but a stored magnitude, phase or the like.
  bool canInvert() const;

  /// True if the layer holds complex values.
  bool isComplex(Layer layer) const;

  Shape shapeOf(Layer layer) const;
  /// Whether the layer is the data themselves, with nothing to compute.
  bool isSource(Layer layer) const { return layer == Layer::Image && !transform().stored; }

  /// Output::layer with its default applied.
  Layer outputLayer() const;

  /// The shape or calibration is still changing, as while a region is dragged. The engine then makes
  /// no GPU plan for it.
  bool provisional = false;
  /// The sharp peaks that its masks remove, in cycles per sample. The engine finds them, and a filter
  /// subtracts them first.
  std::vector<std::vector<double>> waves;

 private:
  Array data_;
  Recipe recipe_;
};

/// Throws if the job has no such layer.
void requireLayer(const Job& job, Layer layer);

/// All that a layer's values depend on, the samples included.
Identity identityOf(const Job& job, Layer layer);

/// What the user should hear before trusting a filter or a measurement: how the axes were chosen if they were
/// not named, and whether the cell is oblique.
std::vector<std::string> axisNotices(const Job& job);

/// Says so if the job's precision loses what varies in the data.
std::optional<std::string> precisionNotice(const Job& job);

}  // namespace fscope
