#pragma once

#include "core/io/base/grid.h"
#include "core/io/isolated/program.h"

// The cards that go from a FITS file to its exports.
namespace fscope::io {

/// All but commentary and the cards that describe how the samples are stored.
FileHeader carriedFitsHeader(const std::vector<std::string>& cards);

struct FitsHeader {
  /// Fastest first, with the axes of length 1 that the data came with.
  Shape lengths;
  /// Those that follow the ones that cfitsio writes for the shape and type.
  std::vector<std::string> cards;
  Losses losses;
};

FitsHeader fitsHeaderFor(const OutgoingArray& array);

}  // namespace fscope::io
