#include "core/engine/residents.h"

#include <algorithm>

namespace fscope {

Resident& Residents::get(const Array& owner, Role role) {
  auto entry = std::ranges::find_if(
      entries_, [&](const Resident& each) { return each.role == role && each.owner.data() == owner.data(); });
  if (entry == entries_.end()) entry = entries_.insert(entry, Resident{.owner = owner, .role = role});
  entry->lastRun = run_;
  return *entry;
}

Resident* Residents::findSpectrum(const Array& owner, const Transform& transform) {
  for (Resident& entry : entries_) {
    const bool isSpectrum = entry.role >= Role::Viewed && entry.role <= Role::Measured;
    if (isSpectrum && entry.owner.data() == owner.data() && entry.content &&
        entry.content->transform == transform)
      return &get(owner, entry.role);
  }
  return nullptr;
}

bool Residents::holdsSource(const Array& owner) const {
  return std::ranges::any_of(entries_, [&](const Resident& entry) {
    return entry.role == Role::Source && entry.owner.data() == owner.data() && entry.content;
  });
}

template <class Make>
Buffer Residents::makeRoomFor(const Make& make) {
  while (true) {
    try {
      return make();
    } catch (const OutOfMemory&) {
      const auto oldest = std::ranges::min_element(entries_, {}, &Resident::lastRun);
      if (oldest == entries_.end() || oldest->lastRun == run_) throw;
      entries_.erase(oldest);
    }
  }
}

void Residents::resize(Buffer& buffer, Index bytes, Purpose purpose) {
  if (buffer.bytes() == bytes) return;
  buffer = {};
  if (bytes > 0) buffer = makeRoomFor([&] { return budget_.allocate(bytes, purpose); });
}

Buffer Residents::borrow(const Array& source) {
  return makeRoomFor([&] { return budget_.borrow(source.data(), source.bytes()); });
}

void Residents::invalidate() {
  for (Resident& entry : entries_) {
    if (entry.role != Role::Source) entry.content.reset();
  }
}

void Residents::forget(const Array& owner) {
  entries_.remove_if([&](const Resident& entry) { return entry.owner.data() == owner.data(); });
  // Shared buffers go with the last array, so that memory returns to where it began.
  if (std::ranges::all_of(entries_, [](const Resident& entry) { return entry.owner.empty(); })) clear();
}

}  // namespace fscope
