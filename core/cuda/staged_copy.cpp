#include "core/cuda/staged_copy.h"

#include <algorithm>
#include <cstring>

namespace fscope {
namespace {
// Larger chunks gain a few percent but take longer to pin; smaller ones lose a third.
constexpr Index chunkBytes = Index{2} << 20;
constexpr int mostLanes = 12;
// Rows that the card can copy by itself, and at the bus's speed.
constexpr Index leastDirectRow = 1024, mostDirectPitch = Index{1} << 30;
}  // namespace

StagedCopy::StagedCopy(int device, cudaMemcpyKind direction)
    : device_(device), direction_(direction), pool_(std::clamp(availableThreads(), 2, mostLanes)) {}

void StagedCopy::prepare() {
  while (std::ssize(streams_) < pool_.size()) streams_.push_back(makeStream());
  if (pinned_) return;
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, chunkBytes * pool_.size(), cudaHostAllocDefault),
        "pin host memory for copies");
  pinned_.reset(static_cast<std::byte*>(memory));
}

void StagedCopy::run(std::byte* host, std::byte* device, const CopyShape& shape) {
  prepare();
  const Index bytes = shape.deviceBytes();
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, host), "copy data");
  if (attributes.type == cudaMemoryTypeHost && shape.isOnePiece()) return crossBus(host, device, bytes, 0);
  if (attributes.type == cudaMemoryTypeHost && shape.planes == 1 && direction_ == cudaMemcpyDeviceToHost &&
      shape.rowBytes >= leastDirectRow && shape.devicePitch <= mostDirectPitch) {
    check(cudaMemcpy2DAsync(host, shape.hostPitch, device, shape.devicePitch, shape.rowBytes, shape.rows,
                            direction_, streams_[0].get()),
          "copy data");
    return check(cudaStreamSynchronize(streams_[0].get()), "copy data");
  }
  const Index step = std::clamp<Index>(roundUp(bytes / pool_.size(), 4096), chunkBytes / 8, chunkBytes);
  pool_.run(ceilDiv(bytes, step), [&](Index chunk, int lane) {
    moveChunk(host, device, shape, {chunk * step, std::min(bytes, (chunk + 1) * step)}, lane);
  });
}

void StagedCopy::fetch(void* host, const void* device, Index bytes, cudaStream_t stream) {
  prepare();
  check(cudaMemcpyAsync(pinned_.get(), device, bytes, cudaMemcpyDeviceToHost, stream), "copy data");
  check(cudaStreamSynchronize(stream), "finish its work");
  std::memcpy(host, pinned_.get(), bytes);
}

void StagedCopy::crossBus(std::byte* pinned, std::byte* device, Index bytes, int lane) {
  const bool uploads = direction_ == cudaMemcpyHostToDevice;
  check(cudaMemcpyAsync(uploads ? device : pinned, uploads ? pinned : device, bytes, direction_,
                        streams_[lane].get()),
        "copy data");
  check(cudaStreamSynchronize(streams_[lane].get()), "copy data");
}

void StagedCopy::moveChunk(std::byte* host, std::byte* device, const CopyShape& shape, Range chunk,
                           int lane) {
  check(cudaSetDevice(device_), "be selected");
  std::byte* buffer = pinned_.get() + lane * chunkBytes;
  const bool uploads = direction_ == cudaMemcpyHostToDevice;
  if (!uploads) crossBus(buffer, device + chunk.begin, chunk.length(), lane);
  const Index first = chunk.begin / shape.devicePlanePitch * shape.rows +
                      std::min(shape.rows, chunk.begin % shape.devicePlanePitch / shape.devicePitch);
  for (Index row = first; row < shape.planes * shape.rows && shape.onDevice(row) < chunk.end; ++row) {
    const Index rowStart = shape.onDevice(row);
    const Index begin = std::max(rowStart, chunk.begin);
    const Index end = std::min(rowStart + shape.rowBytes, chunk.end);
    if (begin >= end) continue;
    std::byte* ordinary = host + row * shape.hostPitch + (begin - rowStart);
    std::byte* staged = buffer + (begin - chunk.begin);
    std::memcpy(uploads ? staged : ordinary, uploads ? ordinary : staged, end - begin);
  }
  if (uploads) crossBus(buffer, device + chunk.begin, chunk.length(), lane);
}

}  // namespace fscope
