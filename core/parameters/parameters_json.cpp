#include "core/parameters/parameters_json.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/parameters/typed_values.h"

namespace fscope {
namespace {

template <class T>
concept List = requires(T list) { list.emplace_back(); };

template <class T>
Json encode(const T& value) {
  if constexpr (std::is_same_v<T, Range>) {
    return Json::array({value.begin, value.end});
  } else if constexpr (std::is_same_v<T, std::optional<double>>) {
    return value ? Json(*value) : Json();
  } else if constexpr (std::is_same_v<T, Quantity>) {
    return formatPeriod(value);
  } else if constexpr (std::is_same_v<T, ByteCount>) {
    return value.bytes;
  } else if constexpr (std::is_same_v<T, OtherInput>) {
    return value.path;
  } else if constexpr (List<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else {
    return value;
  }
}

template <class T>
void decode(const Json& json, T& value, const std::string& place) {
  if constexpr (std::is_same_v<T, bool>) {
    expectJson(json.is_boolean(), place, "true or false");
    value = json.get<bool>();
  } else if constexpr (std::is_integral_v<T>) {
    expectJson(json.is_number_integer() && std::abs(json.get<double>()) < std::numeric_limits<T>::max() / 2.0,
               place, "a whole number of a sensible size");
    value = json.get<T>();
  } else if constexpr (std::is_same_v<T, double>) {
    expectJson(json.is_number(), place, "a number");
    value = json.get<double>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    expectJson(json.is_string(), place, "text");
    value = json.get<std::string>();
  } else if constexpr (std::is_same_v<T, Range>) {
    expectJson(json.is_array() && json.size() == 2, place, "a pair [begin, end]");
    decode(json[0], value.begin, place);
    decode(json[1], value.end, place);
  } else if constexpr (std::is_same_v<T, std::optional<double>>) {
    value.reset();
    if (!json.is_null()) decode(json, value.emplace(), place);
  } else if constexpr (std::is_same_v<T, Quantity>) {
    expectJson(json.is_string(), place, R"(text with a unit, such as "2px")");
    value = atPlace(place, [&] { return parsePeriod(json.get<std::string>()); });
  } else if constexpr (std::is_same_v<T, ByteCount>) {
    decode(json, value.bytes, place);
  } else if constexpr (std::is_same_v<T, OtherInput>) {
    decode(json, value.path, place);
  } else {
    expectJson(json.is_array(), place, "a list");
    value.resize(json.size());
    for (std::size_t index = 0; index < json.size(); ++index)
      decode(json[index], value[index], fmt::format("{}[{}]", place, index));
  }
}

struct SlotWriter {
  Json operator()(const auto* value) const { return encode(*value); }
  Json operator()(const ChoiceSlot& choice) const {
    const int index = choice.get(choice.target);
    return index < 0 ? Json() : Json(choice.names[index]);
  }
};

struct SlotReader {
  const Json& json;
  std::string place;

  void operator()(auto* value) const { decode(json, *value, place); }
  void operator()(const ChoiceSlot& choice) const {
    if (json.is_null() && choice.isOptional) return choice.set(choice.target, -1);
    expectJson(json.is_string(), place, "a name");
    choice.set(choice.target,
               atPlace(place, [&] { return indexOfName(json.get<std::string>(), choice.names); }));
  }
};

}  // namespace

void writeParameters(const Parameters& parameters, Json& object) {
  for (const Parameter& parameter : parameters)
    object[std::string(parameter.key)] = std::visit(SlotWriter(), parameter.slot);
}

void readParameters(const Json& object, const Parameters& parameters, const std::string& place,
                    std::vector<std::string_view> otherKeys) {
  expectJson(object.is_object(), place, "an object");
  std::vector<std::string_view> known = std::move(otherKeys);
  for (const Parameter& parameter : parameters) {
    const std::string key(known.emplace_back(parameter.key));
    if (object.contains(key))
      std::visit(SlotReader{object[key], fmt::format("{}.{}", place, key)}, parameter.slot);
  }
  for (const auto& item : object.items()) {
    if (std::ranges::find(known, item.key()) == known.end())
      fail("{} has the unknown key '{}'; the keys are {}", place, item.key(), fmt::join(known, ", "));
  }
}

}  // namespace fscope
