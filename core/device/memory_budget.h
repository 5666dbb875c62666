#pragma once

#include <memory>
#include <mutex>

#include "core/backend/backend.h"
#include "core/device/memory_report.h"

namespace fscope {

class MemoryBudget;

/// Memory that a budget counts for as long as this lives.
class Buffer {
 public:
  Buffer() = default;

  std::byte* data() const { return memory_.get(); }
  Index bytes() const { return memory_ ? memory_.get_deleter().bytes : 0; }
  bool isOwned() const { return memory_ && memory_.get_deleter().owned; }
  bool isOnDisk() const { return memory_ && memory_.get_deleter().isOnDisk; }
  Purpose purpose() const { return memory_ ? memory_.get_deleter().purpose : Purpose::Tables; }

 private:
  friend MemoryBudget;
  struct Return {
    MemoryBudget* budget;
    Index bytes;
    Purpose purpose;
    bool owned;
    bool isOnDisk;
    std::shared_ptr<std::byte> scratch;
    void operator()(std::byte* memory) noexcept;
  };

  std::unique_ptr<std::byte, Return> memory_;
};

/// Every allocation on a device passes here. It counts what was asked for, not what the allocator rounds
/// that up to, nor what plans and the context hold.
class MemoryBudget {
 public:
  explicit MemoryBudget(Backend& backend) : backend_(backend) {}

  /// 0 lifts the limit. What is already allocated stays.
  void setLimit(Index bytes) { limit_ = bytes; }

  /// Throws OutOfMemory if the limit or the device refuses.
  Buffer allocate(Index bytes, Purpose purpose);

  /// Counts a source that kernels read where it is.
  Buffer borrow(const std::byte* memory, Index bytes);

  /// For the host. It counts as no memory: a source that is given, or else a scratch file.
  Buffer onDisk(const std::byte* source, Index bytes, Purpose purpose);

  /// The peak starts anew, with the next allocation or run.
  void forgetPeak();

  /// Safe on any thread.
  MemoryUse use() const;

 private:
  friend Buffer;
  void requireRoom(Index bytes) const;
  Buffer track(std::byte* memory, const Buffer::Return& entry);

  Backend& backend_;
  Index limit_ = 0;
  mutable std::mutex mutex_;
  MemoryUse use_;
};

}  // namespace fscope
