#include "core/device/memory_budget.h"

#include "core/data/host_room.h"
#include "core/data/text.h"

namespace fscope {

void Buffer::Return::operator()(std::byte* memory) noexcept {
  if (owned && !isOnDisk) budget->backend_.release(memory);
  scratch.reset();
  const std::scoped_lock lock(budget->mutex_);
  if (isOnDisk) {
    budget->use_.onDisk -= owned ? bytes : 0;
    return;
  }
  budget->use_.current -= bytes;
  budget->use_.byPurpose[static_cast<int>(purpose)] -= bytes;
}

Buffer MemoryBudget::allocate(Index bytes, Purpose purpose) {
  requireRoom(bytes);
  return track(static_cast<std::byte*>(backend_.allocate(bytes)),
               {this, bytes, purpose, true, false, nullptr});
}

Buffer MemoryBudget::borrow(const std::byte* memory, Index bytes) {
  requireRoom(bytes);
  return track(const_cast<std::byte*>(memory), {this, bytes, Purpose::Data, false, false, nullptr});
}

Buffer MemoryBudget::onDisk(const std::byte* source, Index bytes, Purpose purpose) {
  const auto scratch = source != nullptr ? nullptr : allocateScratch(bytes, "the next buffer");
  Buffer buffer;
  buffer.memory_ = {scratch ? scratch.get() : const_cast<std::byte*>(source),
                    Buffer::Return{this, bytes, purpose, scratch != nullptr, true, scratch}};
  const std::scoped_lock lock(mutex_);
  use_.onDisk += scratch ? bytes : 0;
  return buffer;
}

void MemoryBudget::forgetPeak() {
  const std::scoped_lock lock(mutex_);
  use_.peak = 0;
}

MemoryUse MemoryBudget::use() const {
  const std::scoped_lock lock(mutex_);
  return use_;
}

void MemoryBudget::requireRoom(Index bytes) const {
  if (const Index current = use().current; limit_ > 0 && current + bytes > limit_) {
    fail<OutOfMemory>("{} more would pass the memory limit of {}, of which {} is in use", formatBytes(bytes),
                      formatBytes(limit_), formatBytes(current));
  }
}

Buffer MemoryBudget::track(std::byte* memory, const Buffer::Return& entry) {
  Buffer buffer;
  buffer.memory_ = {memory, entry};
  const std::scoped_lock lock(mutex_);
  use_.current += entry.bytes;
  use_.byPurpose[static_cast<int>(entry.purpose)] += entry.bytes;
  use_.peak = std::max(use_.peak, use_.current);
  use_.allocations += entry.owned ? 1 : 0;
  return buffer;
}

}  // namespace fscope
