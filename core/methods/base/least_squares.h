#pragma once

#include <functional>
#include <span>
#include <vector>

namespace fscope {

struct Fit {
  std::vector<double> values;
  /// One σ of each, for residuals that are independent and as large as they came out.
  std::vector<double> errors;
  double squares = 0;  ///< Of the residuals.
};

/// It must not throw.
using Residuals = std::function<void(const std::vector<double>& values, std::span<double> residuals)>;

/// By Levenberg and Marquardt. `scales` are changes of the values that matter about alike, and over which
/// the residuals are still roughly linear.
Fit leastSquares(const std::vector<double>& start, const std::vector<double>& scales,
                 std::size_t residualCount, const Residuals& residuals);

/// The best polynomial through equally spaced samples, at those samples.
std::vector<double> polynomialThrough(const std::vector<double>& samples, int order);

}  // namespace fscope
