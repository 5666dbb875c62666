#pragma once

#include "core/kernels/base/grid.h"

// All that the backend and nvcc's units know of each other. It holds plain types only, since nvcc may use
// another host compiler.
namespace fscope {

inline constexpr int warpLanes = 32;
inline constexpr int blockWarps = 4;
inline constexpr int shortRowLanes = 8;

/// Some of the pieces of rows into which a domain is cut, one for a warp at a time.
struct Pieces {
  Position extents;
  int length;
  int perRow;
  Index first;
  Index count;
  int sharedSums;  ///< If not 0, each block adds up on its own before it adds to the kernel's sums.
};

struct ShortRows {
  const void* function;
  int longest;  ///< 0 if there is no such function.
};

/// The device's code for one type of kernel.
struct CompiledKernel {
  const void* function;  ///< Takes the kernel and its Pieces.
  ShortRows shortRows;
  Domain (*domain)(const void* kernel);
  Sums (*sums)(const void* kernel);
  bool isCommon;
};

/// Called for each kernel as the module loads. `name` is that of KernelCall.
bool registerKernel(const char* name, const CompiledKernel& code);

}  // namespace fscope
