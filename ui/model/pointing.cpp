#include "ui/model/pointing.h"

#include <fmt/ranges.h>

#include "core/parameters/typed_values.h"
#include "ui/model/probe_place.h"

namespace fscope::ui {

std::string pointedValue(const Parameter& parameter, const Document& document) {
  const Job& job = document.job();
  const int rank = job.data().rank();
  const bool takesSpots = parameter.spec.pointed == Spec::Pointed::Spots;
  std::vector<std::string> items;
  for (const Probe& probe : document.view().probes) {
    if (takesSpots && frequencyOf(probe, job)) {
      std::vector<double> bins = probe.cycles;
      for (std::size_t at = 0; at < bins.size(); ++at) {
        const auto length = static_cast<double>(job.transform().region[probe.axes[at]].length());
        bins[at] = std::round(1000 * bins[at] * length) / 1000 + 0.0;  // Adding 0 drops the sign of -0.
      }
      items.push_back(fmt::format("{}", fmt::join(bins, ",")));
    } else if (!takesSpots && probe.kind == Probe::Kind::Box &&
               probe.axes == std::vector{rank - 2, rank - 1} && rank > 1) {
      const ProbePlace place{{}, {probe.from.x(), probe.from.y()}, {probe.to.x(), probe.to.y()}};
      items.push_back(formatRegion({place.rows(), place.columns()}));
    }
  }
  // Further boxes read the map, and must not move its zero.
  if (parameter.spec.pointed == Spec::Pointed::Box && !parameter.isRepeatable() && !items.empty())
    return items.front();
  const std::size_t count = !parameter.isRepeatable() ? 1 : takesSpots ? 2 : items.size();
  return items.size() < count ? "" : fmt::format("{}", fmt::join(std::span(items).last(count), ";"));
}

}  // namespace fscope::ui
