#pragma once

#include "core/pipeline/basis_change.h"

namespace fscope {

/// The orthonormal DCT of each block, or its inverse, in place. Short blocks are multiplied by a matrix.
/// Longer ones go through the start of the scratch in batches, as the frames of a whole transform.
class CosineBlocks {
 public:
  CosineBlocks(Demand& demand, const Geometry& geometry, Direction direction);

  Index scratchBytes() const { return scratch_.count(); }

  void apply(Workbench& bench, void* data) const;

 private:
  /// All blocks of one shape. Those at the far edges are shorter.
  struct Kind {
    Index offset;  ///< Of the first.
    Position counts;
    Strides hops, strides;
    Transform transform;  ///< Of one block, without its axes of length 1.
    BasisChange change;
    Demand::Piece<std::byte> tables;
  };

  bool areShort() const;
  void addKind(Demand& demand, unsigned edges);

  template <class Value>
  void transformKind(Workbench& bench, const Kind& kind, Value* data) const;

  Geometry geometry_;
  Direction direction_;
  std::vector<Kind> kinds_;
  Demand::Piece<std::byte> scratch_;
};

}  // namespace fscope
