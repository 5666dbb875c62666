#pragma once

#include "core/backend/backend.h"
#include "core/cuda/cuda_check.h"
#include "core/data/thread_pool.h"

namespace fscope {

/// Copies between ordinary memory and the device in one direction. A plain cudaMemcpy is bound by one
/// thread's memcpy, so here several threads each move chunks through a small pinned buffer of their own.
/// Memory that is pinned already goes in one piece.
class StagedCopy {
 public:
  StagedCopy(int device, cudaMemcpyKind direction);

  /// Returns when the bytes have arrived. It does not wait for work on other streams.
  void run(std::byte* host, std::byte* device, const CopyShape& shape);

  /// A download of at most 2 MiB, after the work on that stream.
  void fetch(void* host, const void* device, Index bytes, cudaStream_t stream);

  /// Pins the buffers ahead of the first copy.
  void prepare();

 private:
  struct PinnedDeleter {
    void operator()(std::byte* memory) const { cudaFreeHost(memory); }
  };

  void crossBus(std::byte* pinned, std::byte* device, Index bytes, int lane);
  void moveChunk(std::byte* host, std::byte* device, const CopyShape& shape, Range chunk, int lane);

  int device_;
  cudaMemcpyKind direction_;
  ThreadPool pool_;
  std::unique_ptr<std::byte, PinnedDeleter> pinned_;
  std::vector<Stream> streams_;
};

}  // namespace fscope
