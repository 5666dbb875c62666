#pragma once

#include <any>
#include <list>

#include "core/data/array.h"
#include "core/data/identity.h"
#include "core/device/memory_budget.h"

namespace fscope {

/// Memory that a run wants to find again in the next.
struct Claim {
  /// What it is made from. Without one it is shared by all arrays, and only ever grows.
  std::optional<ArrayToken> owner;
  /// An array's buffers of one name take each other's place, so an edit reuses the memory of what it
  /// outdates.
  std::string_view name;
  Identity identity;
  Index bytes = 0;
  Purpose purpose = Purpose::Spectra;
  const std::byte* borrowed = nullptr;  ///< Memory to count instead of allocating any.
  bool isOnDisk = false;                ///< See MemoryBudget::onDisk.
};

struct Resident {
  std::optional<ArrayToken> owner;
  std::string_view name;
  Index lastRun = 0;
  Buffer values;
  /// Empty while the values are being written, so that a cancel or a failure leaves nothing half done.
  Identity identity;
  /// What the host knows of the values, and would cost a pass to find again.
  std::any notes;
  bool isRetired = false;
};

/// What a device keeps between runs. What a run does not claim gives way, oldest first, when memory is short.
class Residents {
 public:
  explicit Residents(MemoryBudget& budget) : budget_(budget) {}

  /// One resident of the right size for each claim, valid until the next call. Where one has the claim's
  /// identity already, it is that one. Throws OutOfMemory.
  std::vector<Resident*> claim(const std::vector<Claim>& claims);

  bool holds(const Identity& identity) const;

  void forget(const ArrayToken& owner);
  /// They go at the next claim, shared buffers too, unless that can use them as they are.
  void retireAllBut(std::string_view name);

  void clear() { entries_.clear(); }

 private:
  void resize(Resident& resident, const Claim& claim);

  MemoryBudget& budget_;
  std::list<Resident> entries_;
  Index run_ = 0;
};

}  // namespace fscope
