#pragma once

#include "core/data/array.h"

namespace fscope {

/// Over the finite elements. Of complex data, `min` and `max` span both components.
struct Statistics {
  double min = 0;
  double max = 0;
  std::complex<double> mean;
  Index nonFinite = 0;
};

Statistics statistics(const Array& array, const Progress& progress = {});

/// The statistics of an array, from those of its parts.
class StatisticsTally {
 public:
  void add(const Statistics& part, Index size);
  const Statistics& result() const { return all_; }

 private:
  Statistics all_;
  Index finite_ = 0;
};

/// What Array::bounds keeps. Far quicker than statistics(), and free for integers of up to 16 bits.
ValueBounds scanBounds(const Array& array, const Progress& progress);

/// Array::bounds(), but from a scan for narrow integers too.
ValueBounds exactBounds(const Array& array, const Progress& progress = {});

/// True if all elements are equal, in the box that ranges for the last axes give.
bool isConstant(const Array& array, const std::vector<Range>& ranges = {});

}  // namespace fscope
