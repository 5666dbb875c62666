#pragma once

#include <map>

#include "core/parameters/parameters.h"

namespace fscope {

struct Flag {
  std::string name;
  std::string value;  ///< What the help calls it. Empty for a flag that takes none.
  std::string help;
  bool isRepeatable = false;  ///< Else only its last value counts.
};

/// The flag of a method's parameter.
Flag flagOf(const Parameter& parameter);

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

  /// Sets the parameter from a flag, by default its own, if that was given.
  void apply(const Parameter& parameter, const std::string& flag = {}) const;

  /// The reverse: gives the flag the parameter's value.
  void describe(const Parameter& parameter, const std::string& flag = {});

  /// The flags as a command line takes them.
  std::vector<std::string> flagWords() const;
};

}  // namespace fscope
