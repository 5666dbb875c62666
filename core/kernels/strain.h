#pragma once

#include "core/kernels/base/parts.h"

namespace fscope {

/// The two waves of a lattice in one image, with their carriers. They are of order 1.
template <class Real>
struct LatticeWaves {
  std::array<const Complex<Real>*, 2> waves;
  int rows, columns;
  /// What the carrier turns back by over one sample: for each wave, along x and along y.
  std::array<Complex<double>, 4> turns;
};

/// Over a box of an image: the totals of four mixtures of the phase gradients and of the two magnitudes, and
/// then those of their squares. With `planes` it writes the first `planeCount` of them instead, each dense.
template <class Real>
struct MixGradients {
  using Value = Complex<Real>;
  static constexpr int kinds = 6;

  LatticeWaves<Real> lattice;
  std::array<double, 16> mixture;
  int top, left, rows, columns;
  int stride;  ///< Between the samples that are taken.
  Real* planes;
  int planeCount;
  Sums sums;

  Domain domain() const { return {{1, 1, rows, columns}, 16}; }

  /// Calls `visitor(f)`, where f takes a column of the box to one of the image.
  template <class Visitor>
  HOST_DEVICE void visitColumns(const Visitor& visitor) const {
    if (stride == 1) return visitor([first = left](int column) { return first + column; });
    visitor([first = left, step = stride](int column) { return first + column * step; });
  }

  /// One of the gradients beyond the carriers', in the order of `turns`; one-sided at the borders.
  template <class Lanes>
  HOST_DEVICE void findGradient(int index, int y, const Lanes& xs, Real* out) const {
    const int down = index % 2, above = y - lesser(y, down), below = lesser(lattice.rows - 1, y + down);
    const int begin = down == 0 && left == 0 ? 1 : 0;
    const int end = down == 0 && left + (columns - 1) * stride == lattice.columns - 1 ? columns - 1 : columns;
    const Value* wave = index < 2 ? lattice.waves[0] : lattice.waves[1];
    for (int part = 0; part < 3; ++part) {
      const int back = down == 0 && part > 0 ? 1 : 0, on = down == 0 && part < 2 ? 1 : 0,
                span = below - above + back + on;
      const Value* from = wave + Index{above} * lattice.columns - back;
      const Value* to = wave + Index{below} * lattice.columns + on;
      const auto turn =
          valueAs<Value>(span == 2 ? lattice.turns[index] * lattice.turns[index] : lattice.turns[index]);
      const Lanes own = xs.within(part == 0   ? 0
                                  : part == 1 ? begin
                                              : end,
                                  part == 0   ? begin
                                  : part == 1 ? end
                                              : columns);
      visitColumns([&](auto at) {
        own.map([=](int column) { return to[at(column)] * conjugate(from[at(column)]); },
                [=, share = span == 2 ? Real(0.5) : Real(1)](int column, Value step) {
                  out[column] = phase(step * turn) * share;
                });
      });
    }
  }

  template <class Lanes, class Load>
  HOST_DEVICE void put(int kind, int row, const Lanes& xs, const Load& load) const {
    if (planeCount > 0)
      return xs.eachApart(
          [=, out = planes + (Index{kind} * rows + row) * columns](int x) { out[x] = load(x); });
    const auto totals =
        xs.sum(load, [](int, double value) { return std::array<double, 2>{value, value * value}; });
    if (!xs.leads()) return;
    xs.add(kind, totals[0]);
    xs.add(kinds + kind, totals[1]);
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    constexpr int room = Lanes::template scratchLength<Real> / 4;
    const int y = top + row[2] * stride;
    for (int first = xs.begin; first < xs.end; first += room) {
      const Lanes piece = xs.within(first, first + room);
      Real* gradients = xs.template scratch<Real>() - first;
      for (int index = 0; index < 4; ++index) findGradient(index, y, piece, gradients + index * room);
      xs.sync();
      for (int kind = 0; kind < 4; ++kind) {
        const auto share = [&](int term) { return static_cast<Real>(mixture[4 * kind + term]); };
        put(kind, row[2], piece, [=, a = share(0), b = share(1), c = share(2), d = share(3)](int x) {
          return a * gradients[x] + b * gradients[room + x] + c * gradients[2 * room + x] +
                 d * gradients[3 * room + x];
        });
      }
      xs.sync();
    }
    for (int kind = 4; kind < (planeCount > 0 ? planeCount : kinds); ++kind) {
      const Value* wave = lattice.waves[kind - 4] + Index{y} * lattice.columns;
      visitColumns(
          [&](auto at) { put(kind, row[2], xs, [=](int column) { return magnitude(wave[at(column)]); }); });
    }
  }
};

FSCOPE_KERNEL_OVER_REALS(MixGradients);

}  // namespace fscope
