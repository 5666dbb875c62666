#pragma once

#include "core/methods/base/lab.h"
#include "core/recipe/job.h"

// How far an array is from the expected one, when both are read as long rows.
namespace fscope {

struct Discrepancy {
  double relative = 0;
  double largest = 0;
  Index worst = 0;
};

/// From a job's image, or from its spectrum as it is written. `given` has as many values. It runs on the
/// device.
Discrepancy discrepancyOf(Lab& lab, const Job& job, Layer layer, const Array& given);

/// Over the length of the shorter.
class Agreement {
 public:
  Agreement(const Array& expected, const Array& given, double tolerance, const Progress& progress);

  bool isWhole() const { return leading_ == count_; }

  /// The end of a sentence.
  std::string where() const;

 private:
  /// Values: the expected ones; those that were compared; those that agree; those before the first that does
  /// not; the last that does not.
  Index total_, count_, agreeing_ = 0, leading_ = count_, last_ = 0;
  Shape shape_;
};

}  // namespace fscope
