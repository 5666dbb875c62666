#include "core/pipeline/spread.h"

#include "core/data/axes.h"
#include "core/data/text.h"
#include "core/data/units.h"
#include "core/parameters/typed_values.h"

namespace fscope {
namespace {

/// With another length along one axis. `sharesOf` lists the new places of a sample, each with its factor.
Array redistributed(const Array& values, int axis, Index length,
                    const std::function<std::vector<std::pair<Index, double>>(Index)>& sharesOf) {
  Shape shape = values.shape();
  const Index before = std::exchange(shape[axis], length), inner = denseStrides(shape)[axis];
  Array result(shape, SampleType::Complex128);
  const auto in = values.values<std::complex<double>>();
  const auto out = result.values<std::complex<double>>();
  std::ranges::fill(out, 0);
  for (Index from = 0; from < before; ++from) {
    for (const auto& [to, share] : sharesOf(from)) {
      for (Index line = 0; line < values.size() / before; ++line)
        out[(line / inner * length + to) * inner + line % inner] +=
            share * in[(line / inner * before + from) * inner + line % inner];
    }
  }
  return result;
}

/// `ratio` is the old spacing over the new. Samples are gathered by area onto a coarser grid, and
/// interpolated linearly onto a finer one.
Array resampled(const Array& values, int axis, double ratio) {
  const Index middle = values.shape()[axis] / 2;
  const double reach = ratio > 1 ? ratio : (1 + ratio) / 2;
  const auto half = static_cast<Index>(std::ceil(static_cast<double>(middle) * ratio + reach) - 1);
  return redistributed(values, axis, 2 * half + 1, [&](Index from) {
    const double place = static_cast<double>(from - middle) * ratio;
    std::vector<std::pair<Index, double>> shares;
    double total = 0;
    for (auto to = std::max(-half, static_cast<Index>(std::ceil(place - reach)));
         to <= half && static_cast<double>(to) < place + reach; ++to)
      total +=
          shares.emplace_back(to + half, std::min(reach - std::abs(static_cast<double>(to) - place), ratio))
              .second;
    for (auto& share : shares) share.second /= total;
    return shares;
  });
}

std::vector<int> axesFor(int count, const Job& job, std::string_view name) {
  const int rank = job.data().rank();
  const bool areNamed = !job.recipe().findOr<TransformStep>().axes.empty();
  if (count > rank) fail("the {} has {} axes, and the data only {}; the data come first", name, count, rank);
  if (areNamed && std::ssize(job.transform().axes) != count)
    fail("the {} has {} axes, but {} were chosen ({})", name, count, job.transform().axes.size(),
         formatAxes(job.transform().axes, rank));
  return areNamed ? job.transform().axes : axesFrom(rank - count, rank);
}

Shape onlyAlong(const Shape& shape, const std::vector<int>& axes) {
  Shape kept(shape.size(), 1);
  for (const int axis : axes) kept[axis] = shape[axis];
  return kept;
}

}  // namespace

Spread Spread::ofFile(const Array& kernel, const Job& job, std::string_view name,
                      const std::vector<int>& axes) {
  const int rank = job.data().rank();
  const Shape data = job.transform().forFiltering().signalShape;
  Spread spread{.axes = axes.empty() ? axesFor(kernel.rank(), job, name) : axes,
                .isReal = !isComplex(kernel.type())};
  Shape shape(rank, 1);
  for (int own = 0; own < kernel.rank(); ++own) shape[spread.axes[own]] = kernel.shape()[own];
  spread.values = Array(shape, SampleType::Complex128);
  const Array wide = kernel.converted(SampleType::Complex128);
  std::ranges::copy(wide.values<std::complex<double>>(), spread.numbers().begin());
  if (kernel.rank() == 1 && rank > 1 && axes.empty() && job.recipe().findOr<TransformStep>().axes.empty())
    spread.notices.push_back(
        fmt::format("the {} has one axis, and acts along x; --axes chooses another", name));

  bool isResampled = false;
  for (int own = 0; own < kernel.rank(); ++own) {
    const int axis = spread.axes[own];
    const AxisScale &given = kernel.calibration[own], &wanted = job.calibration()[axis];
    if (!given.spacing || !wanted.spacing || given.unit.empty() != wanted.unit.empty()) continue;
    const auto factor = unitFactor(given.unit, wanted.unit);
    if (!factor)
      fail("the {}'s spacing is in {} and the data's in {}; give one for both (--spacing)", name, given.unit,
           wanted.unit);
    const double ratio = *given.spacing * *factor / *wanted.spacing;
    // Headers round a spacing to a few digits.
    if (std::abs(ratio - 1) < 1e-3) continue;
    if (ratio * static_cast<double>(shape[axis]) > 4 * static_cast<double>(data[axis]))
      fail(
          "at its spacing of {}, the {} is far larger than the data at {}; if a spacing is wrong, give one "
          "for both (--spacing)",
          formatSpacing(kernel.calibration), name, formatSpacing(job.calibration()));
    spread.values = resampled(spread.values, axis, ratio);
    isResampled = true;
  }
  if (isResampled)
    spread.notices.push_back(fmt::format("the {} was resampled from a spacing of {} to {}", name,
                                         formatSpacing(kernel.calibration),
                                         formatSpacing(alongAxes(job.calibration(), spread.axes))));
  if (std::ranges::all_of(spread.axes, [&](int axis) { return spread.values.shape()[axis] > data[axis]; }))
    fail("the {}, {}, is larger than the data, {}; the data come first", name,
         formatShape(alongAxes(spread.values.shape(), spread.axes)), formatShape(data));
  return spread;
}

Spread Spread::gaussian(std::string_view sigmas, const Job& job) {
  const std::vector<std::string_view> pieces = split(sigmas, ',');
  Spread spread{.axes = pieces.size() == 1 ? job.transform().axes
                                           : axesFor(static_cast<int>(pieces.size()), job, "PSF")};
  const Job along = job.with(Recipe().add(TransformStep{.axes = spread.axes}));
  spread.values = Array(Shape(job.data().rank(), 1), SampleType::Complex128);
  spread.numbers()[0] = 1;
  std::string unit = "px";
  // From the end, since a number without a unit takes the next one.
  for (std::size_t own = spread.axes.size(); own-- > 0;) {
    const std::string typed(trim(pieces[std::min(own, pieces.size() - 1)]));
    const auto number = parseQuantity(typed);
    const Quantity sigma = parsePeriod(number && number->second.empty() ? typed + unit : typed);
    unit = sigma.unit;
    const double samples = sigma.value / along.spacingIn(unit)[own];
    const int axis = spread.axes[own];
    if (!(samples < static_cast<double>(job.transform().region[axis].length())))
      fail("a PSF with a standard deviation of {} is larger than the data", typed);
    const auto half = static_cast<Index>(std::ceil(4 * samples));
    spread.values = redistributed(spread.values, axis, 2 * half + 1, [&](Index) {
      std::vector<std::pair<Index, double>> shares;
      for (Index to = -half; to <= half; ++to)
        shares.emplace_back(to + half, std::exp(-std::pow(static_cast<double>(to) / samples, 2) / 2));
      return shares;
    });
  }
  return spread;
}

void Spread::wrapInto(const Shape& data) {
  for (const int axis : axes) {
    const Index length = values.shape()[axis], room = data[axis];
    if (length <= room) continue;
    values = redistributed(values, axis, room, [&](Index from) {
      return std::vector{std::pair(((from - length / 2 + room / 2) % room + room) % room, 1.0)};
    });
  }
}

TransferFunction::TransferFunction(Demand& demand, const Spread& spread, const Shape& shape,
                                   Precision precision, bool real)
    : values_(spread.values.converted(floatingType(precision, !real))),
      grid_(demand, onlyAlong(shape, spread.axes), spread.axes, precision, real),
      samples_(demand.buffer<std::byte>(values_.bytes())),
      spectrum_(grid_.reserve(demand)) {}

void TransferFunction::compute(Workbench& bench) const {
  bench.upload(bench[samples_], std::vector(values_.data(), values_.data() + values_.bytes()));
  grid_.placeCentred(bench, {bench[samples_], values_.type(), values_.shape()}, bench[spectrum_]);
  grid_.forward(bench, bench[spectrum_]);
}

void TransferFunction::multiply(Workbench& bench, const Geometry& geometry, void* spectrum) const {
  visitPrecision(geometry.precision, [&]<class Real>(Real) {
    bench.run(MultiplySpectra<Real>{geometry.spectrum<Complex<Real>>(spectrum),
                                    grid_.geometry().spectrum<Complex<Real>>(bench[spectrum_]),
                                    Product::Convolution, 1});
  });
}

}  // namespace fscope
