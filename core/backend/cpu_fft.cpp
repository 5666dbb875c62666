#include "core/backend/cpu_fft.h"

#include "core/backend/long_line_pass.h"

namespace fscope {
namespace {

template <class Real>
class CpuPlan final : public FftPlan {
 public:
  CpuPlan(const FftLayout& layout, ThreadPool& pool) : kind_(layout.kind) {
    Index outer = layout.batch * elementCount(layout.lengths);
    Index inner = layout.stride;
    for (auto length = layout.lengths.rbegin(); length != layout.lengths.rend(); ++length) {
      outer /= *length;
      const bool isLast = passes_.empty();
      const FftKind kind = isLast ? layout.kind : FftKind::Complex;
      if (*length > longestPlainLine)
        passes_.push_back(std::make_unique<LongLinePass<Real>>(outer, *length, inner, kind, pool));
      else
        passes_.push_back(std::make_unique<AxisPass<Real>>(outer, *length, inner, kind, pool));
      inner *= isLast ? layout.storedLength() : *length;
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
