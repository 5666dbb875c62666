#pragma once

#include "core/io/base/codec.h"

// The calibration that a text file gives beside its numbers.
namespace fscope::io {

/// From the comments at the top of a matrix that Gwyddion has exported, in any language: the first length is
/// the width and the second the height.
void applyGwyddionComments(std::string_view text, Decoded& decoded);

struct TableHeading {
  std::vector<std::string_view> cells;
  /// Other lines of text stand above it, so it may be a row of units.
  bool followsAnother = false;
};

/// Carries out ReadOptions::columns on a matrix.
void applyColumns(const std::string& wanted, const TableHeading& heading, Decoded& decoded);

}  // namespace fscope::io
