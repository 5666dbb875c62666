#include "core/methods/base/least_squares.h"

#include <cminpack.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fscope {
namespace {

/// MINPACK's steps and tolerances are shares of a value, so it works on values that all start here.
constexpr double workingLevel = 100;

struct ScaledProblem {
  const std::vector<double>& start;
  const std::vector<double>& scales;
  const Residuals& residuals;

  std::vector<double> valuesAt(const double* working) const {
    std::vector<double> values = start;
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index] += (working[index] - workingLevel) * scales[index];
    return values;
  }

  static int evaluate(void* self, int count, int, const double* working, double* out, int) {
    const auto& problem = *static_cast<const ScaledProblem*>(self);
    problem.residuals(problem.valuesAt(working), {out, static_cast<std::size_t>(count)});
    return 0;
  }
};

}  // namespace

Fit leastSquares(const std::vector<double>& start, const std::vector<double>& scales,
                 std::size_t residualCount, const Residuals& residuals) {
  const std::size_t size = start.size();
  const int n = static_cast<int>(size), m = static_cast<int>(residualCount);
  ScaledProblem problem{start, scales, residuals};
  std::vector<double> working(size, workingLevel), left(residualCount), jacobian(residualCount * size);
  std::vector<double> diagonal(size, 1), work(4 * size + residualCount);
  std::vector<int> pivots(size);
  int evaluations = 0;
  lmdif(&ScaledProblem::evaluate, &problem, m, n, working.data(), left.data(), 1e-9, 1e-9, 0, 200 * (n + 1),
        1e-10, diagonal.data(), 2, 0.1, 0, &evaluations, jacobian.data(), m, pivots.data(), work.data(),
        &work[size], &work[2 * size], &work[3 * size], &work[4 * size]);

  Fit fit{problem.valuesAt(working.data()), scales,
          std::inner_product(left.begin(), left.end(), left.begin(), 0.0)};
  if (m <= n) return fit;
  covar(n, jacobian.data(), m, pivots.data(), 1e-12, work.data());
  for (std::size_t index = 0; index < size; ++index)
    fit.errors[index] *= std::sqrt(jacobian[index * (residualCount + 1)] * fit.squares / (m - n));
  return fit;
}

std::vector<double> polynomialThrough(const std::vector<double>& samples, int order) {
  const auto [low, high] = std::ranges::minmax(samples);
  if (low == high) return samples;
  // By the polynomials that are orthogonal over the samples, each from the two before it.
  const auto count = static_cast<double>(samples.size());
  std::vector<double> fitted(samples.size()), before(samples.size()), own(samples.size(), 1);
  for (int degree = 0; degree <= order && degree < count; ++degree) {
    const double factor = std::transform_reduce(own.begin(), own.end(), samples.begin(), 0.0) /
                          std::transform_reduce(own.begin(), own.end(), own.begin(), 0.0);
    const double square = degree * degree, fall = square * (count * count - square) / (16 * square - 4);
    for (std::size_t index = 0; index < fitted.size(); ++index) {
      fitted[index] += factor * own[index];
      before[index] = (static_cast<double>(index) - (count - 1) / 2) * own[index] - fall * before[index];
    }
    own.swap(before);
  }
  return fitted;
}

}  // namespace fscope
