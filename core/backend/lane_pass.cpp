#include "core/backend/lane_pass.h"

#include <algorithm>

#include "core/backend/lane_shuffles.h"
#include "core/backend/simd.h"
#include "core/data/fast_lengths.h"
#include "core/data/thread_pool.h"

namespace fscope {
namespace {

/// One axis of an array [outer, length, inner], in units of a few lines.
template <class Real, int Bytes>
class LaneAxis {
 public:
  using Shuffles = LaneShuffles<Real, Bytes>;
  using Vector = typename Shuffles::Vector;
  using Value = typename Shuffles::Value;
  static constexpr int width = Shuffles::width;

  /// Some of the frames along `outer`.
  struct Part {
    Real* data;
    const Real* source;
    Index outer;
    bool isInverse;
  };

  LaneAxis(Index length, Index inner, FftKind kind)
      : length_(static_cast<int>(length)),
        inner_(inner),
        kind_(kind),
        halves_(kind != FftKind::Complex && length % 2 == 0),
        size_(halves_ ? length_ / 2 : length_),
        // Columns come in runs of two cache lines or more, as long as their buffers stay in the cache.
        groups_(static_cast<int>(std::min<Index>(
            ceilDiv(inner, width), std::clamp<Index>((512 << 10) / (2 * length * Bytes), 64 / Bytes, 8)))),
        line_(size_) {
    for (int bin = 0; halves_ && 2 * bin <= size_; ++bin)
      turns_.push_back(valueAs<Complex<Real>>(unitPhasor(-1.0 * bin / length_)));
  }

  Index bufferBytes() const { return groups_ * bufferLength() * Index{sizeof(Value)}; }
  Index units(Index outer) const { return inner_ > 1 ? outer * blocks() : ceilDiv(outer, width); }
  Index valuesPerUnit() const { return Index{length_} * groups_ * width; }
  /// Of one index along `outer`, in numbers.
  Index pitch() const { return 2 * inner_ * (kind_ == FftKind::Complex ? length_ : length_ / 2 + 1); }
  Index sourcePitch() const { return kind_ == FftKind::RealToComplex ? length_ : pitch(); }

  void run(const Part& part, Range units, void* memory) const {
    auto* buffer = static_cast<Value*>(memory);
    for (Index unit = units.begin; unit < units.end; ++unit) {
      if (inner_ > 1) {
        transformColumns(part, unit, buffer);
        continue;
      }
      const Index row = unit * width;
      const Rows rows{part.data + row * pitch(),
                      part.source != nullptr ? part.source + row * sourcePitch() : part.data + row * pitch(),
                      part.source != nullptr ? sourcePitch() : pitch(),
                      static_cast<int>(std::min<Index>(width, part.outer - row)), part.isInverse};
      inLanes([&] { gather(rows, buffer); });
      transform(buffer);
      inLanes([&] { scatter(rows, buffer); });
    }
  }

 private:
  struct Rows {
    Real* out;
    const Real* in;
    Index inPitch;
    int count;
    bool isInverse;
  };

  template <class Work>
  static void inLanes(const Work& work) {
    runWithVectorsOf<Bytes>(work);
  }

  Index blocks() const { return ceilDiv(inner_, groups_ * width); }
  /// With room for the last bin of a real line.
  Index bufferLength() const { return size_ + 1; }

  [[gnu::noinline]] void transform(Value* buffer) const {
    inLanes([&] { line_(buffer); });
  }

  /// Between the spectrum of a real line and that of its even and odd samples as one complex line. Twice the
  /// result, for bins k and N/2 - k.
  static std::pair<Value, Value> untangled(const Value& low, const Value& high, Complex<Real> turn) {
    const Value mirror{high.re, -high.im};
    const Value even = low + mirror, odd = (low - mirror).timesMinusI().times(turn), other = even - odd;
    return {even + odd, {other.re, -other.im}};
  }

