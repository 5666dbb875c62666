#pragma once

#include <optional>

#include "core/io/isolated/hdf5_handle.h"

namespace fscope::io {

/// How to ask the library for a dataset's elements.
struct Hdf5Element {
  SampleType type;
  /// Of a compound, in the order that we want: real and imaginary, or red, green and blue.
  std::vector<std::string> members;

  Hdf5Handle memoryType() const;
};

/// Nothing for a dataset that holds no numbers.
std::optional<Hdf5Element> elementOf(const Hdf5Handle& dataset);

}  // namespace fscope::io
