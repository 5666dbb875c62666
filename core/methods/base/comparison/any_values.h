#pragma once

#include "core/data/array.h"
#include "core/data/thread_pool.h"
#include "core/kernels/base/samples.h"

namespace fscope {

/// The elements of an array that is at hand, whatever their type.
class AnyValues {
 public:
  explicit AnyValues(const Array& array) : samples_{array.data(), array.type()} {}

  /// Spectra, which are what is mostly read, spare the call to atOffset.
  std::complex<double> operator[](Index index) const {
    const auto value = samples_.type == SampleType::Complex128 ? samples_.as<Complex<double>>()[index]
                       : samples_.type == SampleType::Complex64
                           ? valueAs<Complex<double>>(samples_.as<Complex<float>>()[index])
                           : samples_.atOffset<Complex<double>>(index);
    return {value.re, value.im};
  }

 private:
  Samples samples_;
};

/// Calls `work(range)` on several threads for runs that cover `count` elements, and returns its results in
/// order.
template <class Work>
auto inRuns(Index count, const Progress& progress, const Work& work) {
  constexpr Index length = 1 << 14;
  std::vector<decltype(work(Range()))> results(ceilDiv(count, length));
  parallelFor(std::ssize(results), [&](Index run) {
    progress.check();
    results[run] = work(Range{run * length, std::min(count, (run + 1) * length)});
  });
  return results;
}

}  // namespace fscope
