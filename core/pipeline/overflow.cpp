#include "core/pipeline/overflow.h"

#include <algorithm>

#include "core/kernels/extract.h"

namespace fscope {

// Ringing and an FFT's intermediate sums may exceed a bound some times over.
bool nearsOverflow(double magnitude, Precision precision) {
  return !(magnitude < (precision == Precision::Single ? 1e34 : 1e150));
}

void refuseOverflow(const Array& data, Precision precision) {
  fail(
      "the result overflows {} precision, since the data reach {:.3g}; if such values mark missing data, "
      "leave them out (--roi), and else {}",
      nameOf(precision), data.bounds().magnitude(),
      precision == Precision::Single ? "use --precision double" : "scale the data down");
}

OverflowGuard::OverflowGuard(Demand& demand, const Array& data, Precision precision, double growth)
    : data_(data),
      isAtRisk_(nearsOverflow(data.bounds().magnitude() * growth, precision)),
      sums_(demand.exchange<double>(2)) {}

void OverflowGuard::check(Workbench& bench, const Geometry& geometry, void* values, bool isSpectrum) const {
  visitPrecision(geometry.precision, [&]<class Real>(Real) {
    const Field<Real> field =
        isSpectrum ? spectrumField<Real>(geometry, values, 1) : signalField<Real>(geometry, values, 1);
    // A value less itself is 0 only if it is finite.
    if (bench.sum(Difference<Real>{field, field}, sums_, 2).front() == 0) return;
    if (isAtRisk_) refuseOverflow(data_, geometry.precision);
    fail("the filter amplifies some frequencies beyond {} precision; weaken it, or add a low pass",
         nameOf(geometry.precision));
  });
}

double unitFor(double magnitude, Precision precision) {
  if (magnitude == 0 || (magnitude >= 1e-8 && magnitude <= 1e8)) return 1;
  const double furthest = precision == Precision::Single ? 100 : 1000;
  return std::exp2(std::clamp(std::round(std::log2(magnitude)), -furthest, furthest));
}

}  // namespace fscope
