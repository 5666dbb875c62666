#pragma once

#define FSCOPE_COMPILE_KERNEL(...) template struct Registration<__VA_ARGS__>

#include <typeinfo>

#include "core/cuda/compiled_kernel.h"
#include "core/kernels/base/complex.h"

// Cards before Volta cannot read a kernel's arguments in place, and copy them for each thread.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define FSCOPE_IN_PLACE
#else
#define FSCOPE_IN_PLACE __grid_constant__
#endif

// Included first by nvcc's unit for each family of kernels, and by nothing else.
namespace fscope {

__device__ inline void addAtomically(double* sum, double value) {
#if __CUDA_ARCH__ >= 600
  atomicAdd(sum, value);
#else
  auto* bits = reinterpret_cast<unsigned long long*>(sum);
  for (unsigned long long expected = *bits;;) {
    const auto found =
        atomicCAS(bits, expected, __double_as_longlong(__longlong_as_double(expected) + value));
    if (found == expected) return;
    expected = found;
  }
#endif
}

/// The lanes of core/kernels/base/grid.h as one warp or a part of one, whose threads take neighbouring
/// columns.
template <int Width, bool HasWholeBatches>
struct WarpLanes {
  static constexpr int scratchBytes = 128 * Width;
  template <class T>
  static constexpr int scratchLength = scratchBytes / sizeof(T);

  int begin;
  int end;
  double* sums;

  __device__ static int lane() { return static_cast<int>(threadIdx.x); }

  __device__ static unsigned members() {
    return Width == warpLanes ? ~0U : (~0U >> (warpLanes - Width)) << (threadIdx.y * Width % warpLanes);
  }

  __device__ WarpLanes over(int first, int last) const { return {first, last, sums}; }
  __device__ WarpLanes within(int first, int last) const {
    return over(greater(begin, first), lesser(end, last));
  }

  template <class Action>
  __device__ void each(const Action& action) const {
    for (int x = begin + lane(); x < end; x += Width) action(x);
  }

  template <class Action>
  __device__ void eachApart(const Action& action) const {
    each(action);
  }

  /// Memory is kept busy only if each thread has several loads under way. Whole batches need no bounds.
  template <class Load, class Store>
  __device__ void map(const Load& load, const Store& store) const {
    constexpr int batch = sizeof(load(0)) <= 8 ? 8 : sizeof(load(0)) <= 16 ? 4 : 2;
    int first = begin + lane();
#pragma unroll 1
    for (; HasWholeBatches && first + (batch - 1) * Width < end; first += batch * Width)
      mapBatch<batch, true>(first, load, store);
#pragma unroll 1
    for (; first < end; first += batch / 2 * Width) mapBatch<batch / 2, false>(first, load, store);
  }

  /// A load past the end repeats the last column, since a branch would keep it from being issued with the
  /// others.
  template <int Batch, bool IsWhole, class Load, class Store>
  __device__ void mapBatch(int first, const Load& load, const Store& store) const {
    decltype(load(0)) loaded[Batch];
#pragma unroll
    for (int step = 0; step < Batch; ++step)
      loaded[step] = load(IsWhole ? first + step * Width : lesser(first + step * Width, end - 1));
#pragma unroll
    for (int step = 0; step < Batch; ++step) {
      if (IsWhole || first + step * Width < end) store(first + step * Width, loaded[step]);
    }
  }

  template <class Load, class Use>
  __device__ auto sum(const Load& load, const Use& use) const {
    using Totals = decltype(use(0, load(0)));
    constexpr int kinds = std::tuple_size_v<Totals>;
    Totals totals{};
    map(load, [&](int x, auto value) {
      const Totals terms = use(x, value);
#pragma unroll
      for (int kind = 0; kind < kinds; ++kind) totals[kind] += terms[kind];
    });
#pragma unroll
    for (int kind = 0; kind < kinds; ++kind) {
#pragma unroll
      for (int distance = Width / 2; distance > 0; distance /= 2)
        totals[kind] += __shfl_down_sync(members(), totals[kind], distance, Width);
    }
    return totals;
  }

