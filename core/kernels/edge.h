#pragma once

// The sums from which spread functions are made, over one image of doubles.

#include "core/kernels/base/complex.h"
#include "core/kernels/base/grid.h"
#include "core/kernels/base/parts.h"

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
  return power(sineNearZero(static_cast<float>(greater(0.0, 1 - std::abs(place)) * (pi<double> / 2))));
}

/// The total of each row, then of each column, and last that of the rim.
struct Projections {
  static constexpr int rowsAtOnce = 16;

  ImageView image;
  int rim;
  Sums sums;

  Domain domain() const {
    return {{1, 1, static_cast<int>(ceilDiv(image.rows, rowsAtOnce)), image.columns}, rowsAtOnce};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position group, Lanes xs) const {
    const int top = group[2] * rowsAtOnce, bottom = lesser(image.rows, top + rowsAtOnce);
    for (int y = top; y < bottom; ++y) {
      const int reach = lesser(y, image.rows - 1 - y) < rim ? image.columns : rim;
      const auto totals =
          xs.sum([&](int x) { return image.at(y, x); },
                 [=, last = image.columns - 1](int x, double value) {
                   return std::array<double, 2>{value, lesser(x, last - x) < reach ? value : 0};
                 });
      if (!xs.leads()) continue;
      xs.add(y, totals[0]);
      if (totals[1] != 0) xs.add(image.rows + image.columns, totals[1]);
    }
    xs.each([&](int x) {
      double total = 0;
      for (int y = top; y < bottom; ++y) total += image.at(y, x);
      xs.add(image.rows + x, total);
    });
  }
};

/// For each row, the total of its first difference under a bell about the edge, and its moment about the
/// edge.
struct EdgeMoments {
  ImageView image;
  const double* edge;  ///< Its column in each row.
  double reach;
  Sums sums;

  Domain domain() const {
    return {{1, 1, image.rows, 1}, static_cast<Index>(lesser<double>(image.columns, 2 * reach)) + 1};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const int y = row[2];
    const double middle = edge[y] + 0.5;
    const auto columnAt = [&](double place) {
      return static_cast<int>(greater<double>(1, lesser<double>(image.columns, place)));
    };
    const auto totals = xs.over(columnAt(middle - reach), columnAt(middle + reach + 1))
                            .sum([&](int x) { return image.at(y, x) - image.at(y, x - 1); },
                                 [=, perReach = 1 / reach](int x, double step) {
                                   const double rise = bellAt((x - middle) * perReach) * step;
                                   return std::array<double, 2>{rise, rise * (x - middle)};
                                 });
    if (!xs.leads()) return;
    xs.add(2 * y, totals[0]);
    xs.add(2 * y + 1, totals[1]);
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

/// A bin's count, and its totals of the distances, the values and their squares.
struct DistanceBin {
  static constexpr int numbers = 4;
  std::array<double, numbers> totals{};

  HOST_DEVICE void enter(double distance, double value) {
    totals = {totals[0] + 1, totals[1] + distance, totals[2] + value, totals[3] + value * value};
  }

  template <class Lanes>
  HOST_DEVICE void addTo(const Lanes& xs, Index bin) const {
    FSCOPE_UNROLL
    for (int kind = 0; kind < numbers; ++kind) xs.add(bin * numbers + kind, totals[kind]);
  }
};

/// Bins the samples by their distance from an edge. A lane owns the bins of one pixel of distance, each of
/// which takes one sample from some of the rows.
struct BinAcrossEdge {
  static constexpr int binsPerUnit = 4, rowsAtOnce = 32;

  ImageView image;
  const double* edge;  ///< Its column in each row.
  double start;        ///< Of the first bin.
  Sums sums;

  Domain domain() const {
    return {{1, 1, static_cast<int>(ceilDiv(image.rows, rowsAtOnce)), image.columns}, 8 * rowsAtOnce};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position group, Lanes units) const {
    /// Its sample x lies in unit x + `shift`, and in that's bin `part`.
    struct Row {
      int y, part, shift;
    };
    const int top = group[2] * rowsAtOnce, count = lesser(rowsAtOnce, image.rows - top);
    Row *rows = units.template scratch<Row>(), *chosen = rows + rowsAtOnce;
    units.over(0, count).each([&](int row) {
      const double bin = std::floor(-(edge[top + row] + start) * binsPerUnit),
                   unit = std::floor(bin / binsPerUnit);
      const bool isNear = std::abs(unit) < image.columns;
      rows[row] = {top + row, isNear ? static_cast<int>(bin - unit * binsPerUnit) : -1,
                   isNear ? static_cast<int>(unit) : 0};
    });
    for (int part = 0; part < binsPerUnit; ++part) {
      units.sync();
      int found = 0;
      for (int row = 0; row < count; ++row) {
        if (rows[row].part == part && units.leads()) chosen[found] = rows[row];
        found += rows[row].part == part ? 1 : 0;
      }
      units.sync();
      units.each([&](int unit) {
        DistanceBin own;
        for (const Row* row = chosen; row != chosen + found; ++row) {
          const Index x = Index{unit} - row->shift;
          if (x >= 0 && x < image.columns)
            own.enter(static_cast<double>(x) - edge[row->y], image.at(row->y, static_cast<int>(x)));
        }
        if (own.totals[0] > 0) own.addTo(units, Index{unit} * binsPerUnit + part);
      });
    }
  }
};

/// Bins the samples by their distance from a circle's centre.
struct BinByRadius {
  static constexpr int binsPerUnit = 10;
  static constexpr double start = 0;

  ImageView image;
  Circle circle;
  Sums sums;

  Domain domain() const { return image.domain(); }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    xs.each([&](int x) {
      const double distance = std::sqrt(power(circle.towards(row[2], x)));
      const double bin = std::floor(distance * binsPerUnit);
      if (bin * DistanceBin::numbers >= static_cast<double>(sums.count)) return;
      DistanceBin own;
      own.enter(distance, image.at(row[2], x));
      own.addTo(xs, static_cast<Index>(bin));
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
FSCOPE_COMPILE_KERNEL(BinAcrossEdge);
FSCOPE_COMPILE_KERNEL(BinByRadius);
FSCOPE_COMPILE_KERNEL(CircleMoments);

}  // namespace fscope