  void gather(const Rows& rows, Value* buffer) const {
    auto* numbers = reinterpret_cast<Vector*>(buffer);
    const bool isOddReal = kind_ == FftKind::RealToComplex && !halves_;
    const int spread = isOddReal ? 2 : 1, swap = rows.isInverse ? 1 : 0;
    Shuffles::fromRows(rows.in, rows.inPitch, rows.count,
                       static_cast<int>(kind_ == FftKind::RealToComplex ? length_ : pitch()),
                       [=](int x, const Vector& vector) { numbers[(x * spread) ^ swap] = vector; });
    for (int x = 0; isOddReal && x < length_; ++x) buffer[x].im = Vector{};
    if (kind_ != FftKind::ComplexToReal) return;
    // With the parts swapped, a conjugate has its real part negated.
    buffer[0].re = Vector{};
    if (!halves_) {
      for (int bin = 1; 2 * bin < length_; ++bin) buffer[length_ - bin] = {-buffer[bin].re, buffer[bin].im};
      return;
    }
    buffer[size_].re = Vector{};
    for (int bin = 0; 2 * bin <= size_; ++bin) {
      const auto swapped = [](const Value& value) { return Value{value.im, value.re}; };
      const auto [low, high] =
          untangled(swapped(buffer[bin]), swapped(buffer[size_ - bin]), {-turns_[bin].re, turns_[bin].im});
      buffer[size_ - bin] = swapped(high);
      buffer[bin] = swapped(low);
    }
  }

  void scatter(const Rows& rows, Value* buffer) const {
    const int* slots = line_.slots();
    if (kind_ == FftKind::RealToComplex && halves_) {
      for (int bin = 0; 2 * bin <= size_; ++bin) {
        Value& first = buffer[slots[bin]];
        Value& second = buffer[bin == 0 ? size_ : slots[size_ - bin]];
        const auto [low, high] = untangled(first, bin == 0 ? first : second, turns_[bin]);
        second = {high.re / 2, high.im / 2};
        first = {low.re / 2, low.im / 2};
      }
    }
    const auto* numbers = reinterpret_cast<const Vector*>(buffer);
    const int swap = rows.isInverse ? 1 : 0, size = size_;
    if (kind_ == FftKind::ComplexToReal && !halves_)
      return Shuffles::toRows(rows.out, pitch(), rows.count, length_,
                              [=](int x) { return buffer[slots[x]].im; });
    Shuffles::toRows(
        rows.out, pitch(), rows.count, static_cast<int>(kind_ == FftKind::ComplexToReal ? length_ : pitch()),
        [=](int x) { return numbers[2 * (x >> 1 < size ? slots[x >> 1] : size) + ((x & 1) ^ swap)]; });
  }

  template <class Move>
  void visitColumns(const Real* corner, int columns, const Move& move) const {
    constexpr int rowsAhead = 24, perCacheLine = 64 / sizeof(Real);
    const Index stride = 2 * inner_, length = length_, each = bufferLength();
    inLanes([&] {
      for (Index row = 0; row < length; ++row) {
        const Real* ahead = corner + std::min(row + rowsAhead, length - 1) * stride;
        for (int number = 0; number < 2 * columns; number += perCacheLine) Shuffles::prefetch(ahead + number);
        Shuffles::prefetch(ahead + 2 * columns - 1);
        for (int first = 0; first < columns; first += width)
          move(row, row * stride + 2 * first, columns - first, first / width * each);
      }
    });
  }

  void transformColumns(const Part& part, Index unit, Value* buffer) const {
    const Index first = unit % blocks() * groups_ * width;
    const auto columns = static_cast<int>(std::min<Index>(groups_ * width, inner_ - first));
    Real* corner = part.data + unit / blocks() * pitch() + 2 * first;
    const auto oriented = [swaps = part.isInverse](const Value& value) {
      return swaps ? Value{value.im, value.re} : value;
    };
    visitColumns(corner, columns, [=](Index row, Index offset, int count, Index group) {
      buffer[group + row] = oriented(Shuffles::fromColumns(corner + offset, count));
    });
    for (int group = 0; group * width < columns; ++group) transform(buffer + group * bufferLength());
    visitColumns(corner, columns,
                 [=, slots = line_.slots()](Index row, Index offset, int count, Index group) {
                   Shuffles::toColumns(corner + offset, count, oriented(buffer[group + slots[row]]));
                 });
  }

