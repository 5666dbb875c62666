#include "core/cuda/cufft_plan.h"

#include <cufftXt.h>

namespace fscope {
namespace {

class PlanHandle {
 public:
  PlanHandle() { check(cufftCreate(&handle_), "create a plan"); }
  PlanHandle(const PlanHandle&) = delete;
  PlanHandle& operator=(const PlanHandle&) = delete;
  ~PlanHandle() { cufftDestroy(handle_); }

  operator cufftHandle() const { return handle_; }

 private:
  cufftHandle handle_ = 0;
};

cufftType cufftTypeOf(const FftLayout& layout) {
  const bool isSingle = layout.precision == Precision::Single;
  if (layout.kind == FftKind::RealToComplex) return isSingle ? CUFFT_R2C : CUFFT_D2Z;
  if (layout.kind == FftKind::ComplexToReal) return isSingle ? CUFFT_C2R : CUFFT_Z2D;
  return isSingle ? CUFFT_C2C : CUFFT_Z2Z;
}

class CufftPlan final : public FftPlan {
 public:
  CufftPlan(const FftLayout& layout, int device, cudaStream_t stream) : kind_(layout.kind), device_(device) {
    const std::string action = "plan " + layout.describe();
    std::vector<long long> lengths(layout.lengths.begin(), layout.lengths.end());
    // cuFFT batches along one direction only. Where there are two, it takes the longer and we loop.
    const Index frame = layout.storedSize() * layout.stride;
    const bool batchesColumns = layout.stride > layout.batch;
    const Index distance = batchesColumns ? 1 : frame;
    calls_ = batchesColumns ? layout.batch : layout.stride;
    bytesPerCall_ = (batchesColumns ? frame : 1) * layout.complexBytes();
    // Without an embedding cuFFT assumes dense frames, and padded rows for real data in place.
    long long* embedding = layout.stride > 1 ? lengths.data() : nullptr;
    check(cufftSetAutoAllocation(handle_, 0), action);
    check(
        cufftMakePlanMany64(handle_, static_cast<int>(lengths.size()), lengths.data(), embedding,
                            layout.stride, distance, embedding, layout.stride, distance, cufftTypeOf(layout),
                            batchesColumns ? layout.stride : layout.batch, &workBytes_),
        action);
    check(cufftSetStream(handle_, stream), action);
  }

  Index workBytes() const override { return static_cast<Index>(workBytes_); }

  void execute(const FftCall& call) override {
    check(cudaSetDevice(device_), "be selected");
    if (workBytes_ > 0) check(cufftSetWorkArea(handle_, call.work), "bind a work area");
    const bool isInverse =
        kind_ == FftKind::Complex ? call.direction == Direction::Inverse : kind_ == FftKind::ComplexToReal;
    for (Index index = 0; index < calls_; ++index) {
      void* data = static_cast<std::byte*>(call.data) + index * bytesPerCall_;
      void* input = call.source != nullptr ? const_cast<void*>(call.source) : data;
      check(cufftXtExec(handle_, input, data, isInverse ? CUFFT_INVERSE : CUFFT_FORWARD), "run a transform");
    }
  }

 private:
  PlanHandle handle_;
  FftKind kind_;
  int device_;
  Index calls_ = 1;
  Index bytesPerCall_ = 0;
  std::size_t workBytes_ = 0;
};

}  // namespace

std::unique_ptr<FftPlan> makeCufftPlan(const FftLayout& layout, int device, cudaStream_t stream) {
  return std::make_unique<CufftPlan>(layout, device, stream);
}

}  // namespace fscope
