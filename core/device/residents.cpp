#include "core/device/residents.h"

#include <algorithm>

namespace fscope {
namespace {

bool isOrphan(const Resident& resident) {
  return resident.isRetired || (resident.owner && resident.owner->hasExpired());
}

}  // namespace

std::vector<Resident*> Residents::claim(const std::vector<Claim>& claims) {
  ++run_;
  std::vector<Resident*> taken(claims.size());
  const auto takeWhere = [&](const auto& suits) {
    for (std::size_t index = 0; index < claims.size(); ++index) {
      for (auto entry = entries_.begin(); taken[index] == nullptr && entry != entries_.end(); ++entry) {
        if (entry->lastRun == run_ || !suits(*entry, claims[index])) continue;
        entry->lastRun = run_;
        taken[index] = &*entry;
      }
    }
  };
  takeWhere([](const Resident& entry, const Claim& claim) {
    return claim.identity && entry.identity == claim.identity;
  });
  takeWhere([](const Resident& entry, const Claim& claim) {
    return !entry.isRetired && entry.owner == claim.owner && entry.name == claim.name;
  });
  // Allocating on a GPU is slow, so the next file of a batch moves into the buffers of the last.
  takeWhere([](const Resident& entry, const Claim& claim) {
    const bool isSpent = isOrphan(entry) || (entry.owner == claim.owner && !entry.identity);
    return (claim.owner || entry.isRetired) && isSpent && claim.borrowed == nullptr &&
           entry.values.isOwned() && entry.values.bytes() == claim.bytes &&
           entry.values.purpose() == claim.purpose;
  });
  entries_.remove_if([&](const Resident& entry) { return entry.lastRun != run_ && isOrphan(entry); });

  const auto fits = [](const Resident& resident, const Claim& claim) {
    if (claim.bytes > 0 && resident.values.isOnDisk() != claim.isOnDisk) return false;
    return claim.owner ? resident.values.bytes() == claim.bytes : resident.values.bytes() >= claim.bytes;
  };
  for (std::size_t index = 0; index < claims.size(); ++index) {
    if (taken[index] == nullptr) taken[index] = &entries_.emplace_back(Resident{.lastRun = run_});
    Resident& resident = *taken[index];
    // One that was found by its identity stays under its own name, whose next edit will reuse it.
    if (!resident.identity || resident.identity != claims[index].identity) resident.name = claims[index].name;
    if (!claims[index].owner) resident.identity = {};
    resident.owner = claims[index].owner;
    resident.isRetired = false;
    if (fits(resident, claims[index])) continue;
    resident.values = {};
    resident.identity = {};
  }
  // Only now, so that the old sizes never add to the peak.
  for (std::size_t index = 0; index < claims.size(); ++index) {
    if (!fits(*taken[index], claims[index])) resize(*taken[index], claims[index]);
  }
  return taken;
}

void Residents::resize(Resident& resident, const Claim& claim) {
  while (true) {
    try {
      resident.values = claim.isOnDisk ? budget_.onDisk(claim.borrowed, claim.bytes, claim.purpose)
                        : claim.borrowed != nullptr ? budget_.borrow(claim.borrowed, claim.bytes)
                                                    : budget_.allocate(claim.bytes, claim.purpose);
      return;
    } catch (const OutOfMemory&) {
      const auto oldest = std::ranges::min_element(entries_, {}, &Resident::lastRun);
      if (oldest->lastRun == run_) throw;
      entries_.erase(oldest);
    }
  }
}

bool Residents::holds(const Identity& identity) const {
  return std::ranges::find(entries_, identity, &Resident::identity) != entries_.end();
}

void Residents::retireAllBut(std::string_view name) {
  for (Resident& entry : entries_) entry.isRetired = entry.name != name;
}

void Residents::forget(const ArrayToken& owner) {
  entries_.remove_if([&](const Resident& entry) { return entry.owner == owner || isOrphan(entry); });
  // Shared buffers go with the last array, so that memory returns to where it began.
  if (std::ranges::none_of(entries_, [](const Resident& entry) { return entry.owner.has_value(); })) clear();
}

}  // namespace fscope
