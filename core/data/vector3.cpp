#include "core/data/vector3.h"

#include <cmath>
#include <numbers>

namespace fscope {

double dot(const Vector3& one, const Vector3& other) {
  return one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
}

Vector3 cross(const Vector3& one, const Vector3& other) {
  return {one[1] * other[2] - one[2] * other[1], one[2] * other[0] - one[0] * other[2],
          one[0] * other[1] - one[1] * other[0]};
}

double norm(const Vector3& vector) { return std::hypot(vector[0], vector[1], vector[2]); }

Vector3 scaled(const Vector3& vector, double factor) { return advanced({}, vector, factor); }

Vector3 advanced(const Vector3& start, const Vector3& step, double count) {
  return {start[0] + count * step[0], start[1] + count * step[1], start[2] + count * step[2]};
}

double angleBetween(const Vector3& one, const Vector3& other) {
  return std::atan2(norm(cross(one, other)), dot(one, other)) * 180 / std::numbers::pi;
}

}  // namespace fscope
