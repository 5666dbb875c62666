#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/round_trip.h"

namespace fscope {
namespace {

struct Verify {
  static constexpr MethodInfo info{
      .about = {"verify", "Verify",
                "Transform there and back, report the error, and fail if it is too large"},
      .example = "verify volume.mrc --device cuda",
      .stepFlags = "--axes --roi --basis --block --pad",
      .aim = MethodInfo::Aim::Check};

  static void parameters(Parameters&) {}

  static Work plan(const MethodInputs& inputs, Demand& demand) {
    const Job& job = *inputs.job;
    return [&job, trip = RoundTrip(demand, job)](Workbench& bench) {
      const Precision precision = job.transform().precision;
      // Each way may err by 2e-6 in single and 1e-13 in double.
      const double tolerance = precision == Precision::Single ? 4e-6 : 2e-13;
      const double error = trip.error(bench);
      if (!(error <= tolerance))
        fail("the round trip is off by {:.3g}, more than the {:.0e} that {} precision allows", error,
             tolerance, nameOf(precision));
      return Report{.values = {{.key = "axes", .data = axisNamesOf(job)},
                               {"round_trip_error", "round-trip error", "", error},
                               {"tolerance", "tolerance", "", tolerance}}};
    };
  }
};

}  // namespace

Method verifyMethod() { return methodOf<Verify>(); }

}  // namespace fscope
