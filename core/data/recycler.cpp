#include "core/data/recycler.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/data/host_memory.h"

namespace fscope {
namespace {
thread_local Recycler* recyclerInUse = nullptr;
}

Recycler::Use::Use(Recycler& recycler) : earlier_(std::exchange(recyclerInUse, &recycler)) {}

Recycler::Use::~Use() { recyclerInUse = earlier_; }

std::shared_ptr<std::byte> Recycler::allocate(Index bytes) {
  // Smaller blocks share pages with their neighbours, and malloc keeps them anyway.
  if (recyclerInUse != nullptr && bytes >= Index{4} << 20 && bytes <= recyclerInUse->mostBytes_)
    return recyclerInUse->take(bytes);
  return {static_cast<std::byte*>(allocateHost(bytes)), std::free};
}

std::shared_ptr<std::byte> Recycler::take(Index bytes) {
  std::list<Block> taken, dropped;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto same = std::ranges::find(spare_, bytes, &Block::bytes); same != spare_.end())
      taken.splice(taken.end(), spare_, same);
    // As much goes as is added, so that files of many sizes do not pile up.
    for (Index freed = 0; taken.empty() && freed < bytes && !spare_.empty(); freed += dropped.back().bytes)
      dropped.splice(dropped.end(), spare_, spare_.begin());
  }
  dropped.clear();
  if (taken.empty())
    taken.push_back({bytes, {allocateHost(bytes), std::free}});
  else if (!taken.front().pinned)
    taken.front().pinned = pin_(taken.front().memory.get(), bytes);
  auto* memory = static_cast<std::byte*>(taken.front().memory.get());
  return {memory, [home = weak_from_this(), own = std::move(taken)](std::byte*) mutable {
            if (const auto recycler = home.lock()) {
              const std::scoped_lock lock(recycler->mutex_);
              recycler->spare_.splice(recycler->spare_.end(), own);
            }
            own.clear();
          }};
}

}  // namespace fscope
