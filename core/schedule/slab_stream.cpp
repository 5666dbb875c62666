#include "core/schedule/slab_stream.h"

#include <future>

#include "core/data/host_room.h"
#include "core/data/mapping.h"
#include "core/schedule/schedule.h"

namespace fscope {
namespace {

/// Where a slab lies in the host's array.
struct Extent {
  Index offset;
  CopyShape shape;
};

Extent inPlaceExtent(const Pass& pass, const Pass::Slab& slab) {
  const Index valueBytes = pass.layout.complexBytes();
  const Index lines = pass.layout.storedSize();
  const Index offset = (slab.firstFrame * lines * pass.layout.stride + slab.firstColumn) * valueBytes;
  if (slab.layout.stride == pass.layout.stride) return {offset, {slab.layout.bytes()}};
  return {offset, {slab.layout.stride * valueBytes, lines, pass.layout.stride * valueBytes}};
}

/// The rows of a source lack the padding that a real transform needs.
Extent sourceExtent(const Pass& pass, const Pass::Slab& slab) {
  const FftLayout& layout = pass.layout;
  if (!layout.isReal()) return inPlaceExtent(pass, slab);
  const Index rowBytes = layout.lengths.back() * layout.complexBytes() / 2;
  const Index rows = layout.storedSize() / layout.storedLength();
  return {slab.firstFrame * rows * rowBytes,
          {rowBytes, slab.layout.batch * rows, rowBytes, layout.storedLength() * layout.complexBytes()}};
}

/// Calls `copy(offset on the host, offset in the slab, shape)`. Rows that lie far apart in a mapped file
/// bring in many times their own size, and so go a few at a time.
void copyInGroups(const std::byte* host, const Extent& extent, const auto& copy) {
  CopyShape group = extent.shape;
  if (group.rows == 1 || !isMapped(host)) return copy(extent.offset, 0, group);
  const Index most =
      std::max<Index>(1, mappedBytesAtOnce() / 4 / std::min(group.hostPitch, largestPageBytes));
  for (Index row = 0; row < extent.shape.rows; row += most) {
    group.rows = std::min(most, extent.shape.rows - row);
    copy(extent.offset + row * group.hostPitch, row * group.devicePitch, group);
    handBack(host + extent.offset + row * group.hostPitch, group.rows * group.hostPitch);
  }
}

}  // namespace

void streamPass(Device& device, const Pass& pass, const FftCall& call, const SlabBuffers& buffers,
                const std::function<void(double fraction)>& report) {
  Backend& backend = *device.backend;
  const Index slabs = pass.slabs();
  const auto bufferOf = [&](Index index) {
    return buffers.first + index % Schedule::slabBuffers * buffers.bytesEach;
  };
  const auto upload = [&](Index index) {
    const bool fromSource = call.source != nullptr;
    const Extent extent = (fromSource ? sourceExtent : inPlaceExtent)(pass, pass.slab(index));
    const auto* from = static_cast<const std::byte*>(fromSource ? call.source : call.data);
    copyInGroups(from, extent, [&](Index onHost, Index inSlab, const CopyShape& shape) {
      backend.upload(bufferOf(index) + inSlab, from + onHost, shape);
    });
  };
  const auto download = [&](Index index) {
    auto* to = static_cast<std::byte*>(call.data);
    copyInGroups(to, inPlaceExtent(pass, pass.slab(index)),
                 [&](Index onHost, Index inSlab, const CopyShape& shape) {
                   backend.download(to + onHost, bufferOf(index) + inSlab, shape);
                 });
  };

  for (Index step = 0; step < slabs + 2; ++step) {
    report(static_cast<double>(step) / static_cast<double>(slabs + 2));
    // A future waits when it is destroyed, so a failure leaves no copy running. Where the system has no
    // thread to spare, the copies take turns.
    std::future<void> uploaded, downloaded;
    if (step < slabs) uploaded = std::async(upload, step);
    if (step >= 2) downloaded = std::async(download, step - 2);
    if (step >= 1 && step <= slabs) {
      device.plans.use(pass.slab(step - 1).layout)
          ->execute({.data = bufferOf(step - 1), .work = call.work, .direction = call.direction});
    }
    if (uploaded.valid()) uploaded.get();
    if (downloaded.valid()) downloaded.get();
    backend.finish();
  }
}

}  // namespace fscope
