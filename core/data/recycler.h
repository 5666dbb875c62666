#pragma once

#include <functional>
#include <limits>
#include <list>
#include <memory>
#include <mutex>

#include "core/data/index.h"

namespace fscope {

/// Keeps the memory of large arrays for the next ones of their size, which spares the system clearing it.
/// Safe on any thread. Make it with make_shared; arrays may outlive it.
class Recycler : public std::enable_shared_from_this<Recycler> {
 public:
  /// Returns what keeps memory pinned for a GPU, or null.
  using Pinner = std::function<std::shared_ptr<void>(void* memory, Index bytes)>;

  /// While it lives, the arrays that this thread makes in memory come from the recycler.
  class Use {
   public:
    explicit Use(Recycler& recycler);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    Recycler* earlier_;
  };

  /// A block is pinned when it is first used again. It keeps none of more than `mostBytes`.
  explicit Recycler(Pinner pin, Index mostBytes = std::numeric_limits<Index>::max())
      : pin_(std::move(pin)), mostBytes_(mostBytes) {}

  /// As allocateHost.
  static std::shared_ptr<std::byte> allocate(Index bytes);

 private:
  struct Block {
    Index bytes;
    std::shared_ptr<void> memory;
    std::shared_ptr<void> pinned;
  };

  std::shared_ptr<std::byte> take(Index bytes);

  Pinner pin_;
  Index mostBytes_;
  std::mutex mutex_;
  std::list<Block> spare_;  ///< The oldest first.
};

}  // namespace fscope
