#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/data/conventions.h"
#include "core/data/error.h"

namespace fscope::cli {

/// What the user typed. A value that cannot be read is a UsageError that names its flag.
struct Arguments {
  std::vector<std::string> operands;
  /// By long name, such as "--axes". A flag without a value has an empty list.
  std::map<std::string, std::vector<std::string>> flags;

  bool has(const std::string& flag) const { return flags.contains(flag); }

  /// `parse` applied to each of the flag's values.
  template <class Parse>
  auto each(const std::string& flag, const Parse& parse) const {
    std::vector<decltype(parse(std::string()))> parsed;
    if (!has(flag)) return parsed;
    try {
      for (const std::string& value : flags.at(flag)) parsed.push_back(parse(value));
    } catch (const Error& error) {
      fail<UsageError>("{}: {}", flag, error.what());
    }
    return parsed;
  }

  /// The same for its last value.
  template <class Parse>
  auto get(const std::string& flag, const Parse& parse) const {
    const auto parsed = each(flag, parse);
    return parsed.empty() ? std::nullopt : std::optional(parsed.back());
  }

  template <class Enum>
  std::optional<Enum> choice(const std::string& flag) const {
    return get(flag, fromName<Enum>);
  }

  /// The position of the value among `names`.
  std::optional<int> choice(const std::string& flag, const std::vector<std::string_view>& names) const;
  std::optional<std::string> text(const std::string& flag) const;
  std::optional<Index> integer(const std::string& flag, Index least = 1, Index most = maxAxisLength) const;
  std::optional<double> number(const std::string& flag) const;
};

/// Finite numbers between commas. Throws UsageError.
std::vector<double> parseNumbers(std::string_view text);

}  // namespace fscope::cli
