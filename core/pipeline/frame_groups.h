#pragma once

#include <variant>

#include "core/parameters/parameters.h"
#include "core/pipeline/fields.h"
#include "core/schedule/workbench.h"

namespace fscope {

/// Reserves an array's samples, or only room for some of its frames, which lie along its first axis.
class FrameSource {
 public:
  /// A region as kernels find it.
  struct Staged {
    const std::byte* samples;
    Region region;  ///< Within those.
  };

  /// With a `groupLength` of 0 the array comes whole.
  FrameSource(Demand& demand, const Array& data, Index groupLength);

  const Array& data() const { return data_; }
  Index groupLength() const { return groupLength_; }
  /// Only of an array that comes whole.
  const Demand::Source& whole() const { return std::get<Demand::Source>(samples_); }

  /// Loads the region's frames, at most a group of them, over the last ones.
  Staged on(Workbench& bench, Region region) const;

 private:
  Array data_;
  Index groupLength_;
  std::variant<Demand::Source, Demand::Piece<std::byte>> samples_;
};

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
  FrameSource source_;
  Region region_;
};

}  // namespace fscope
