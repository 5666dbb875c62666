#pragma once

#include <span>
#include <string_view>

#include "core/data/array.h"

namespace fscope {

/// Data that the program generates, the same each time.
struct Example {
  std::string_view name;  ///< For flags and workspaces.
  std::string_view title;
  std::string_view description;
  Array (*make)();
  bool isKSpace = false;
};

std::span<const Example> examples();

/// Throws a UsageError that lists the names.
const Example& findExample(std::string_view name);

}  // namespace fscope