  int length_;
  Index inner_;
  FftKind kind_;
  bool halves_;  ///< A real line goes as a complex one of half its length.
  int size_;     ///< Of the complex line.
  int groups_;   ///< Of as many columns as there are lanes, in a unit.
  LaneLine<Real> line_;
  std::vector<Complex<Real>> turns_;
};

template <class Real, int Bytes>
class LanePass final : public CpuPass<Real> {
 public:
  LanePass(Index outer, const Shape& lengths, Index inner, FftKind kind, ThreadPool& pool)
      : pool_(pool), outer_(outer), kind_(kind) {
    Index lines = elementCount(lengths);
    for (auto length = lengths.rbegin(); length != lengths.rend(); ++length) {
      lines /= *length;
      axes_.push_back({{*length, inner, axes_.empty() ? kind : FftKind::Complex}, lines});
      inner = axes_.back().axis.pitch() / 2;
      bufferBytes_ = std::max(bufferBytes_, axes_.back().axis.bufferBytes());
    }
    constexpr Index valuesPerTask = 1 << 15;
    const Axis& only = axes_.front().axis;
    count_ = axes_.size() > 1 ? outer : only.units(outer);
    perTask_ = ceilDiv(valuesPerTask, axes_.size() > 1 ? inner : only.valuesPerUnit());
  }

  Index workBytes() const override { return bufferBytes_ * std::min<Index>(pool_.size(), tasks()); }

  void execute(const typename CpuPass<Real>::Call& call) override {
    const auto* source = static_cast<const Real*>(call.source);
    const bool isInverse = call.direction == Direction::Inverse;
    const auto runTask = [&](Index task, int lane) {
      call.progress.check();
      void* buffer = static_cast<std::byte*>(call.work) + lane * bufferBytes_;
      const Range own{task * perTask_, std::min(count_, (task + 1) * perTask_)};
      if (axes_.size() == 1)
        return axes_[0].axis.run({&call.data->re, source, outer_, isInverse}, own, buffer);
      for (std::size_t turn = 0; turn < axes_.size(); ++turn) {
        const auto& [axis, lines] = axes_[kind_ == FftKind::ComplexToReal ? axes_.size() - 1 - turn : turn];
        const Index first = own.begin * lines, outer = own.length() * lines;
        axis.run({&call.data->re + first * axis.pitch(),
                  turn == 0 && source != nullptr ? source + first * axis.sourcePitch() : nullptr, outer,
                  isInverse},
                 {0, axis.units(outer)}, buffer);
      }
    };
    source != nullptr ? pool_.runApart(tasks(), runTask) : pool_.run(tasks(), runTask);
  }

 private:
  using Axis = LaneAxis<Real, Bytes>;

  struct AxisOfFrame {
    Axis axis;
    Index lines;  ///< Its outer count in one frame.
  };

  Index tasks() const { return ceilDiv(count_, perTask_); }

  ThreadPool& pool_;
  Index outer_;
  FftKind kind_;
  std::vector<AxisOfFrame> axes_;  ///< From the last.
  Index bufferBytes_ = 0;
  Index count_ = 0, perTask_ = 1;  ///< Of frames, or for one axis of its units.
};

}  // namespace

bool suitsLanes(Index length) {
  return length <= 1 << 15 && largestPrimeFactor(length) <= LaneLine<float>::largestFactor;
}

template <class Real>
std::unique_ptr<CpuPass<Real>> makeLanePass(Index outer, const Shape& lengths, Index inner, FftKind kind,
                                            ThreadPool& pool, bool isWide) {
  // Beyond that length a wide buffer would leave the cache.
  if (isWide && std::ranges::max(lengths) <= 1 << 13)
    return std::make_unique<LanePass<Real, 64>>(outer, lengths, inner, kind, pool);
  return std::make_unique<LanePass<Real, 32>>(outer, lengths, inner, kind, pool);
}

template std::unique_ptr<CpuPass<float>> makeLanePass(Index, const Shape&, Index, FftKind, ThreadPool&, bool);
template std::unique_ptr<CpuPass<double>> makeLanePass(Index, const Shape&, Index, FftKind, ThreadPool&,
                                                       bool);

}  // namespace fscope
