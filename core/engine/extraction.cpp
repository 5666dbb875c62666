#include "core/engine/extraction.h"

#include <algorithm>

#include "core/engine/engine.h"
#include "core/engine/layers.h"
#include "core/engine/spectrum.h"
#include "core/kernels/extract.h"

namespace fscope {
namespace {

bool writesHalf(const Job& job) {
  return job.recipe().output.half && job.outputLayer() == Layer::Spectrum &&
         job.transform().basis == Basis::Fourier;
}

/// The layer's axes that an output has: a mean over frames loses the others.
std::vector<int> outputAxes(const Job& job) {
  if (job.outputLayer() == Layer::Spectrum && job.transform().average.frames) return job.transform().axes;
  std::vector<int> axes(job.data().rank());
  for (int axis = 0; axis < std::ssize(axes); ++axis) axes[axis] = axis;
  return axes;
}

template <class T>
std::vector<T> select(const std::vector<T>& values, const std::vector<int>& axes) {
  std::vector<T> selected(axes.size());
  std::ranges::transform(axes, selected.begin(), [&](int axis) { return values[axis]; });
  return selected;
}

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
                        .transformShape = select(transform.paddedShape, kept),
                        .originalShape = select(transform.signalShape, kept),
                        .originalCalibration = select(job.calibration(), kept)};
  if (!transform.isAveraged()) record.originalPlacement = placementOfRegion(job.data(), transform.region);
  for (int axis = 0; axis < std::ssize(kept); ++axis) {
    if (transform.transforms(kept[axis])) record.axes.push_back(axis);
  }
  return record;
}

template <class Real>
Field<Real> outputField(Workbench& bench, const Job& job) {
  const Output& output = job.recipe().output;
  Field<Real> field = layerField<Real>(bench, job, job.outputLayer());
  if (!output.shift) field.origin = {};
  if (writesHalf(job)) field.origin[field.halvedAxis] = 0;

  return field;
}

}  // namespace

std::pair<Shape, SampleType> outputLayout(const Job& job) {
  const Transform& transform = job.transform();
  const Layer layer = job.outputLayer();
  const Part part = job.recipe().output.part;
  if (layer == Layer::Mask) fail<UsageError>("the mask can be shown, but not exported as an array");
  if (layer == Layer::Spectrum && !job.canInvert()) return {job.data().shape(), job.data().type()};
  layerDemand(job, layer);
  if (part == Part::Psd && (layer != Layer::Spectrum || transform.basis != Basis::Fourier))
    fail<UsageError>("only a Fourier spectrum has a power spectral density");
  if (layer == Layer::Spectrum && transform.isAveraged() && part == Part::Complex)
    fail<UsageError>("a mean over tiles or frames is one of a real part; choose one, such as --part psd");
  Shape shape = job.shapeOf(layer);
  if (writesHalf(job)) {
    if (!transform.real) fail("only real data have a half spectrum, and these are complex; leave out --half");
    shape[transform.axes.back()] = shape[transform.axes.back()] / 2 + 1;
  }
  return {select(shape, outputAxes(job)),
          floatingType(transform.precision, part == Part::Complex && job.isComplex(layer))};
}

template <class Real>
void extract(Workbench& bench, const Field<Real>& field, const std::vector<Range>& box, Part part,
             Array& target) {
  Extract<Real> kernel{.field = field,
                       .corner = {},
                       .boxExtents = {1, 1, 1, 1},
                       .part = part == Part::Complex && !isComplex(target.type()) ? Part::Real : part};
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    kernel.corner[maxAxes - box.size() + axis] = static_cast<int>(box[axis].begin);
    kernel.boxExtents[maxAxes - box.size() + axis] = static_cast<int>(box[axis].length());
  }
  const Index rows = Domain{kernel.boxExtents}.rows();
  const Range columns = box.back();
  const Index valueBytes = sampleBytes(target.type());
  // On the host the pieces only serve progress and cancelling.
  const Index piece = (bench.isOnHost() ? Index{256} << 20 : bench.exchangeLength<std::byte>()) / valueBytes;
  const Index rowsAtOnce = std::max<Index>(1, piece / columns.length());
  for (kernel.firstRow = 0; kernel.firstRow < rows; kernel.firstRow += rowsAtOnce) {
    kernel.rowCount = static_cast<int>(std::min(rowsAtOnce, rows - kernel.firstRow));
    for (Index first = 0; first < columns.length(); first += piece) {
      const Index done = kernel.firstRow * columns.length() + first;
      bench.progress().report("Collecting", static_cast<double>(done) / static_cast<double>(target.size()));
      kernel.corner[lastAxis] = static_cast<int>(columns.begin + first);
      kernel.boxExtents[lastAxis] = static_cast<int>(std::min(piece, columns.length() - first));
      std::byte* out = target.data() + done * valueBytes;
      kernel.out = bench.isOnHost() ? out : bench.exchange<std::byte>();
      bench.run(kernel);
      if (!bench.isOnHost())
        bench.download(out, kernel.out, Index{kernel.rowCount} * kernel.boxExtents[lastAxis] * valueBytes);
    }
  }
}