  template <std::floating_point T, class Load>
  __device__ T largest(T least, const Load& load) const {
    map(load, [&](int, T value) { least = greater(least, value); });
#pragma unroll
    for (int distance = Width / 2; distance > 0; distance /= 2)
      least = greater(least, __shfl_xor_sync(members(), least, distance, Width));
    return least;
  }

  template <class T>
  __device__ auto backwards(const T* values, Index top) const {
    return [last = values + top](int x) { return last[-x]; };
  }

  __device__ bool leads() const { return lane() == 0; }
  __device__ void sync() const { __syncwarp(members()); }
  __device__ void add(Index index, double value) const { addAtomically(sums + index, value); }

  __device__ void addTo(double& sum, double value) const { addAtomically(&sum, value); }
  __device__ void addTo(int& sum, int value) const { atomicAdd(&sum, value); }

  __device__ static void* scratchMemory() {
    __shared__ __align__(16) char memory[blockWarps * warpLanes / Width][scratchBytes];
    return memory[threadIdx.y];
  }

  template <class T>
  __device__ T* scratch() const {
    return static_cast<T*>(scratchMemory());
  }
};

/// Wide values keep memory busy with half batches too, and without whole ones a kernel compiles far sooner.
template <class Kernel>
inline constexpr bool takesWholeBatches = true;
template <template <class> class Kernel, class Value>
inline constexpr bool takesWholeBatches<Kernel<Value>> = std::is_same_v<RealOf<Value>, float>;

template <class Kernel, int Width>
__global__ void __launch_bounds__(warpLanes* blockWarps)
    runPieces(const FSCOPE_IN_PLACE Kernel kernel, const Pieces pieces) {
  extern __shared__ double blockSums[];
  using Lanes = WarpLanes<Width, takesWholeBatches<Kernel>>;
  constexpr int piecesAtOnce = blockWarps * warpLanes / Width;
  const int thread = threadIdx.y * Width + threadIdx.x;
  double* sums = nullptr;
  if constexpr (Summing<Kernel>) {
    sums = pieces.sharedSums > 0 ? blockSums : kernel.sums.values;
    for (int index = thread; index < pieces.sharedSums; index += warpLanes * blockWarps) blockSums[index] = 0;
    __syncthreads();
  }
  for (Index turn = Index{blockIdx.x} * piecesAtOnce + threadIdx.y; turn < pieces.count;
       turn += Index{gridDim.x} * piecesAtOnce) {
    // Sums and cuFFT run forwards, so a kernel between them that runs backwards meets both in the cache.
    const Index piece = pieces.first + (Summing<Kernel> ? turn : pieces.count - 1 - turn);
    const Index row = pieces.perRow == 1 ? piece : piece / pieces.perRow;
    const int first = static_cast<int>(piece - row * pieces.perRow) * pieces.length;
    const Lanes lanes{first, lesser(first + pieces.length, pieces.extents[lastAxis]), sums};
    kernel(rowAt(row, pieces.extents), lanes);
    lanes.sync();
  }
  if constexpr (Summing<Kernel>) {
    __syncthreads();
    for (int index = thread; index < pieces.sharedSums; index += warpLanes * blockWarps) {
      if (blockSums[index] != 0) addAtomically(kernel.sums.values + index, blockSums[index]);
    }
  }
}

template <class Kernel>
concept Common = Kernel::isCommon;

template <class Kernel>
ShortRows shortRowsOf() {
  if constexpr (requires { Kernel::shortRow; } && takesWholeBatches<Kernel>)
    return {reinterpret_cast<const void*>(&runPieces<Kernel, shortRowLanes>), Kernel::shortRow};
  else
    return {nullptr, 0};
}

template <class Kernel>
struct Registration {
  static Domain domain(const void* kernel) { return static_cast<const Kernel*>(kernel)->domain(); }
  static Sums sums(const void* kernel) { return sumsOf(*static_cast<const Kernel*>(kernel)); }
  static const bool isDone;
};

template <class Kernel>
const bool Registration<Kernel>::isDone =
    registerKernel(typeid(Kernel).name(), {reinterpret_cast<const void*>(&runPieces<Kernel, warpLanes>),
                                           shortRowsOf<Kernel>(), &domain, &sums, Common<Kernel>});

}  // namespace fscope
