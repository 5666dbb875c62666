#include "core/methods/base/comparison/discrepancy.h"

#include <fmt/ranges.h>

#include <numeric>

#include "core/kernels/gaps.h"
#include "core/methods/base/comparison/any_values.h"
#include "core/pipeline/layers.h"

namespace fscope {

Discrepancy discrepancyOf(Lab& lab, const Job& job, Layer layer, const Array& given) {
  const Array& signal = job.data();
  const bool isSource = layer == Layer::Image;
  const int stretches = static_cast<int>(std::min<Index>(ceilDiv(signal.size(), 4096), 8192));
  const double unit = std::max({signal.bounds().magnitude(), given.bounds().magnitude(), 1e-300});
  const double scale = std::ldexp(1, -std::ilogb(unit));
  Demand demand;
  const auto spectrum = isSource ? std::nullopt : std::optional(LayerView(demand, job, layer));
  const Demand::Source own = demand.source(signal), other = demand.source(given);
  const auto widest = demand.buffer<WidestGap>(stretches);
  const auto sums = demand.buffer<double>(2);
  Discrepancy found;
  lab.run(demand, {}, [&](Workbench& bench) {
    const bool isSingle = isSource ? Samples{.type = signal.type()}.areSingle()
                                   : job.transform().precision == Precision::Single;
    visitPrecision(isSingle ? Precision::Single : Precision::Double, [&]<class Real>(Real) {
      Field<Real> expected = spectrum ? spectrum->field<Real>(bench, false)
                                      : boxField<Real>(bench[own], signal, resolveRanges({}, signal.shape()));
      expected.origin = {};
      const Samples values = denseSamples(bench[other], given.type(), signal.shape());
      const auto norms =
          bench.sum(MeasureGaps<Real>{expected, isSource, values, scale, stretches, bench[widest]}, sums, 2);
      // Against nothing but zeros, any difference is a whole one.
      found.relative = norms[1] > 0 ? std::sqrt(norms[0] / norms[1]) : norms[0] > 0 ? 1 : 0;
    });
    const WidestGap worst = std::ranges::max(bench.fetch(bench[widest], stretches), {}, &WidestGap::square);
    std::tie(found.largest, found.worst) = std::pair(std::sqrt(worst.square) / scale, worst.place);
  });
  return found;
}

Agreement::Agreement(const Array& expected, const Array& given, double tolerance, const Progress& progress)
    : total_(expected.size()), count_(std::min(expected.size(), given.size())), shape_(expected.shape()) {
  const double scale = 1 / std::max({expected.bounds().magnitude(), given.bounds().magnitude(), 1e-300});
  const AnyValues own(expected), other(given);
  const std::vector<double> squares = inRuns(count_, progress, [&](Range run) {
    double sum = 0;
    for (Index index = run.begin; index < run.end; ++index) sum += std::norm(own[index] * scale);
    return sum;
  });
  const double meanSquare = std::reduce(squares.begin(), squares.end()) / static_cast<double>(count_);
  const auto countIn = [&](Range run) {
    Index agreeing = 0, firstOther = count_, lastOther = 0;
    for (Index index = run.end - 1; index >= run.begin; --index) {
      const std::complex<double> value = own[index] * scale;
      if (std::norm(other[index] * scale - value) <=
          100 * tolerance * tolerance * std::max(std::norm(value), meanSquare)) {
        ++agreeing;
      } else {
        firstOther = index;
        lastOther = std::max(lastOther, index);
      }
    }
    return std::array{agreeing, firstOther, lastOther};
  };
  for (const auto& [agreeing, firstOther, lastOther] : inRuns(count_, progress, countIn)) {
    agreeing_ += agreeing;
    leading_ = std::min(leading_, firstOther);
    last_ = std::max(last_, lastOther);
  }
}

std::string Agreement::where() const {
  const auto percent = [&](Index part) {
    return std::floor(1000 * static_cast<double>(part) / static_cast<double>(total_)) / 10;
  };
  if (!isWhole() && last_ + 1 < count_ && 4 * (last_ - leading_) < total_)
    return fmt::format("they agree in {}% of the values, and differ only from ({}) to ({})",
                       percent(agreeing_), fmt::join(positionOf(leading_, shape_), ", "),
                       fmt::join(positionOf(last_, shape_), ", "));
  if (percent(leading_) >= 1 && leading_ > 2 && agreeing_ - leading_ < (total_ - leading_) / 2 + 1 &&
      total_ - leading_ > 1)
    return fmt::format("they agree in the first {}% of the values, as if a buffer were too short",
                       percent(leading_));
  return percent(agreeing_) >= 1 ? fmt::format("they agree in {}% of the values", percent(agreeing_))
                                 : "they agree almost nowhere";
}

}  // namespace fscope
