#include "core/recipe/output_layout.h"

namespace fscope {
namespace {

SpectrumRecord recordOf(const Job& job) {
  const Transform& transform = job.transform();
  const std::vector<int> kept = outputAxes(job);
  SpectrumRecord record{.basis = transform.basis,
                        .norm = transform.norm,
                        .part = job.recipe().output.part,
                        .shifted = job.recipe().output.shift && transform.basis == Basis::Fourier,
                        .half = writesHalf(job),
                        .block = transform.block,
                        .window = transform.stored ? transform.stored->window : transform.window,
                        .realSource = transform.real,
                        .averaged = transform.isAveraged(),
                        .transformShape = alongAxes(transform.paddedShape, kept),
                        .originalShape = alongAxes(transform.signalShape, kept),
                        .originalCalibration = alongAxes(job.calibration(), kept)};
  record.centredPhase =
      job.recipe().output.centredPhase && transform.basis == Basis::Fourier && !transform.isAveraged();
  if (!transform.isAveraged()) record.originalPlacement = placementOfRegion(job.data(), transform.region);
  for (int axis = 0; axis < std::ssize(kept); ++axis) {
    if (transform.transforms(kept[axis])) record.axes.push_back(axis);
  }
  return record;
}

}  // namespace

bool writesHalf(const Job& job) {
  return job.recipe().output.half && job.outputLayer() == Layer::Spectrum &&
         job.transform().basis == Basis::Fourier;
}

std::vector<int> outputAxes(const Job& job) {
  if (job.outputLayer() == Layer::Spectrum && job.transform().averagesFrames) return job.transform().axes;
  return axesFrom(0, job.data().rank());
}

std::pair<Shape, SampleType> outputLayout(const Job& job) {
  const Transform& transform = job.transform();
  const Layer layer = job.outputLayer();
  const Part part = job.recipe().output.part;
  if (layer == Layer::Mask) fail<UsageError>("the mask can be shown, but not exported as an array");
  if (layer == Layer::Spectrum && !job.canInvert()) return {job.data().shape(), job.data().type()};
  requireLayer(job, layer);
  if (part == Part::Psd && (layer != Layer::Spectrum || transform.basis != Basis::Fourier))
    fail<UsageError>("only a Fourier spectrum has a power spectral density");
  if (layer == Layer::Spectrum && transform.isAveraged() && part == Part::Complex)
    fail<UsageError>("a mean over tiles or frames is one of a real part; choose one, such as --part psd");
  Shape shape = job.shapeOf(layer);
  if (writesHalf(job)) {
    if (!transform.real) fail("only real data have a half spectrum, and these are complex; leave out --half");
    shape[transform.axes.back()] = shape[transform.axes.back()] / 2 + 1;
  }
  return {alongAxes(shape, outputAxes(job)),
          floatingType(transform.precision, part == Part::Complex && job.isComplex(layer))};
}

void describeOutput(const Job& job, std::vector<Range> layerBox, Array& array) {
  const bool isSpectrum = job.outputLayer() == Layer::Spectrum;
  array.calibration = alongAxes(isSpectrum ? job.spectrumCalibration() : job.calibration(), outputAxes(job));
  if (isSpectrum && array.shape() == outputLayout(job).first) array.spectrum = recordOf(job);
  if (!isSpectrum) {
    for (std::size_t axis = 0; axis < layerBox.size() && job.outputLayer() != Layer::Image; ++axis)
      layerBox[axis].begin += job.transform().region[axis].begin;
    array.placement = placementOfRegion(job.data(), layerBox);
    const Part part = job.recipe().output.part;
    if (part == Part::LogMagnitude || part == Part::Power || part == Part::Phase)
      array.placement.valueUnit.clear();
  }
}

}  // namespace fscope
