#include "core/transform/lattice_basis.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "core/data/error.h"

namespace fscope {
namespace {

using Vector = LatticeBasis::Vector;

double dot(const Vector& one, const Vector& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

/// `vector` less its parts along the mutually orthogonal `others`.
Vector orthogonalTo(Vector vector, const std::vector<Vector>& others) {
  for (const Vector& other : others) {
    const double share = dot(vector, other) / dot(other, other);
    for (int axis = 0; axis < maxAxes; ++axis) vector[axis] -= share * other[axis];
  }
  return vector;
}

std::vector<Vector> reducedBasis(std::vector<Vector> vectors) {
  const auto shorten = [](Vector& vector, const Vector& by, const Vector& also, double sign) {
    Vector step{}, rest = vector;
    for (int axis = 0; axis < maxAxes; ++axis) step[axis] = by[axis] + sign * also[axis];
    const double multiple = std::round(dot(vector, step) / dot(step, step));
    for (int axis = 0; axis < maxAxes; ++axis) rest[axis] -= multiple * step[axis];
    const bool isShorter = dot(rest, rest) < dot(vector, vector) * (1 - 1e-12);
    if (isShorter) vector = rest;
    return isShorter;
  };
  const std::size_t count = vectors.size();
  // Vectors that lie along each other would shrink for ever.
  for (int round = 0, changes = 1; changes > 0 && round < 1000; ++round) {
    changes = 0;
    for (std::size_t index = 0; index < count; ++index) {
      for (std::size_t other = 1; other < count; ++other)
        changes += shorten(vectors[index], vectors[(index + other) % count], {}, 0) ? 1 : 0;
      for (const double sign : {-1.0, 1.0}) {
        if (count == 3)
          changes += shorten(vectors[index], vectors[(index + 1) % 3], vectors[(index + 2) % 3], sign);
      }
    }
  }
  return vectors;
}

}  // namespace

LatticeBasis::LatticeBasis(std::vector<Vector> spanning)
    : vectors(reducedBasis(std::move(spanning))), leastHeight(std::numeric_limits<double>::infinity()) {
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    // A vector's dual lies along what the others cannot express of it.
    std::vector<Vector> basis;
    for (std::size_t step = 1; step <= vectors.size(); ++step) {
      const Vector& vector = vectors[(index + step) % vectors.size()];
      basis.push_back(orthogonalTo(vector, basis));
      if (dot(basis.back(), basis.back()) <= 1e-12 * std::max(1.0, dot(vector, vector)))
        fail("a lattice's vectors must not be zero or lie along each other");
    }
    const double square = dot(basis.back(), basis.back());
    leastHeight = std::min(leastHeight, std::sqrt(square));
    for (double& component : duals.emplace_back(basis.back())) component /= square;
  }
}

}  // namespace fscope
