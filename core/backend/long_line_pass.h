#pragma once

#include <cmath>

#include "core/backend/axis_pass.h"
#include "core/data/fast_lengths.h"

namespace fscope {

/// FFTW transforms a line on one thread and cannot be interrupted, so a longer one than this is put together
/// from short ones.
inline constexpr Index longestPlainLine = Index{1} << 19;

/// One line after the other, each on all threads, as a matrix: its columns, a twiddle, its rows, and the
/// result read transposed. A length with a large prime factor becomes a convolution of a fast length, after
/// Bluestein.
template <class Real>
class LongLinePass final : public CpuPass<Real> {
 public:
  using Value = Complex<Real>;
  using Call = typename CpuPass<Real>::Call;

  LongLinePass(Index outer, Index length, Index inner, FftKind kind, ThreadPool& pool)
      : pool_(pool),
        outer_(outer),
        length_(length),
        inner_(inner),
        kind_(kind),
        size_(largestPrimeFactor(length) > longestPlainLine ? nextFastLength(2 * length - 1) : length),
        rows_(middleDivisor(size_)),
        columns_(size_ / rows_),
        alongColumns_(1, rows_, columns_, FftKind::Complex, pool),
        alongRows_(rows_, columns_, 1, FftKind::Complex, pool) {}

  Index workBytes() const override {
    return (convolves() ? 2 : 1) * matrixBytes() +
           std::max(alongColumns_.workBytes(), alongRows_.workBytes());
  }

  void execute(const Call& call) override {
    auto* work = static_cast<std::byte*>(call.work);
    auto* matrix = reinterpret_cast<Value*>(work);
    auto* chirp = reinterpret_cast<Value*>(work + matrixBytes());
    const Call own{matrix, nullptr, work + (convolves() ? 2 : 1) * matrixBytes(), call.direction,
                   call.progress};
    if (convolves()) transformChirp({chirp, nullptr, own.work, call.direction, call.progress});
    for (Index line = 0; line < outer_ * inner_; ++line) {
      const Index start = line / inner_ * storedLength() * inner_ + line % inner_;
      const auto weight = [&](Index index) { return valueAs<Value>(chirpAt(index, call.direction)); };
      forEach(size_, call, [&](Index index) {
        const Value value = index < length_ ? read(call, line, start, index) : Value{0, 0};
        matrix[index] = convolves() && index < length_ ? value * weight(index) : value;
      });
      if (convolves()) {
        toTransposed(own, Direction::Forward);
        forEach(size_, call, [&](Index index) { matrix[index] = matrix[index] * chirp[index]; });
        fromTransposed(own, Direction::Inverse);
        forEach(length_, call, [&](Index bin) { write(call.data + start, bin, matrix[bin] * weight(bin)); });
      } else {
        toTransposed(own, call.direction);
        writeTransposed(call, matrix, call.data + start);
      }
    }
  }

 private:
  /// The largest divisor up to the root. With no large prime factor, the other is short too.
  static Index middleDivisor(Index size) {
    auto divisor = static_cast<Index>(std::sqrt(static_cast<double>(size)));
    while (size % divisor != 0) --divisor;
    return divisor;
  }

  static double signOf(Direction direction) { return direction == Direction::Forward ? -1 : 1; }

  bool convolves() const { return size_ != length_; }
  Index matrixBytes() const { return roundUp(size_ * Index{sizeof(Value)}, 256); }
  Index storedLength() const { return kind_ == FftKind::Complex ? length_ : length_ / 2 + 1; }

  template <class Action>
  void forEach(Index count, const Call& call, const Action& action) const {
    constexpr Index step = 1 << 16;
    pool_.run(ceilDiv(count, step), [&](Index task, int) {
      call.progress.check();
      for (Index index = task * step; index < std::min(count, (task + 1) * step); ++index) action(index);
    });
  }

  Value read(const Call& call, Index line, Index start, Index index) const {
    if (kind_ == FftKind::RealToComplex) {
      const Real* row = call.source != nullptr ? static_cast<const Real*>(call.source) + line * length_
                                               : &call.data[start].re;
      return {row[index], 0};
    }
    const Value* values =
        (call.source != nullptr ? static_cast<const Value*>(call.source) : call.data) + start;
    return index < storedLength() ? values[index * inner_] : conjugate(values[length_ - index]);
  }

  void write(Value* line, Index index, Value value) const {
    if (kind_ == FftKind::ComplexToReal)
      reinterpret_cast<Real*>(line)[index] = value.re;
    else if (index < storedLength())
      line[index * inner_] = value;
  }

  void writeTransposed(const Call& call, const Value* matrix, Value* line) const {
    constexpr Index width = 16;
    pool_.run(ceilDiv(columns_, width), [&](Index task, int) {
      call.progress.check();
      const Index first = task * width;
      visitColumnBlock(matrix + first, columns_, rows_, std::min(width, columns_ - first),
                       [&](Index row, Index column) {
                         write(line, (first + column) * rows_ + row, matrix[row * columns_ + first + column]);
                       });
    });
  }

  /// Multiplies each entry by exp(±2 pi i row column / size), as the product of a coarse and a fine phasor.
  void twiddle(const Call& call, Direction direction) const {
    constexpr Index fineSteps = 128;
    pool_.run(rows_, [&](Index row, int) {
      call.progress.check();
      const auto phasor = [&](Index column) {
        return unitPhasor(signOf(direction) * static_cast<double>(row * column) / static_cast<double>(size_));
      };
      std::array<Complex<double>, fineSteps> fine{};
      for (Index step = 0; step < fineSteps; ++step) fine[step] = phasor(step);
      for (Index first = 0; first < columns_; first += fineSteps) {
        const Complex<double> coarse = phasor(first);
        Value* values = call.data + row * columns_ + first;
        for (Index step = 0; step < std::min(fineSteps, columns_ - first); ++step)
          values[step] = values[step] * valueAs<Value>(coarse * fine[step]);
      }
    });
  }

  /// Leaves bin `row + rows column` at that row and column.
  void toTransposed(Call call, Direction direction) {
    call.direction = direction;
    alongColumns_.execute(call);
    twiddle(call, direction);
    alongRows_.execute(call);
  }

  void fromTransposed(Call call, Direction direction) {
    call.direction = direction;
    alongRows_.execute(call);
    twiddle(call, direction);
    alongColumns_.execute(call);
  }

  /// exp(±i pi n² / N), with the square reduced exactly.
  Complex<double> chirpAt(Index index, Direction direction) const {
    return unitPhasor(signOf(direction) * static_cast<double>(index * index % (2 * length_)) /
                      static_cast<double>(2 * length_));
  }

  /// The spectrum of the conjugate chirp, wrapped round the matrix and scaled for the way back.
  void transformChirp(const Call& call) {
    forEach(size_, call, [&](Index index) {
      const Index distance = std::min(index, size_ - index);
      call.data[index] = distance < length_ ? valueAs<Value>(conjugate(chirpAt(distance, call.direction)) *
                                                             (1 / static_cast<double>(size_)))
                                            : Value{0, 0};
    });
    toTransposed(call, Direction::Forward);
  }

  ThreadPool& pool_;
  Index outer_, length_, inner_;
  FftKind kind_;
  Index size_, rows_, columns_;  ///< Of the matrix.
  AxisPass<Real> alongColumns_, alongRows_;
};

}  // namespace fscope
