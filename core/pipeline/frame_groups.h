#pragma once

#include <variant>

#include "core/pipeline/fields.h"
#include "core/schedule/workbench.h"

namespace fscope {

/// Reserves what it takes to walk through a region along its first axis. A kernel that visits every frame for
/// each row would make a disk seek, so a long stack comes a few frames at a time, and any other array at
/// once.
class FrameGroups {
 public:
  /// `isApart` says that the work can be done group by group.
  FrameGroups(Demand& demand, const Array& data, Region region, bool isApart);

  /// `use` gets the samples from the corner of a group's part of the region on, and that part's extents.
  void forEach(Workbench& bench,
               const std::function<void(const Samples&, const Position& extents, bool isFirst)>& use) const;

 private:
  Array data_;
  Region region_;
  std::variant<Demand::Source, Demand::Piece<std::byte>> samples_;
};

}  // namespace fscope
