#pragma once

#include <list>
#include <optional>

#include "core/engine/memory_budget.h"
#include "core/recipe/transform.h"

namespace fscope {

/// An array has at most one resident in each role, so an edit reuses the memory of what it outdates.
enum class Role {
  Source,
  Viewed,    ///< The spectrum that is shown and exported.
  Plain,     ///< The one that masks act on.
  Measured,  ///< The one that analyses read.
  Masks,
  Result,
  Inverse,  ///< A result without masks.
  // These belong to no array.
  Scratch,
  Exchange,
  WorkArea,
  Slabs,
};

/// All that a resident's values depend on besides the samples.
struct Content {
  Transform transform;
  std::vector<Operation> masks;
  Calibration calibration;  ///< Only where masks need it.
  bool removed = false;

  bool operator==(const Content&) const = default;
};

struct Resident {
  Array owner;  ///< Held so that no other array can take its address.
  Role role = Role::Source;
  Index lastRun = 0;
  Buffer values;
  /// Empty while the values are being written, so that a cancel or a failure leaves nothing half done.
  std::optional<Content> content;
  Buffer tables;
  std::optional<Transform> tablesFor;

  // Numbers that cost a pass to find.
  double windowSum = 0;
  double windowSquares = 0;
  std::uint64_t leastKey = 0;
  std::optional<double> range;
};

/// What a device keeps between calls. Those that the current run has touched stay; the others give way,
/// oldest first, when memory is short.
class Residents {
 public:
  explicit Residents(MemoryBudget& budget) : budget_(budget) {}

  void beginRun() { ++run_; }

  /// Made empty if there is none.
  Resident& get(const Array& owner, Role role);

  /// In whichever role.
  Resident* findSpectrum(const Array& owner, const Transform& transform);

  bool holdsSource(const Array& owner) const;

  /// Keeps the buffer if it has this size; else its contents are lost.
  void resize(Buffer& buffer, Index bytes, Purpose purpose);

  Buffer borrow(const Array& source);

  /// Marks all but sources and tables as outdated.
  void invalidate();

  void forget(const Array& owner);
  void clear() { entries_.clear(); }

 private:
  template <class Make>
  Buffer makeRoomFor(const Make& make);

  MemoryBudget& budget_;
  std::list<Resident> entries_;
  Index run_ = 1;
};

}  // namespace fscope
