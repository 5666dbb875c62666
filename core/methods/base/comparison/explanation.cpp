#include "core/methods/base/comparison/explanation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/data/axes.h"

namespace fscope {
namespace {

/// `count` is the number of samples in one transform.
std::string scaleClause(double scale, double count, double error) {
  const auto is = [&](double value) { return std::abs(scale / value - 1) < std::max(1e-5, 10 * error); };
  if (count > 1 && is(1 / std::sqrt(count)))
    return fmt::format("divided by the square root of {:.0f}", count);
  if (count > 1 && is(std::sqrt(count))) return fmt::format("multiplied by the square root of {:.0f}", count);
  const bool divides = std::abs(scale) < 0.75;
  const double factor = divides ? 1 / scale : scale;
  const bool isWhole = std::abs(factor) < 1e15 && is(divides ? 1 / std::round(factor) : std::round(factor));
  const double whole = is(divides ? 1 / count : count) ? count : std::round(factor);
  return fmt::format("{} by {:.{}g}", divides ? "divided" : "multiplied", isWhole ? whole : factor,
                     isWhole ? 15 : 6);
}

std::string shiftClause(const Misreading& misreading, const Shape& shape, const std::vector<int>& axes) {
  const Shape& shift = misreading.shift;
  bool isCentring = true;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    const bool moves = axis != misreading.halvedAxis && (axes.empty() || std::ranges::count(axes, axis) > 0);
    isCentring = isCentring && shift[axis] == (moves ? shape[axis] / 2 : 0);
  }
  return isCentring ? "centred, as by fftshift" : fmt::format("moved round by ({})", fmt::join(shift, ", "));
}

}  // namespace

Shape swapped(const Shape& shape, const std::vector<int>& axes) {
  Shape result = axes.empty() ? Shape(shape.rbegin(), shape.rend()) : shape;
  for (std::size_t at = 0; at < axes.size(); ++at) result[axes[at]] = shape[axes[axes.size() - 1 - at]];
  return result;
}

std::vector<std::string> Explanation::changes() const {
  using Sign = Misreading::Sign;
  std::vector<std::string> names;
  for (const auto& [applies, name] : {std::pair(slip == Slip::Axes, "axes"),
                                      {slip >= Slip::SwappedSizes, "swapped-sizes"},
                                      {misreading.sign == Sign::Conjugate, "conjugate"},
                                      {misreading.sign == Sign::Inverse, "inverse"},
                                      {misreading.halvedAxis.has_value(), "half"},
                                      {!misreading.shift.empty(), "shift"},
                                      {misreading.transposes && slip != Slip::ColumnMajor, "transpose"},
                                      {misreading.isScaled || slip == Slip::Norm, "scale"}}) {
    if (applies) names.emplace_back(name);
  }
  return names;
}

std::string Explanation::sentence(const Shape& shape, bool isReal) const {
  using Sign = Misreading::Sign;
  const auto rank = static_cast<int>(shape.size());
  const Shape reversed = swapped(shape, axes);
  const char* transform =
      misreading.sign == Sign::Inverse ? "inverse transform (the exponent has the other sign)" : "transform";
  std::vector<std::string> clauses{
      axes.empty()         ? "B is A"
      : slip != Slip::Axes ? fmt::format("B is the {} of A", transform)
      : rank == 2 ? fmt::format("B is the {} of each {}", transform, axes.front() == 0 ? "column" : "row")
                  : fmt::format("B is the {} over {}", transform, formatAxes(axes, rank))};
  if (slip == Slip::Norm) clauses.emplace_back("without the factors that make it orthonormal");
  if (slip == Slip::SwappedSizes)
    clauses.push_back(fmt::format("read as {} instead of {}{}", formatShape(reversed), formatShape(shape),
                                  axes.empty() ? "" : ", as by a plan with its lengths in the wrong order"));
  if (slip == Slip::ColumnMajor)
    clauses.push_back(fmt::format("by a plan for {} where column-major data need {}", formatShape(shape),
                                  formatShape(reversed)));
  if (misreading.sign == Sign::Conjugate)
    clauses.emplace_back(isReal && !axes.empty() && !misreading.transposes
                             ? "conjugated, as by the other sign of the exponent"
                             : "conjugated");
  if (misreading.halvedAxis)
    clauses.push_back(fmt::format("with only N/2 + 1 bins along {}", axisName(*misreading.halvedAxis, rank)));
  if (!misreading.shift.empty())
    clauses.push_back(shiftClause(misreading, slip == Slip::SwappedSizes ? reversed : shape, axes));
  if (misreading.transposes && slip != Slip::ColumnMajor)
    clauses.emplace_back("transposed, as column-major data are");
  if (misreading.isScaled)
    clauses.push_back(scaleClause(
        misreading.scale, static_cast<double>(elementCount(axes.empty() ? shape : alongAxes(shape, axes))),
        misreading.error));
  return fmt::format("{}", fmt::join(clauses, ", "));
}

}  // namespace fscope
