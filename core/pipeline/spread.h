#pragma once

#include <complex>
#include <string>
#include <vector>

#include "core/pipeline/work_grid.h"
#include "core/recipe/job.h"

namespace fscope {

/// A kernel or a PSF, brought onto the samples of a job's data.
struct Spread {
  /// Along `axes`, or the job's if those were named, or else the last ones. Where its spacing differs it is
  /// resampled, keeping its sum. `name` is for messages.
  static Spread ofFile(const Array& kernel, const Job& job, std::string_view name,
                       const std::vector<int>& axes = {});

  /// From standard deviations as typed: one for all of the job's axes, or one for each.
  static Spread gaussian(std::string_view sigmas, const Job& job);

  /// What reaches past data of that shape comes round, as in a periodic convolution.
  void wrapInto(const Shape& data);

  Array values;  ///< Complex128 of the data's rank, with length 1 along the other axes.
  std::vector<int> axes;
  bool isReal = true;
  std::vector<std::string> notices;

  std::span<std::complex<double>> numbers() { return values.values<std::complex<double>>(); }
};

/// Reserves the spectrum of a spread, for a grid of that shape.
class TransferFunction {
 public:
  TransferFunction(Demand& demand, const Spread& spread, const Shape& shape, Precision precision, bool real);

  void compute(Workbench& bench) const;
  /// A spectrum whose last transformed axes are those of the spread.
  void multiply(Workbench& bench, const Geometry& geometry, void* spectrum) const;
  /// From a spectrum to the signal of its product.
  void filter(Workbench& bench, const WorkGrid& grid, void* data, Product product, double balance = 0) const {
    grid.multiply(bench, data, grid_, bench[spectrum_], product, balance);
    grid.inverse(bench, data);
  }

 private:
  Array values_;
  WorkGrid grid_;
  WorkGrid::Buffer samples_, spectrum_;
};

}  // namespace fscope
