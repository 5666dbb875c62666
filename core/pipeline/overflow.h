#pragma once

#include "core/pipeline/fields.h"
#include "core/schedule/workbench.h"

namespace fscope {

/// Whether values as large as `magnitude` come near the largest that the precision holds.
bool nearsOverflow(double magnitude, Precision precision);

/// Throws the error that says how large the data are, and what to do.
[[noreturn]] void refuseOverflow(const Array& data, Precision precision);

/// Checks what was computed from `data`, but only where they are large enough for `growth` times as much to
/// overflow, or where a mask has amplified them far enough.
class OverflowGuard {
 public:
  OverflowGuard(Demand& demand, const Array& data, Precision precision, double growth);

  void checkSpectrum(Workbench& bench, const Geometry& geometry, void* values) const {
    if (isAtRisk_) check(bench, geometry, values, true);
  }
  void checkSignal(Workbench& bench, const Geometry& geometry, void* values, bool isAmplified = false) const {
    if (isAtRisk_ || isAmplified) check(bench, geometry, values, false);
  }

 private:
  void check(Workbench& bench, const Geometry& geometry, void* values, bool isSpectrum) const;

  Array data_;
  bool isAtRisk_;
  Demand::Piece<double> sums_;
};

/// A power of two near `magnitude` if its square would not fit single precision with room to spare, and
/// else 1.
double unitFor(double magnitude, Precision precision);

}  // namespace fscope
