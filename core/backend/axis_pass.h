#pragma once

#include <algorithm>
#include <cstring>
#include <optional>

#include "core/backend/cpu_pass.h"
#include "core/backend/fftw_line.h"
#include "core/backend/transpose.h"
#include "core/data/fast_lengths.h"
#include "core/data/thread_pool.h"

namespace fscope {

/// By FFTW, for lengths that do not suit LanePass. Lines go through a thread's own aligned buffers: rows one
/// by one, and columns in blocks that use whole cache lines.
template <class Real>
class AxisPass final : public CpuPass<Real> {
 public:
  using Value = Complex<Real>;

  AxisPass(Index outer, Index length, Index inner, FftKind kind, ThreadPool& pool)
      : pool_(pool),
        outer_(outer),
        length_(length),
        inner_(inner),
        kind_(kind),
        // FFTW's real transforms have no SIMD for odd lengths, so there two rows share a complex one.
        pairsRows_(kind != FftKind::Complex && outer > 1 &&
                   (length % 2 == 1 || largestPrimeFactor(length) > 13)),
        pitch_(roundUp(length, 16) + 8),
        width_(std::min(
            inner, std::clamp<Index>((Index{512} << 10) / (length * Index{sizeof(Value)}) / 4 * 4, 8, 16))),
        units_(inner > 1 ? outer * ceilDiv(inner, width_) : ceilDiv(outer, pairsRows_ ? 2 : 1)),
        unitsPerTask_(ceilDiv(1 << 15, length * width_)) {}

  Index workBytes() const override { return laneBytes() * std::min<Index>(pool_.size(), tasks()); }

  void execute(const typename CpuPass<Real>::Call& call) override {
    auto& line = lines_[static_cast<int>(call.direction)];
    if (!line) line.emplace(length_, pairsRows_ ? FftKind::Complex : kind_, call.direction);
    pool_.run(tasks(), [&](Index task, int lane) {
      call.progress.check();
      run(task, call.data, call.source,
          reinterpret_cast<Value*>(static_cast<std::byte*>(call.work) + lane * laneBytes()), *line);
    });
  }

 private:
  Index tasks() const { return ceilDiv(units_, unitsPerTask_); }
  Index laneBytes() const { return (width_ + 1) * pitch_ * Index{sizeof(Value)}; }

  void run(Index task, Value* data, const void* source, Value* buffer, const FftwLine<Real>& line) const {
    for (Index unit = task * unitsPerTask_; unit < std::min(units_, (task + 1) * unitsPerTask_); ++unit) {
      if (inner_ > 1)
        transformColumns(unit, data, buffer, line);
      else if (!pairsRows_)
        transformRow(unit, data, source, buffer, line);
      else if (kind_ == FftKind::RealToComplex)
        transformRealPair(2 * unit, data, source, buffer, line);
      else
        invertRealPair(2 * unit, data, buffer, line);
    }
  }

  Index storedLength() const { return kind_ == FftKind::Complex ? length_ : length_ / 2 + 1; }

  const Real* inputRow(Index row, const Value* data, const void* source) const {
    if (source == nullptr) return &data[row * storedLength()].re;
    return static_cast<const Real*>(source) + row * length_ * (kind_ == FftKind::Complex ? 2 : 1);
  }

  void transformRow(Index row, Value* data, const void* source, Value* buffer,
                    const FftwLine<Real>& line) const {
    const Index realBytes = length_ * Index{sizeof(Real)};
    const Index complexBytes = storedLength() * Index{sizeof(Value)};
    std::memcpy(buffer, inputRow(row, data, source),
                kind_ == FftKind::RealToComplex ? realBytes : complexBytes);
    line(buffer, buffer + pitch_);
    std::memcpy(data + row * storedLength(), buffer + pitch_,
                kind_ == FftKind::ComplexToReal ? realBytes : complexBytes);
  }

  /// A last row without a partner is paired with itself.
  void transformRealPair(Index row, Value* data, const void* source, Value* buffer,
                         const FftwLine<Real>& line) const {
    const Index partner = std::min(row + 1, outer_ - 1);
    const Real* first = inputRow(row, data, source);
    const Real* second = inputRow(partner, data, source);
    for (Index x = 0; x < length_; ++x) buffer[x] = {first[x], second[x]};
    Value* both = buffer + pitch_;
    line(buffer, both);
    both[length_] = both[0];
    Value* firstOut = data + row * storedLength();
    Value* secondOut = data + partner * storedLength();
    for (Index bin = 0; bin <= length_ / 2; ++bin) {
      const Value mirror = conjugate(both[length_ - bin]);
      secondOut[bin] = timesI(mirror - both[bin]) * Real(0.5);
      firstOut[bin] = (both[bin] + mirror) * Real(0.5);
    }
  }

  void invertRealPair(Index row, Value* data, Value* buffer, const FftwLine<Real>& line) const {
    Value* first = data + row * storedLength();
    Value* second = data + std::min(row + 1, outer_ - 1) * storedLength();
    for (Index bin = 1; 2 * bin < length_; ++bin) {
      buffer[bin] = first[bin] + timesI(second[bin]);
      buffer[length_ - bin] = conjugate(first[bin] - timesI(second[bin]));
    }
    buffer[0] = {first[0].re, second[0].re};
    if (length_ % 2 == 0) buffer[length_ / 2] = {first[length_ / 2].re, second[length_ / 2].re};
    const Value* both = buffer + pitch_;
    line(buffer, buffer + pitch_);
    for (Index x = 0; x < length_; ++x) reinterpret_cast<Real*>(second)[x] = both[x].im;
    for (Index x = 0; x < length_; ++x) reinterpret_cast<Real*>(first)[x] = both[x].re;
  }

  /// Each line's result lands where the line before it was, so the block needs one spare line, not twice its
  /// size.
  void transformColumns(Index unit, Value* data, Value* buffer, const FftwLine<Real>& line) const {
    const Index blocks = ceilDiv(inner_, width_);
    const Index first = unit % blocks * width_;
    const Index width = std::min(width_, inner_ - first);
    Value* corner = data + unit / blocks * length_ * inner_ + first;
    gatherColumns(corner, inner_, length_, width, buffer + pitch_, pitch_);
    for (Index column = 0; column < width; ++column)
      line(buffer + (column + 1) * pitch_, buffer + column * pitch_);
    scatterColumns(corner, inner_, length_, width, buffer, pitch_);
  }

  ThreadPool& pool_;
  Index outer_, length_, inner_;
  FftKind kind_;
  bool pairsRows_;
  Index pitch_;  ///< Between lines in a buffer: aligned, and never a power of two, which would share cache
                 ///< sets.
  Index width_;
  Index units_;
  Index unitsPerTask_;
  std::optional<FftwLine<Real>> lines_[2];
};

}  // namespace fscope