template void extract(Workbench&, const Field<float>&, const std::vector<Range>&, Part, Array&);
template void extract(Workbench&, const Field<double>&, const std::vector<Range>&, Part, Array&);

Array extractOutput(Workbench& bench, const Job& job, const std::vector<Range>& box) {
  const auto layout = outputLayout(job);
  const std::vector<int> axes = outputAxes(job);
  const std::vector<Range> ranges = resolveRanges(box, layout.first);
  std::vector<Range> layerBox(job.data().rank(), Range{0, 1});
  Shape shape;
  for (std::size_t index = 0; index < axes.size(); ++index) {
    layerBox[axes[index]] = ranges[index];
    shape.push_back(ranges[index].length());
  }
  Array array;
  visitPrecision(job.transform().precision, [&]<class Real>(Real) {
    // In this order, since the system counts memory as taken only once it has been written.
    const Field<Real> field = outputField<Real>(bench, job);
    array = Array(shape, layout.second);
    extract(bench, field, layerBox, job.recipe().output.part, array);
  });
  const bool isSpectrum = job.outputLayer() == Layer::Spectrum;
  array.calibration = select(isSpectrum ? job.spectrumCalibration() : job.calibration(), axes);
  if (isSpectrum && shape == layout.first) array.spectrum = recordOf(job);
  if (!isSpectrum) {
    for (std::size_t axis = 0; axis < layerBox.size() && job.outputLayer() != Layer::Image; ++axis)
      layerBox[axis].begin += job.transform().region[axis].begin;
    array.placement = placementOfRegion(job.data(), layerBox);
  }
  return array;
}

std::vector<std::complex<double>> gatherValues(Workbench& bench, const Job& job, Layer layer,
                                               const std::vector<std::vector<Index>>& positions,
                                               bool centredPhase) {
  if (layer == Layer::Mask) fail("the mask has pictures only");
  const Shape shape = job.shapeOf(layer);
  for (const auto& position : positions) {
    if (!std::ranges::equal(position, shape,
                            [](Index index, Index length) { return index >= 0 && index < length; }))
      fail("a position lies outside the {}, which is {}", nameOf(layer), formatShape(shape));
  }
  std::vector<std::complex<double>> values(positions.size());
  const Index atOnce = bench.exchangeLength<std::byte>() / Index{sizeof(Position) + sizeof(Complex<double>)};
  auto* out = bench.exchange<Complex<double>>();
  auto* listed = reinterpret_cast<Position*>(out + atOnce);
  visitPrecision(job.transform().precision, [&]<class Real>(Real) {
    const Field<Real> field = layerField<Real>(bench, job, layer, centredPhase);
    for (Index first = 0; first < std::ssize(positions); first += atOnce) {
      std::vector<Position> some(std::min(atOnce, std::ssize(positions) - first));
      for (Index index = 0; index < std::ssize(some); ++index)
        some[index] = overFourAxes(positions[first + index], 0);
      bench.upload(listed, some);
      bench.run(Gather<Real>{field, listed, static_cast<int>(some.size()), out});
      bench.download(&values[first], out, std::ssize(some) * Index{sizeof(*out)});
    }
  });
  if (!job.isComplex(layer)) {
    for (auto& value : values) value.imag(0);
  }
  return values;
}

}  // namespace fscope
