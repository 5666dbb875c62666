#include "core/pipeline/extraction.h"

#include <algorithm>

#include "core/kernels/extract.h"
#include "core/pipeline/fields.h"
#include "core/recipe/output_layout.h"

namespace fscope {
namespace {

/// Only squares can leave the range of their precision once the spectrum itself has fitted.
void checkSquares(const Job& job, double scale, const Array& output) {
  const Precision precision = job.transform().precision;
  const double magnitude = job.data().bounds().magnitude() * scale;
  const auto size = static_cast<double>(job.transform().transformSize());
  if (nearsOverflow(std::pow(magnitude * size, 2), precision) && output.bounds().nonFinite > 0)
    refuseOverflow(job.data(), precision);
  if (precision == Precision::Single && magnitude > 0 && magnitude < 1e-12 &&
      output.bounds().magnitude() < 1e-30)
    fail("the {} is too small for single precision; use --precision double",
         nameOf(job.recipe().output.part));
}

/// How a box is copied straight from the field's memory, if that holds the array's values and little between
/// them.
template <class Real>
std::optional<CopyShape> directCopyOf(const Field<Real>& field, const Position& box, const Array& array) {
  const Strides& strides = field.samples.strides;
  if (field.storage != Storage::Dense || field.samples.type != array.type() || field.scale != 1 ||
      field.origin != Position{} || field.hasBinFactor() || field.samples.pivot != nullptr || box[0] > 1 ||
      strides[lastAxis] != 1)
    return std::nullopt;
  const Index bytes = sampleBytes(array.type()), row = box[lastAxis] * bytes,
              pitch = box[2] > 1 ? strides[2] * bytes : row;
  const CopyShape shape{row, box[2], row, pitch, box[1], box[1] > 1 ? strides[1] * bytes : box[2] * pitch};
  if (pitch < row || shape.devicePlanePitch < box[2] * pitch || 2 * shape.deviceBytes() > 3 * array.bytes())
    return std::nullopt;
  return shape.deviceBytes() == array.bytes() ? CopyShape{array.bytes()} : shape;
}

}  // namespace

template <class Real>
void extract(Workbench& bench, const Demand::Piece<std::byte>& exchange, const Field<Real>& field,
             const std::vector<Range>& box, Part part, Array& target) {
  Extract<Real> kernel{.field = field,
                       .corner = {},
                       .boxExtents = {1, 1, 1, 1},
                       .part = part == Part::Complex && !isComplex(target.type()) ? Part::Real : part};
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    kernel.corner[maxAxes - box.size() + axis] = static_cast<int>(box[axis].begin);
    kernel.boxExtents[maxAxes - box.size() + axis] = static_cast<int>(box[axis].length());
  }
  if (const auto direct = directCopyOf(field, kernel.boxExtents, target);
      direct && !bench.isOnHost() && part == Part::Complex) {
    bench.progress().report("Collecting", 0);
    return bench.download(target.data(), shifted(field.samples, kernel.corner).data, *direct);
  }
  const Index rows = Domain{kernel.boxExtents}.rows();
  const Range columns = box.back();
  const Index valueBytes = sampleBytes(target.type());
  // On the host the pieces only serve progress and cancelling.
  const Index piece = (bench.isOnHost() ? Index{256} << 20 : exchange.count()) / valueBytes;
  const Index rowsAtOnce = std::max<Index>(1, piece / columns.length());
  for (kernel.firstRow = 0; kernel.firstRow < rows; kernel.firstRow += rowsAtOnce) {
    kernel.rowCount = static_cast<int>(std::min(rowsAtOnce, rows - kernel.firstRow));
    for (Index first = 0; first < columns.length(); first += piece) {
      const Index done = kernel.firstRow * columns.length() + first;
      bench.progress().report("Collecting", static_cast<double>(done) / static_cast<double>(target.size()));
      kernel.corner[lastAxis] = static_cast<int>(columns.begin + first);
      kernel.boxExtents[lastAxis] = static_cast<int>(std::min(piece, columns.length() - first));
      std::byte* out = target.data() + done * valueBytes;
      kernel.out = bench.isOnHost() ? out : bench[exchange];
      bench.run(kernel);
      if (!bench.isOnHost())
        bench.download(out, kernel.out, {Index{kernel.rowCount} * kernel.boxExtents[lastAxis] * valueBytes});
    }
  }
}

template void extract(Workbench&, const Demand::Piece<std::byte>&, const Field<float>&,
                      const std::vector<Range>&, Part, Array&);
template void extract(Workbench&, const Demand::Piece<std::byte>&, const Field<double>&,
                      const std::vector<Range>&, Part, Array&);

Array extractOutput(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view,
                    const std::vector<Range>& box) {
  const Job& job = view.job();
  const Output& output = job.recipe().output;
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
    require(!output.centredPhase || !view.job().transform().isAveraged() || output.part < Part::Phase,
            "a mean of phases, real or imaginary parts has its origin at the corner (--origin)");
    Field<Real> field = view.field<Real>(bench, output.centredPhase);
    if (!output.shift) field.origin = {};
    if (writesHalf(job)) field.origin[field.halvedAxis] = 0;
    array = Array(shape, layout.second);
    extract(bench, exchange, field, layerBox, output.part, array);
    if (output.part == Part::Power || output.part == Part::Psd)
      checkSquares(job, view.layer() == Layer::Spectrum ? field.scale : 1, array);
  });
  describeOutput(job, layerBox, array);
  return array;
}

void requireWithin(const Job& job, Layer layer, const std::vector<std::vector<Index>>& positions) {
  if (layer == Layer::Mask) fail("the mask has pictures only");
  const Shape shape = job.shapeOf(layer);
  for (const auto& position : positions) {
    if (!std::ranges::equal(position, shape,
                            [](Index index, Index length) { return index >= 0 && index < length; }))
      fail("a position lies outside the {}, which is {}", nameOf(layer), formatShape(shape));
  }
}

std::vector<std::complex<double>> gatherValues(Workbench& bench, const Demand::Piece<std::byte>& exchange,
                                               const LayerView& view,
                                               const std::vector<std::vector<Index>>& positions,
                                               bool centredPhase) {
  const Job& job = view.job();
  const Layer layer = view.layer();
  requireWithin(job, layer, positions);
  std::vector<std::complex<double>> values(positions.size());
  const Index atOnce = exchange.count() / Index{sizeof(Position) + sizeof(Complex<double>)};
  auto* out = reinterpret_cast<Complex<double>*>(bench[exchange]);
  auto* listed = reinterpret_cast<Position*>(out + atOnce);
  visitPrecision(job.transform().precision, [&]<class Real>(Real) {
    const Field<Real> field = view.field<Real>(bench, centredPhase);
    for (Index first = 0; first < std::ssize(positions); first += atOnce) {
      std::vector<Position> some(std::min(atOnce, std::ssize(positions) - first));
      for (Index index = 0; index < std::ssize(some); ++index)
        some[index] = overFourAxes(positions[first + index], 0);
      bench.upload(listed, some);
      bench.run(Gather<Real>{field, listed, static_cast<int>(some.size()), out});
      bench.download(&values[first], out, {std::ssize(some) * Index{sizeof(*out)}});
    }
  });
  if (!job.isComplex(layer)) {
    for (auto& value : values) value.imag(0);
  }
  return values;
}

}  // namespace fscope
