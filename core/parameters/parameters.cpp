#include "core/parameters/parameters.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/data/axes.h"
#include "core/data/text.h"
#include "core/parameters/typed_values.h"

namespace fscope {
namespace {

/// One value of each type to text and back. An empty text is the value that stands for none.
struct Typing {
  static std::string write(bool value) { return value ? "yes" : "no"; }
  static std::string write(Index value) { return std::to_string(value); }
  static std::string write(double value) { return fmt::format("{}", value); }
  static std::string write(const std::optional<double>& value) { return value ? write(*value) : ""; }
  static std::string write(const std::string& value) { return value; }
  static std::string write(const Quantity& value) { return formatPeriod(value); }
  static std::string write(const ByteCount& value) { return value.bytes > 0 ? write(value.bytes) : ""; }
  static std::string write(const OtherInput& value) { return value.path; }
  static std::string write(const Shape& value) { return formatShape(value); }
  static std::string write(const std::vector<double>& value) {
    return fmt::format("{}", fmt::join(value, ","));
  }
  static std::string write(const Region& value) { return formatRegion(value); }

  static std::string write(const std::vector<int>& axes) {
    std::vector<std::string> names(axes.size());
    std::ranges::transform(axes, names.begin(), [](int axis) {
      return axis < 0 && axis >= -maxAxes ? axisName(axis + maxAxes, maxAxes) : std::to_string(axis);
    });
    return fmt::format("{}", fmt::join(names, ","));
  }

  template <class Item>
  static std::string write(const std::vector<std::vector<Item>>& lists) {
    std::string text;
    for (const auto& list : lists) text += (text.empty() ? "" : ";") + write(list);
    return text;
  }

  static void read(std::string_view text, bool& value) {
    constexpr std::string_view names[] = {"no", "yes"};
    value = indexOfName(text, names) == 1;
  }

  static void read(std::string_view text, Index& value) {
    const auto parsed = parseInteger(text);
    if (!parsed) fail<UsageError>("'{}' is not a whole number", text);
    value = *parsed;
  }

  static void read(std::string_view text, double& value) { value = parseOneNumber(text); }
  static void read(std::string_view text, std::optional<double>& value) { value = parseOneNumber(text); }
  static void read(std::string_view text, std::string& value) { value = text; }
  static void read(std::string_view text, Quantity& value) { value = parsePeriod(text); }
  static void read(std::string_view text, ByteCount& value) { value.bytes = parseBytes(text); }
  static void read(std::string_view text, OtherInput& value) {
    if (text != value.path) value = {std::string(text)};
  }
  static void read(std::string_view text, std::vector<int>& value) { value = parseAxes(text); }
  static void read(std::string_view text, Shape& value) { value = parseShape(text); }
  static void read(std::string_view text, std::vector<double>& value) { value = parseNumbers(text); }
  static void read(std::string_view text, Region& value) { value = parseRegion(text); }

  template <class Item>
  static void read(std::string_view text, std::vector<std::vector<Item>>& lists) {
    lists.clear();
    for (const std::string_view piece : split(text, ';')) read(piece, lists.emplace_back());
  }
};

struct RangeCheck {
  const Parameter& parameter;

  void operator()(double value) const {
    const auto [low, high] = parameter.spec.range;
    if (value >= low && value <= high) return;
    const std::string_view unit = parameter.spec.unit == "%" ? "" : parameter.spec.unit;
    if (std::abs(value) > 1e29) fail<UsageError>("the {} must be a number of a sensible size", parameter.key);
    fail<UsageError>("the {} must be {}{}{}", parameter.key,
                     value > high       ? fmt::format("at most {:.10g}", high)
                     : low == aboveZero ? "above 0"
                                        : fmt::format("at least {:.10g}", low),
                     unit.empty() || unit == "°" ? "" : " ", unit);
  }

  void operator()(Index value) const {
    if (value != 0 || !parameter.spec.none) (*this)(static_cast<double>(value));
  }
  void operator()(const std::optional<double>& value) const {
    if (value) (*this)(*value);
  }
  void operator()(const Quantity& value) const { (*this)(value.value); }

  void operator()(const Shape& shape) const {
    try {
      if (!shape.empty()) checkShape(shape);
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
  }

  void operator()(const Range& range) const {
    require(range.begin >= 0 && range.begin < range.end,
            "each range of a region must run upwards from 0 or more");
  }

  template <class Item>
  void operator()(const std::vector<Item>& items) const {
    if (!parameter.isRepeatable() && items.size() > maxAxes)
      fail<UsageError>("there are at most {} axes, but the {} has {} entries", maxAxes, parameter.key,
                       items.size());
    for (const Item& item : items) (*this)(item);
  }

  // These have no range.
  void operator()(bool) const {}
  void operator()(int) const {}
  void operator()(const std::string&) const {}
  void operator()(const ByteCount&) const {}
  void operator()(const OtherInput&) const {}
};

template <class Target>
constexpr bool isChoice = std::is_same_v<Target, ChoiceSlot>;

}  // namespace

bool Parameter::isRepeatable() const {
  return holds<std::vector<Shape>>() || holds<std::vector<std::vector<double>>>() ||
         holds<std::vector<Region>>();
}

std::string Parameter::flag() const {
  std::string name = "--" + std::string(key);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string Parameter::label() const {
  std::string words(spec.label.empty() ? key : spec.label);
  std::ranges::replace(words, '_', ' ');
  if (words[0] >= 'a' && words[0] <= 'z') words[0] += 'A' - 'a';
  return words;
}

std::string Parameter::text() const {
  const std::string written = std::visit(
      []<class Target>(const Target& target) {
        if constexpr (isChoice<Target>) {
          const int index = target.get(target.target);
          return std::string(index < 0 ? "" : target.names[index]);
        } else {
          return Typing::write(*target);
        }
      },
      slot);
  const bool isNone = spec.none && (written.empty() || (holds<Index>() && written == "0"));
  return isNone ? std::string(*spec.none) : written;
}

void Parameter::read(std::string_view typed) const {
  const bool isNone = spec.none && (typed.empty() || typed == *spec.none);
  std::visit(
      [&]<class Target>(const Target& target) {
        if constexpr (isChoice<Target>)
          target.set(target.target, isNone && target.isOptional ? -1 : indexOfName(typed, target.names));
        else if (isNone)
          *target = {};
        else
          Typing::read(typed, *target);
      },
      slot);
}

void Parameter::check() const {
  // The window gives a further input as an array, so whoever gathers the inputs checks those.
  if (spec.isRequired && !holds<OtherInput>() && text().empty())
    fail<UsageError>("{} is needed, such as {} {}", flag(), flag(), spec.example);
  std::visit(
      [this]<class Target>(const Target& target) {
        if constexpr (!isChoice<Target>) RangeCheck{*this}(*target);
      },
      slot);
}

const Parameter& Parameters::named(std::string_view key) const {
  std::vector<std::string_view> keys(size());
  std::ranges::transform(*this, keys.begin(), &Parameter::key);
  return (*this)[indexOfName(key, keys)];
}

}  // namespace fscope
