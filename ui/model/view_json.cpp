#include "ui/model/view_json.h"

#include <algorithm>

#include "ui/model/stored_json.h"

namespace fscope::ui {
namespace {

constexpr std::pair<const char*, bool ViewState::*> viewSwitches[] = {
    {"orthogonal", &ViewState::orthogonal},      {"projection", &ViewState::projection},
    {"show_phase", &ViewState::showPhase},       {"show_removed", &ViewState::showRemoved},
    {"weight_phase", &ViewState::weightPhase},   {"centred_phase", &ViewState::centredPhase},
    {"centred_image", &ViewState::centredImage}, {"rings", &ViewState::rings},
    {"scale_bar", &ViewState::scaleBar}};
constexpr std::pair<const char*, Viewport ViewState::*> viewports[] = {
    {"image", &ViewState::image}, {"spectrum", &ViewState::spectrum}, {"region", &ViewState::region}};
constexpr const char* roleKeys[] = {"image", "spectrum", "phase", "result"};

template <class Number, std::size_t Count>
void readList(const Json& object, const char* key, Interval bounds, std::array<Number, Count>& numbers) {
  const Json list = member(object, key, Json::array());
  for (std::size_t at = 0; at < std::min(list.size(), Count); ++at) {
    if (!list[at].is_number()) fail("'{}' must be a list of numbers", key);
    numbers[at] = static_cast<Number>(std::clamp(list[at].get<double>(), bounds.low, bounds.high));
  }
}

template <class Enum>
void readName(const Json& object, const char* key, Enum& value) {
  value = fromName<Enum>(member(object, key, nameOf(value)).template get<std::string>());
}

void readLook(const Json& object, Look& look) {
  readName(object, "part", look.part);
  readName(object, "colours", look.map);
  look.logarithmic = member(object, "log", look.logarithmic);
  std::array<double, 2> range{};
  readList(object, "range", {-1e200, 1e200}, range);
  if (range[0] < range[1]) look.range = {range[0], range[1]};
}

}  // namespace

Json viewToJson(const ViewState& view) {
  Json object{{"plane", {view.rowAxis, view.columnAxis}}, {"slice", view.slice}, {"bin", view.bin}};
  for (const auto& [key, flag] : viewSwitches) object[key] = view.*flag;
  for (const auto& [key, viewport] : viewports)
    object["viewports"][key] = {{"centre", (view.*viewport).centre}, {"zoom", (view.*viewport).zoom}};
  for (const Role role : allRoles) {
    const Look& look = view.look(role);
    Json& fields = object["looks"][roleKeys[static_cast<int>(role)]];
    fields = {{"part", nameOf(look.part)}, {"log", look.logarithmic}, {"colours", nameOf(look.map)}};
    if (look.range) fields["range"] = {look.range->low, look.range->high};
  }
  return object;
}

ViewState viewFromJson(const Json& object) {
  ViewState view;
  std::array<int, 2> plane{-1, 0};
  readList(object, "plane", {-1, maxAxes}, plane);
  view.rowAxis = plane[0];
  view.columnAxis = plane[1];
  readList(object, "slice", {0, maxAxisLength}, view.slice);
  readList(object, "bin", {-maxAxisLength, maxAxisLength}, view.bin);
  for (const auto& [key, flag] : viewSwitches) view.*flag = member(object, key, view.*flag);
  for (const auto& [key, viewport] : viewports) {
    const Json place = member(member(object, "viewports", Json::object()), key, Json::object());
    readList(place, "centre", {0, 1}, (view.*viewport).centre);
    (view.*viewport).zoom = std::clamp<double>(member(place, "zoom", 1), 1, maxAxisLength);
  }
  const Json looks = member(object, "looks", Json::object());
  for (const Role role : allRoles)
    readLook(member(looks, roleKeys[static_cast<int>(role)], Json::object()), view.look(role));
  return view;
}

}  // namespace fscope::ui
