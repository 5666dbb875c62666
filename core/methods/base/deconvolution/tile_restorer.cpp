#include "core/methods/base/deconvolution/tile_restorer.h"

#include "core/data/fast_lengths.h"
#include "core/kernels/richardson_lucy.h"
#include "core/methods/base/measuring.h"

namespace fscope {
namespace {

Spread wrapped(Spread psf, const Shape& shape) {
  psf.wrapInto(shape);
  return psf;
}

}  // namespace

Shape Blur::workShape(Shape shape) const {
  for (const int axis : extends() ? psf.axes : std::vector<int>()) {
    const Index length = shape[axis], reach = psf.values.shape()[axis];
    // Wiener's filter reaches further than the PSF. Twice the length mirrors the data without any jump.
    shape[axis] = isWiener()
                      ? std::min(2 * length, nextEvenFastLength(length + 4 * std::max<Index>(reach, 8)))
                      : nextEvenFastLength(length + reach / 2 * 2);
  }
  return shape;
}

Shape Blur::halo() const {
  Shape halo(psf.values.rank());
  for (const int axis : psf.axes)
    halo[axis] = extends() ? std::max<Index>(psf.values.shape()[axis], 24) : maxAxisLength;
  return halo;
}

TileRestorer::TileRestorer(Demand& demand, const Blur& blur, const Array& tile, const Array& owner,
                           const Identity& subject)
    : blur_(blur),
      source_(demand.source(tile)),
      shape_(blur.workShape(tile.shape())),
      grid_(demand, shape_, blur.psf.axes, blur.precision, blur.real),
      transfer_(demand, wrapped(blur.psf, shape_), shape_, blur.precision, blur.real),
      work_(grid_.reserve(demand)),
      coverage_(!blur.isWiener() && blur.extends() ? grid_.reserve(demand) : work_),
      estimates_(demand.kept(owner, "estimates", subject,
                             blur.isWiener() ? 0 : startOffset() + grid_.geometry().bytes(),
                             Purpose::Spectra)) {
  expectTransforms(demand, shape_, blur.isWiener() ? 3 : 4 * static_cast<double>(blur.choices.iterations));
  demand.output(grid_.geometry().bytes());
}

Index TileRestorer::startOffset() const {
  return blur_.choices.accelerates ? roundUp(grid_.geometry().bytes(), bufferAlignment) : 0;
}

template <class Real>
void TileRestorer::iterate(Workbench& bench, std::byte* estimate, Index done) const {
  const Geometry& geometry = grid_.geometry();
  const Array& tile = source_.array;
  const Block<Real> work = geometry.signal<Real>(bench[work_]);
  const auto valuesOf = [](std::byte* buffer) { return reinterpret_cast<Real*>(buffer); };
  grid_.forward(bench, work.data);
  transfer_.filter(bench, grid_, work.data, Product::Convolution);
  bench.run(DivideIntoData<Real>{
      {bench[source_], tile.type(), geometry.arrange(denseStrides(tile.shape()), Index{0})},
      geometry.arrange(tile.shape(), 1),
      static_cast<Real>(std::max(blur_.floor, blur_.largest * std::numeric_limits<Real>::epsilon())),
      work});
  grid_.forward(bench, work.data);
  transfer_.filter(bench, grid_, work.data, Product::Correlation);
  const double momentum =
      blur_.choices.accelerates ? static_cast<double>(done) / static_cast<double>(done + 3) : 0;
  bench.run(CorrectEstimate<Real>{work, valuesOf(estimate), valuesOf(estimate + startOffset()),
                                  blur_.extends() ? valuesOf(bench[coverage_]) : nullptr,
                                  static_cast<Real>(blur_.floor), static_cast<Real>(momentum)});
}

Array TileRestorer::on(Workbench& bench, const std::vector<Range>& box, const Watcher& goesOn) const {
  const Array& tile = source_.array;
  transfer_.compute(bench);
  if (blur_.isWiener()) {
    goesOn(0);
    grid_.transform(bench, {bench[source_], tile.type(), tile.shape()}, Beyond::Mirror, bench[work_]);
    transfer_.filter(bench, grid_, bench[work_], Product::Wiener, blur_.choices.balance);
    return grid_.take(bench, bench[work_], box);
  }
  const WorkGrid::Content ones{nullptr, tile.type(), tile.shape()};
  if (blur_.extends()) {
    grid_.place(bench, ones, Beyond::Zero, bench[coverage_]);
    grid_.forward(bench, bench[coverage_]);
    transfer_.filter(bench, grid_, bench[coverage_], Product::Correlation);
  }
  Index done = bench.isCurrent(estimates_)
                   ? std::any_cast<Index>(bench.provide(estimates_, [](const Resident&) {}).notes)
                   : 0;
  if (done > blur_.choices.iterations) done = 0;
  bench.outdate(estimates_);
  const auto advance = [&](Resident& resident) {
    std::byte* estimate = resident.values.data();
    if (done == 0) grid_.place(bench, ones, Beyond::Nearest, estimate, blur_.largest);
    if (done == 0 && startOffset() > 0) grid_.copy(bench, estimate, estimate + startOffset());
    grid_.copy(bench, estimate + startOffset(), bench[work_]);
    for (; done < blur_.choices.iterations && goesOn(done); ++done)
      visitPrecision(blur_.precision, [&]<class Real>(Real) { iterate<Real>(bench, estimate, done); });
    resident.notes = done;
  };
  return grid_.take(bench, bench.provide(estimates_, advance).values.data(), box);
}

}  // namespace fscope
