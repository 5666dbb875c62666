#include "core/backend/fftw_line.h"

#include <fftw3.h>

#include <cstdlib>
#include <mutex>

#include "core/data/error.h"
#include "core/data/fast_lengths.h"
#include "core/data/host_memory.h"

namespace fscope {
namespace {

/// FFTW's planner is one per process and not thread-safe.
std::mutex plannerMutex;

template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Plan = fftwf_plan;
  using Pair = fftwf_complex;
  static constexpr auto planComplex = fftwf_plan_dft_1d;
  static constexpr auto planForward = fftwf_plan_dft_r2c_1d;
  static constexpr auto planInverse = fftwf_plan_dft_c2r_1d;
  static constexpr auto runComplex = fftwf_execute_dft;
  static constexpr auto runForward = fftwf_execute_dft_r2c;
  static constexpr auto runInverse = fftwf_execute_dft_c2r;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan;
  using Pair = fftw_complex;
  static constexpr auto planComplex = fftw_plan_dft_1d;
  static constexpr auto planForward = fftw_plan_dft_r2c_1d;
  static constexpr auto planInverse = fftw_plan_dft_c2r_1d;
  static constexpr auto runComplex = fftw_execute_dft;
  static constexpr auto runForward = fftw_execute_dft_r2c;
  static constexpr auto runInverse = fftw_execute_dft_c2r;
  static constexpr auto destroy = fftw_destroy_plan;
};

}  // namespace

template <class Real>
FftwLine<Real>::FftwLine(Index length, FftKind kind, Direction direction) : kind_(kind) {
  using Api = Fftw<Real>;
  using Pair = typename Api::Pair;
  // FFTW aborts if it cannot allocate its tables, which for a long prime are several times the line.
  requireHostMemory(length * Index{sizeof(Pair)} * (largestPrimeFactor(length) > 1000 ? 8 : 1),
                    "FFTW's plan");
  // An estimating planner looks only at the arrays' alignment.
  alignas(64) Pair in[1];
  alignas(64) Pair out[1];
  const auto n = static_cast<int>(length);
  constexpr unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
  std::unique_lock lock(plannerMutex);
  const auto plan =
      kind == FftKind::RealToComplex ? Api::planForward(n, &in[0][0], out, flags)
      : kind == FftKind::ComplexToReal
          ? Api::planInverse(n, in, &out[0][0], flags)
          : Api::planComplex(n, in, out, direction == Direction::Forward ? FFTW_FORWARD : FFTW_BACKWARD,
                             flags);
  lock.unlock();
  if (plan == nullptr) fail("FFTW has no plan for length {}", length);
  plan_.reset(plan, [](typename Api::Plan owned) {
    const std::scoped_lock guard(plannerMutex);
    Api::destroy(owned);
  });
}

template <class Real>
void FftwLine<Real>::operator()(void* in, void* out) const {
  using Api = Fftw<Real>;
  using Pair = typename Api::Pair;
  const auto plan = static_cast<typename Api::Plan>(plan_.get());
  switch (kind_) {
    case FftKind::Complex: return Api::runComplex(plan, static_cast<Pair*>(in), static_cast<Pair*>(out));
    case FftKind::RealToComplex:
      return Api::runForward(plan, static_cast<Real*>(in), static_cast<Pair*>(out));
    case FftKind::ComplexToReal:
      return Api::runInverse(plan, static_cast<Pair*>(in), static_cast<Real*>(out));
  }
}

template class FftwLine<float>;
template class FftwLine<double>;

}  // namespace fscope
