#pragma once

// The sums from which spread functions are made, over one image of doubles.

#include "core/kernels/base/complex.h"
#include "core/kernels/base/grid.h"

namespace fscope {

struct ImageView {
  const double* data;
  int rows, columns;
  Index rowStride, columnStride;

  HOST_DEVICE double at(int y, int x) const { return data[y * rowStride + x * columnStride]; }
  ImageView transposed() const { return {data, columns, rows, columnStride, rowStride}; }
  Domain domain() const { return {{1, 1, rows, columns}, 8}; }
};

/// Hann, from -1 to 1.
HOST_DEVICE inline double bellAt(double place) {
  return std::abs(place) < 1 ? 0.5 + 0.5 * std::cos(pi<double> * place) : 0;
}

/// The total of each row, then of each column, and last that of the rim.
struct Projections {
  ImageView image;
  int rim;
  Sums sums;

  Domain domain() const { return image.domain(); }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const int y = row[2];
    double total = 0, outer = 0;
    xs.each([&](int x) {
      const double value = image.at(y, x);
      total += value;
      if (lesser(lesser(y, image.rows - 1 - y), lesser(x, image.columns - 1 - x)) < rim) outer += value;
      xs.add(image.rows + x, value);
    });
    xs.add(y, total);
    xs.add(image.rows + image.columns, outer);
  }
};

/// For each row, the total of its first difference under a bell about the edge, and its moment about the
/// edge.
struct EdgeMoments {
  ImageView image;
  const double* edge;  ///< Its column in each row.
  double reach;
  Sums sums;

  Domain domain() const { return image.domain(); }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const int y = row[2];
    double total = 0, moment = 0;
    xs.within(1, image.columns).each([&](int x) {
      const double distance = x - 0.5 - edge[y];
      const double rise = bellAt(distance / reach) * (image.at(y, x) - image.at(y, x - 1));
      total += rise;
      moment += rise * distance;
    });
    xs.add(2 * y, total);
    xs.add(2 * y + 1, moment);
  }
};

/// A circle in an image whose samples need not be square.
struct Circle {
  double y, x;
  double down, right;  ///< The spacings, in the unit of the radius.
  double radius;

  HOST_DEVICE Complex<double> towards(int row, int column) const {
    return {(column - x) * right, (row - y) * down};
  }
};

/// Bins the samples by their distance from an edge, or without one from a circle's centre.
struct BinByDistance {
  /// The count, and the totals of the distances, the values and their squares.
  static constexpr int numbersPerBin = 4;

  ImageView image;
  const double* edge;
  Circle circle;
  double start;  ///< Of the first bin.
  double binsPerUnit;
  Sums sums;

  Domain domain() const { return image.domain(); }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const int y = row[2];
    xs.each([&](int x) {
      const double distance = edge != nullptr ? x - edge[y] : std::sqrt(power(circle.towards(y, x)));
      const double bin = std::floor((distance - start) * binsPerUnit);
      if (bin < 0 || bin * numbersPerBin >= static_cast<double>(sums.count)) return;
      const Index first = static_cast<Index>(bin) * numbersPerBin;
      const double value = image.at(y, x);
      xs.add(first, 1);
      xs.add(first + 1, distance);
      xs.add(first + 2, value);
      xs.add(first + 3, value * value);
    });
  }
};

/// The moment of the directions, x then y, of the values less a level, under a bell about a circle.
struct CircleMoments {
  ImageView image;
  Circle circle;
  double reach;
  double level;
  Sums sums;

  Domain domain() const { return image.domain(); }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Complex<double> moment{0, 0};
    xs.each([&](int x) {
      const Complex<double> ray = circle.towards(row[2], x);
      const double distance = std::sqrt(power(ray));
      const double weight = bellAt((distance - circle.radius) / reach);
      if (weight > 0 && distance > 0)
        moment = moment + ray * (weight * (image.at(row[2], x) - level) / distance);
    });
    xs.add(0, moment.re);
    xs.add(1, moment.im);
  }
};

FSCOPE_COMPILE_KERNEL(Projections);
FSCOPE_COMPILE_KERNEL(EdgeMoments);
FSCOPE_COMPILE_KERNEL(BinByDistance);
FSCOPE_COMPILE_KERNEL(CircleMoments);

}  // namespace fscope
