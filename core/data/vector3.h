#pragma once

#include <array>

namespace fscope {

using Vector3 = std::array<double, 3>;

double dot(const Vector3& one, const Vector3& other);
Vector3 cross(const Vector3& one, const Vector3& other);
double norm(const Vector3& vector);
Vector3 scaled(const Vector3& vector, double factor);

/// start + count × step
Vector3 advanced(const Vector3& start, const Vector3& step, double count);

/// In degrees. Neither may be zero.
double angleBetween(const Vector3& one, const Vector3& other);

}  // namespace fscope
