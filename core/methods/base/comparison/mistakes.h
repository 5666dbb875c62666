#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/methods/base/comparison/any_values.h"

// The usual mistakes by which someone's array differs from the expected one.

namespace fscope {

/// A way to read an array, as one long row.
struct Misreading {
  enum class Sign { Same, Conjugate, Inverse };

  Sign sign = Sign::Same;
  std::optional<int> halvedAxis;
  Shape shift;  ///< Element i is the one at i - shift. Empty for none.
  bool transposes = false;
  double scale = 1;
  bool isScaled = false;
  double error = 0;  ///< Relative, of what it gives.

  int changes() const;
  Shape shapeOf(Shape shape) const;
};

/// The elements of an array under a misreading. `axes` are the transformed ones, which the inverse mirrors.
class MisreadArray {
 public:
  MisreadArray(const Array& array, const std::vector<int>& axes, const Misreading& misreading);

  std::vector<std::complex<double>> read(Range elements) const;

 private:
  AnyValues values_;
  Shape lengths_;
  std::vector<int> mirrors_;  ///< -1 along mirrored axes, and else 1.
  Misreading misreading_;
  Shape shape_;  ///< Before any transposing.
  std::vector<Index> strides_;
};

/// All misreadings of `expected` that give `given` to within `limit`, with their scales and errors. Without
/// `axes` it is no transform, and is neither halved nor mirrored.
std::vector<Misreading> misreadingsOf(const Array& expected, const std::vector<int>& axes, const Array& given,
                                      double limit, const Progress& progress);

}  // namespace fscope
