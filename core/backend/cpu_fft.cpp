#include "core/backend/cpu_fft.h"

#include "core/backend/lane_pass.h"
#include "core/backend/long_line_pass.h"

namespace fscope {
namespace {

template <class Real>
class CpuPlan final : public FftPlan {
 public:
  CpuPlan(const FftLayout& layout, ThreadPool& pool) : kind_(layout.kind) {
    constexpr Index cachedBytes = 640 << 10;
    Shape left = layout.lengths;
    Index inner = layout.stride;
    while (!left.empty()) {
      const FftKind kind = passes_.empty() ? layout.kind : FftKind::Complex;
      Index values = inner * (passes_.empty() ? layout.storedLength() : left.back());
      Shape lengths{left.back()};
      left.pop_back();
      // Frames that stay in a cache get all their axes at once, if there are enough for all threads.
      while (!left.empty() && suitsLanes(lengths.front()) && suitsLanes(left.back()) &&
             values * left.back() * layout.complexBytes() <= cachedBytes &&
             layout.batch * elementCount(left) / left.back() >= 2 * Index{pool.size()}) {
        values *= left.back();
        lengths.insert(lengths.begin(), left.back());
        left.pop_back();
      }
      const Index outer = layout.batch * elementCount(left), length = lengths.back();
      // A few lines would leave most lanes empty.
      if (suitsLanes(length) && (lengths.size() > 1 || outer * inner >= 4))
        passes_.push_back(makeLanePass<Real>(outer, lengths, inner, kind, pool));
      else if (length > longestPlainLine)
        passes_.push_back(std::make_unique<LongLinePass<Real>>(outer, length, inner, kind, pool));
      else
        passes_.push_back(std::make_unique<AxisPass<Real>>(outer, length, inner, kind, pool));
      inner = values;
    }
    if (kind_ == FftKind::ComplexToReal) std::ranges::reverse(passes_);
  }

  Index workBytes() const override {
    Index bytes = 0;
    for (const auto& pass : passes_) bytes = std::max(bytes, pass->workBytes());
    return bytes;
  }

  void execute(const FftCall& call) override {
    const Direction direction = kind_ == FftKind::Complex         ? call.direction
                                : kind_ == FftKind::RealToComplex ? Direction::Forward
                                                                  : Direction::Inverse;
    const void* source = call.source;
    const Progress progress{call.stop};
    for (const auto& pass : passes_) {
      pass->execute({static_cast<Complex<Real>*>(call.data), std::exchange(source, nullptr), call.work,
                     direction, progress});
    }
  }

 private:
  FftKind kind_;
  std::vector<std::unique_ptr<CpuPass<Real>>> passes_;
};

}  // namespace

std::unique_ptr<FftPlan> makeCpuPlan(const FftLayout& layout, ThreadPool& pool) {
  if (layout.precision == Precision::Single) return std::make_unique<CpuPlan<float>>(layout, pool);
  return std::make_unique<CpuPlan<double>>(layout, pool);
}

}  // namespace fscope
