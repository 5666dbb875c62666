#include "core/parameters/arguments.h"

#include <fmt/ranges.h>

#include "core/data/text.h"

namespace fscope {

std::optional<int> Arguments::choice(const std::string& flag,
                                     const std::vector<std::string_view>& names) const {
  return get(flag, [&](const std::string& value) { return indexOfName(value, names); });
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  return get(flag, [](const std::string& value) { return value; });
}

std::optional<Index> Arguments::integer(const std::string& flag, Index least, Index most) const {
  return get(flag, [&](const std::string& value) {
    const auto parsed = parseInteger(value);
    if (!parsed || *parsed < least || *parsed > most)
      fail("'{}' is not a whole number from {} to {}", value, least, most);
    return *parsed;
  });
}

void Arguments::apply(const Parameter& parameter, const std::string& flag) const {
  const std::string name = flag.empty() ? parameter.flag() : flag;
  if (!has(name)) return;
  const std::vector<std::string>& values = flags.at(name);
  try {
    parameter.read(parameter.holds<bool>()    ? "yes"
                   : parameter.isRepeatable() ? fmt::format("{}", fmt::join(values, ";"))
                                              : values.back());
    parameter.check();
  } catch (const Error& error) {
    fail<UsageError>("{}: {}", name, error.what());
  }
}

void Arguments::describe(const Parameter& parameter, const std::string& flag) {
  const std::string name = flag.empty() ? parameter.flag() : flag;
  const std::string text = parameter.text();
  if (parameter.holds<bool>()) {
    if (text == "yes") flags[name];
  } else if (parameter.isRepeatable() && !text.empty()) {
    const auto items = split(text, ';');
    flags[name] = {items.begin(), items.end()};
  } else if (!text.empty()) {
    flags[name] = {text};
  }
}

std::vector<std::string> Arguments::flagWords() const {
  std::vector<std::string> words;
  for (const auto& [flag, values] : flags) {
    if (values.empty()) words.push_back(flag);
    for (const std::string& value : values) {
      if (value.starts_with('-'))
        words.push_back(fmt::format("{}={}", flag, value));
      else
        words.insert(words.end(), {flag, value});
    }
  }
  return words;
}

Flag flagOf(const Parameter& parameter) {
  Flag flag{parameter.flag(), std::string(parameter.spec.example), std::string(parameter.spec.help),
            parameter.isRepeatable()};
  if (parameter.holds<bool>()) return {flag.name, "", flag.help};
  if (const auto* choice = std::get_if<ChoiceSlot>(&parameter.slot);
      choice != nullptr && choice->names.size() < 7)
    flag.value = fmt::format("{}", fmt::join(choice->names, "|"));
  if (flag.value.empty()) flag.value = parameter.holds<OtherInput>() ? "FILE" : "VALUE";
  if (const std::string usual = parameter.text(); !usual.empty()) flag.help += ". Default: " + usual;
  return flag;
}

}  // namespace fscope
