#include "core/recipe/job.h"

#include <algorithm>

#include "core/data/axes.h"
#include "core/data/orientation.h"
#include "core/recipe/edges.h"

namespace fscope {

Job::Job(Array data, Recipe recipe)
    : FrequencyGrid(resolveTransform(data, recipe.transformChoices()), data.calibration),
      data_(std::move(data)),
      recipe_(std::move(recipe)) {}

Job Job::with(Recipe recipe) const {
  Job job(data_, std::move(recipe));
  job.provisional = provisional;
  return job;
}

bool Job::canInvert() const { return !transform().stored || transform().stored->part == Part::Complex; }

bool Job::isComplex(Layer layer) const {
  if (layer == Layer::Mask) return false;
  if (layer == Layer::Spectrum && transform().basis == Basis::Fourier) return true;
  return !transform().real;
}

Shape Job::shapeOf(Layer layer) const {
  if (layer == Layer::Spectrum) return transform().spectrumShape();
  if (layer == Layer::Mask) return transform().forFiltering().spectrumShape();
  if (isSource(layer)) return data_.shape();
  return transform().forFiltering().signalShape;
}

Layer Job::outputLayer() const {
  return recipe_.output.layer.value_or(recipe_.hasMasks() || transform().stored ? Layer::Result
                                                                                : Layer::Spectrum);
}

void requireLayer(const Job& job, Layer layer) {
  if (layer == Layer::Spectrum || layer == Layer::Mask || job.canInvert()) return;
  fail(
      "the file holds only the {} of a spectrum, which cannot be transformed back; export the complex "
      "spectrum for that",
      nameOf(job.transform().stored->part));
}

Identity identityOf(const Job& job, Layer layer) {
  const ArrayToken samples = job.data().token();
  const Transform& transform = job.transform();
  if (layer == Layer::Spectrum) {
    const bool isDensity = job.recipe().output.part == Part::Psd;
    return Identity::of(samples, transform, isDensity ? job.calibration() : Calibration());
  }
  if (job.isSource(layer)) return Identity::of(samples);
  const std::vector<Operation> masks =
      layer == Layer::Image ? std::vector<Operation>() : job.recipe().masks();
  const bool searches = std::ranges::count(masks, Stage::Search, stageOf) > 0;
  const auto chosen = job.recipe().findOr<TransformStep>();
  return Identity::of(samples, searches ? transform : transform.forFiltering(), masks, chosen.edges,
                      chosen.overlap, job.waves, masks.empty() ? Calibration() : job.calibration(),
                      layer == Layer::Image ? Layer::Result : layer);
}

std::vector<std::string> axisNotices(const Job& job) {
  const Transform& transform = job.transform();
  const int rank = job.data().rank();
  const std::string axes = formatAxes(transform.axes, rank);
  std::vector<std::string> notices;
  if (job.recipe().findOr<TransformStep>().axes.empty() && !job.data().spectrum) {
    if (transform.axes.size() > 2) {
      notices.push_back(
          fmt::format("the data are treated as a volume, over {}{}; --axes y,x treats them as frames", axes,
                      transform.tile > 0 ? ", and tiled along each" : ""));
    } else if (std::ssize(transform.axes) < rank) {
      notices.push_back(
          fmt::format("the data are treated as frames, over {}; --axes chooses otherwise", axes));
    }
  }
  if (const auto oblique = obliqueCellNotice(job.data(), transform.axes)) notices.push_back(*oblique);
  return notices;
}

std::optional<std::string> precisionNotice(const Job& job) {
  const Transform& transform = job.transform();
  // A trend takes the level out before the values are rounded.
  const bool losesLevel = transform.trend != Trend::None && job.outputLayer() == Layer::Spectrum;
  if (losesLevel || !outgrows(job.data(), transform.precision)) return std::nullopt;
  return fmt::format(
      "the integers reach {:.3g}, so {} precision rounds away small differences between them{}",
      job.data().boundsSoFar().magnitude(), nameOf(transform.precision),
      transform.precision == Precision::Single ? "; --precision double keeps them" : "");
}

}  // namespace fscope
