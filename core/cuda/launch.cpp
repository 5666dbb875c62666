#include "core/cuda/launch.h"

#include <algorithm>
#include <unordered_map>

#include "core/cuda/compiled_kernel.h"

namespace fscope {
namespace {

std::unordered_map<std::string_view, CompiledKernel>& compiledKernels() {
  static std::unordered_map<std::string_view, CompiledKernel> kernels;
  return kernels;
}

/// Pieces of about equal cost, in whole batches of loads; but shorter ones where the card would stand idle.
Pieces piecesOf(const Domain& domain, int multiprocessors) {
  constexpr Index pieceCost = 4096;
  const int columns = domain.extents[lastAxis];
  const Index cost = std::clamp<Index>(domain.totalCost() / (multiprocessors * 64), 256, pieceCost);
  const Index wanted = std::max<Index>(warpLanes, cost / domain.cost);
  const Index perRow =
      std::max<Index>(1, wanted > warpLanes ? (columns + wanted / 2) / wanted : ceilDiv(columns, wanted));
  const Index length = roundUp(ceilDiv(columns, perRow), warpLanes);
  Pieces pieces{domain.extents, static_cast<int>(length), static_cast<int>(ceilDiv(columns, length))};
  pieces.count = domain.rows() * pieces.perRow;
  return pieces;
}

}  // namespace

bool registerKernel(const char* name, const CompiledKernel& code) {
  return compiledKernels().emplace(name, code).second;
}

void launch(const KernelCall& call, cudaStream_t stream, int multiprocessors, const Progress& progress) {
  constexpr Index mostSharedSums = 2048;
  const auto found = compiledKernels().find(call.name);
  if (found == compiledKernels().end())
    fail<GpuFailure>("the CUDA module is older than the program; build it again");
  const CompiledKernel& code = found->second;
  const Domain domain = code.domain(call.kernel);
  const Sums sums = code.sums(call.kernel);
  Pieces pieces = piecesOf(domain, multiprocessors);
  const bool areShort = domain.extents[lastAxis] <= code.shortRows.longest;
  const int lanes = areShort ? shortRowLanes : warpLanes, piecesAtOnce = blockWarps * warpLanes / lanes;
  Index mostBlocks = 1 << 30;
  if (sums.count > 0)
    check(cudaMemsetAsync(sums.values, 0, sums.count * sizeof(double), stream), "clear its sums");
  if (sums.count > 0 && sums.count <= mostSharedSums) {
    pieces.sharedSums = static_cast<int>(sums.count);
    // Each block ends by adding all of its sums to the kernel's, so many sums call for fewer blocks.
    mostBlocks = multiprocessors * (sums.count > mostSharedSums / 2 ? 32 : 64);
  }
  // A running kernel cannot be stopped, and a card that drives a display kills one that takes seconds.
  const Index partCost = Index{multiprocessors} << 26;
  const Index total = pieces.count;
  const Index perPart = ceilDiv(total, ceilDiv(domain.totalCost(), partCost));
  for (; pieces.first < total; pieces.first += perPart) {
    if (pieces.first > 0) {
      check(cudaStreamSynchronize(stream), "finish its work");
      progress.check();
    }
    pieces.count = std::min(perPart, total - pieces.first);
    void* arguments[] = {const_cast<void*>(call.kernel), &pieces};
    const auto blocks = static_cast<unsigned>(std::min(ceilDiv(pieces.count, piecesAtOnce), mostBlocks));
    check(cudaLaunchKernel(areShort ? code.shortRows.function : code.function, blocks,
                           dim3(lanes, piecesAtOnce), arguments, pieces.sharedSums * sizeof(double), stream),
          "start a kernel");
  }
}

void loadCommonKernels() {
  for (const auto& [name, code] : compiledKernels()) {
    cudaFuncAttributes ignored;
    if (code.isCommon) check(cudaFuncGetAttributes(&ignored, code.function), "load this build's kernels");
  }
}

}  // namespace fscope
