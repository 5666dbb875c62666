#pragma once

#include <span>

#include "app/commands/commands.h"

namespace fscope::cli {

using commands::Command;
using commands::FlagGroup;

struct Invocation {
  const Command* command;
  Arguments arguments;
  std::vector<std::string> notices;  ///< Of values that a later one overrides.
};

/// Nothing where it has printed the help or the version instead. Throws UsageError.
std::optional<Invocation> parseCommandLine(const std::vector<Command>& commands, std::span<char*> words);

}  // namespace fscope::cli
