#include "core/methods/base/phase/unwrapping.h"

#include "core/kernels/unwrapping.h"

namespace fscope {
namespace {

Transform cosineOver(const Transform& transform) {
  if (transform.signalShape[transform.axes.back()] < 2) fail("an axis of one sample cannot be unwrapped");
  Array signal(transform.signalShape, floatingType(transform.precision, false), nullptr);
  return resolveTransform(signal,
                          {.basis = Basis::Cosine, .axes = transform.axes, .precision = transform.precision});
}

}  // namespace

Unwrapper::Unwrapper(Demand& demand, const Job& job)
    : transform_(cosineOver(job.transform())),
      forward_(demand, Geometry::ofWork(transform_), Direction::Forward),
      inverse_(demand, geometry(), Direction::Inverse),
      phase_(demand.buffer<std::byte>(geometry().bytes())),
      tables_(demand.buffer<std::byte>(Tables(transform_).bytes())),
      sums_(demand.buffer<double>(3 * geometry().grid.frames())),
      offsets_(demand.buffer<double>(geometry().grid.frames())) {}

double Unwrapper::unwrap(Workbench& bench, const Geometry& geometry, void* wave) const {
  const Tables tables(transform_, bench[tables_]);
  bench.upload(bench[tables_], tables.contents(bench.progress()));
  const Geometry& own = this->geometry();
  void* values = phase(bench);
  double worst = 1;
  visitPrecision(own.precision, [&]<class Real>(Real) {
    MatchPhase<Real> match{geometry.signal<Complex<Real>>(wave), own.signal<Real>(values), nullptr};
    bench.run(PhaseCurvature<Real>{match.wave, match.unwrapped});
    forward_.apply(bench, tables, values);
    bench.run(SolveCurvature<Real>{own.spectrum<Real>(values), own.inverseScale()});
    inverse_.apply(bench, tables, values);

    // The differences leave a constant open.
    const std::vector<double> sums = bench.sum(match, sums_, sums_.count());
    std::vector<double> offsets;
    for (std::size_t first = 0; first < sums.size(); first += 3) {
      offsets.push_back(std::atan2(sums[first + 1], sums[first]));
      if (sums[first + 2] > 0)
        worst = std::min(worst, std::hypot(sums[first], sums[first + 1]) / sums[first + 2]);
    }
    bench.upload(bench[offsets_], offsets);
    match.offsets = bench[offsets_];
    bench.sum(match, sums_, sums_.count());
  });
  return worst;
}

}  // namespace fscope
