#include "core/methods/base/mean_image.h"

#include "core/kernels/mean_image.h"
#include "core/kernels/reduce.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/fields.h"

namespace fscope {
namespace {

double firstSampleOf(const Job& job) {
  const std::vector<Index> strides = denseStrides(job.data().shape());
  Index first = 0;
  for (std::size_t axis = 0; axis < strides.size(); ++axis)
    first += job.transform().region[axis].begin * strides[axis];
  return job.data().at(first).real();
}

}  // namespace

Job MeanImage::jobFor(const Job& job, Index least) {
  const int rank = job.data().rank();
  if (rank < 2) fail("this is measured in an image, and the data have one axis");
  if (isComplex(job.data().type()))
    fail("this is measured in a real image, and the data are complex; take their magnitude first");
  const Region& region = job.transform().region;
  if (std::min(region[rank - 2].length(), region[rank - 1].length()) < least)
    fail("the region is {}x{}, and this takes at least {} samples each way", region[rank - 2].length(),
         region[rank - 1].length(), least);
  Job plain =
      job.with(Recipe()
                   .add(TransformStep{.axes = {rank - 2, rank - 1}, .precision = job.transform().precision})
                   .add(RegionStep{region}));
  requireVariation(plain);
  return plain;
}

MeanImage::MeanImage(Demand& demand, const Job& job)
    : job_(job),
      metric_(requireMetric(job.calibration(), job.transform().axes)),
      level_(firstSampleOf(job)),
      scale_(1 / job.data().bounds().magnitude()),
      groups_(demand, job.data(), job.transform().region, job.data().rank() > 2),
      total_(demand.buffer<double>(1)) {
  if (const auto [least, most] = std::ranges::minmax(metric_.spacing); most > 1e4 * least)
    fail("a pixel of {:g} by {:g} {} is too oblong to measure in; check the spacing", metric_.spacing[0],
         metric_.spacing[1], metric_.unit);
  if (job.data().rank() > 2)
    sums_ = demand.kept(job.data(), "frame sums",
                        Identity::of(job.data().token(), job.transform().region, Purpose::Spectra),
                        Index{rows()} * columns() * Index{sizeof(double)}, Purpose::Spectra);
}

double MeanImage::write(Workbench& bench, const Geometry& geometry, void* target, double level,
                        int fade) const {
  const auto addFrames = [&](const Resident& resident) {
    groups_.forEach(bench, [&](const Samples& samples, const Position& extents, bool isFirst) {
      bench.run(Fold<double>{.source = samples,
                             .extents = extents,
                             .totals = reinterpret_cast<double*>(resident.values.data()),
                             .totalExtents = {1, 1, rows(), columns()},
                             .term = FoldTerm::Sum,
                             .goesOn = !isFirst});
    });
  };
  Samples sums;
  if (sums_)
    sums = {bench.provide(*sums_, addFrames).values.data(), SampleType::Float64, {0, 0, columns(), 1}};
  else
    groups_.forEach(bench, [&](const Samples& samples, const Position&, bool) { sums = samples; });
  const auto frames = static_cast<double>(frameCount());
  double total = 0;
  visitPrecision(geometry.precision, [&]<class Real>(Real) {
    const MeanPlane<Real> kernel{sums, frames, level, scale_, fade, geometry.signal<Real>(target)};
    total = bench.sum(kernel, total_, 1).front();
  });
  return total / geometry.transformSize();
}

double MeanImage::fill(Workbench& bench, const Geometry& geometry, void* target) const {
  return write(bench, geometry, target, level_, 0);
}

double MeanImage::fillFaded(Workbench& bench, const Geometry& geometry, void* target, int fade) const {
  const double mean = fill(bench, geometry, target);
  write(bench, geometry, target, level_ + mean / scale_, fade);
  return mean;
}

Report MeanImage::report() const {
  Report report = reportOn(job_, metric_.unit);
  if (const Index frames = frameCount(); frames > 1)
    report.notices.push_back(
        fmt::format("this is of the mean of {} frames; a region (--roi) can pick one", frames));
  return report;
}

}  // namespace fscope
