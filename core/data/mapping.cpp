#include "core/data/mapping.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>

#include "core/data/error.h"
#include "core/data/host_room.h"
#include "core/data/text.h"

namespace fscope {
namespace {

/// A signal handler may take no lock, so the mappings stand in a fixed table of atomics.
struct MappingSlot {
  std::atomic<std::byte*> begin = nullptr;
  std::atomic<Index> bytes = 0;
  std::atomic<int> protection = 0;
  std::atomic<bool> hasFailed = false;
  const MappingCheck* check = nullptr;
};

std::array<MappingSlot, 512> mappingSlots;
std::atomic<int> mappingCount = 0;
/// For all but the handler.
std::mutex mappingMutex;
struct sigaction earlierBusAction;

MappingSlot* slotHolding(const void* address) {
  if (mappingCount == 0) return nullptr;
  for (MappingSlot& slot : mappingSlots) {
    const std::byte* begin = slot.begin;
    if (begin != nullptr && address >= begin && address < begin + slot.bytes) return &slot;
  }
  return nullptr;
}

void onBusError(int, siginfo_t* info, void*) {
  if (MappingSlot* slot = slotHolding(info->si_addr)) {
    slot->hasFailed = true;
    constexpr int zeros = MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    if (mmap(slot->begin, slot->bytes, slot->protection, zeros, -1, 0) != MAP_FAILED) return;
  }
  // The access is tried again, and ends as it would have without us.
  sigaction(SIGBUS, &earlierBusAction, nullptr);
}

void catchBusErrors() {
  struct sigaction action{};
  action.sa_sigaction = onBusError;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, &earlierBusAction);
}

Index residentFileBytes() {
  Index size = 0, resident = 0, ofFiles = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> ofFiles;
  return ofFiles * getpagesize();
}

/// What is handed back stays in the system's cache for as long as there is room, and is never lost.
void handPagesBack(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  std::condition_variable_any stopped;
  std::mutex waiting;
  std::unique_lock lock(waiting);
  Index least = residentFileBytes(), last = least;
  for (int quiet = 0; !stop.stop_requested();) {
    stopped.wait_for(lock, stop, quiet < 1000 ? 2ms : 50ms, [] { return false; });
    const Index now = residentFileBytes();
    quiet = now == std::exchange(last, now) ? std::min(quiet + 1, 1000) : 0;
    least = std::min(least, now);
    if (now - least < mappedBytesAtOnce()) continue;
    const std::scoped_lock table(mappingMutex);
    for (const MappingSlot& slot : mappingSlots) {
      if (slot.begin != nullptr) madvise(slot.begin, slot.bytes, MADV_DONTNEED);
    }
  }
}

/// One thread serves all mappings, and ends with the last.
std::shared_ptr<std::jthread> pageKeeper() {
  static std::weak_ptr<std::jthread> running;
  auto keeper = running.lock();
  if (!keeper) running = keeper = std::make_shared<std::jthread>(handPagesBack);
  return keeper;
}

class Mapping {
 public:
  Mapping(const Descriptor& file, Index offset, Index bytes, int protection, MappingCheck check)
      : check_(std::move(check)) {
    static std::once_flag caught;
    std::call_once(caught, catchBusErrors);
    const std::scoped_lock lock(mappingMutex);
    keeper_ = pageKeeper();
    slot_ = std::ranges::find_if(mappingSlots, [](const MappingSlot& slot) { return slot.begin == nullptr; });
    if (slot_ == mappingSlots.end())
      fail<OutOfMemory>("more than {} arrays are on disk", mappingSlots.size());
    void* memory = mmap(nullptr, bytes, protection, MAP_SHARED, file.number(), offset);
    if (memory == MAP_FAILED)
      fail<OutOfMemory>("{} of address space for an array on disk was refused: {}", formatBytes(bytes),
                        systemReason());
    slot_->bytes = bytes;
    slot_->protection = protection;
    slot_->hasFailed = false;
    slot_->check = &check_;
    slot_->begin = static_cast<std::byte*>(memory);
    ++mappingCount;
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  ~Mapping() {
    const std::scoped_lock lock(mappingMutex);
    munmap(slot_->begin.exchange(nullptr), slot_->bytes);
    --mappingCount;
  }

  std::byte* begin() const { return slot_->begin; }

 private:
  MappingCheck check_;
  std::shared_ptr<std::jthread> keeper_;
  MappingSlot* slot_ = nullptr;
};

}  // namespace

std::shared_ptr<std::byte> mapFile(const Descriptor& file, Index offset, Index bytes, bool isWritable,
                                   MappingCheck check) {
  const Index intoPage = offset % getpagesize();
  const auto mapping = std::make_shared<Mapping>(file, offset - intoPage, bytes + intoPage,
                                                 PROT_READ | (isWritable ? PROT_WRITE : 0), std::move(check));
  return {mapping, mapping->begin() + intoPage};
}

bool isMapped(const void* address) { return slotHolding(address) != nullptr; }

void handBack(const void* address, Index bytes) {
  const MappingSlot* slot = slotHolding(address);
  if (slot == nullptr) return;
  const Index offset = static_cast<const std::byte*>(address) - slot->begin.load();
  const Index first = std::max<Index>(0, offset - largestPageBytes) / getpagesize() * getpagesize();
  madvise(slot->begin + first, std::min<Index>(slot->bytes, offset + bytes + largestPageBytes) - first,
          MADV_DONTNEED);
}

void requireSound(const void* address) {
  if (const MappingSlot* slot = slotHolding(address)) (*slot->check)(slot->hasFailed);
}

}  // namespace fscope
