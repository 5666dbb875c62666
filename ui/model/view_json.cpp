#include "ui/model/view_json.h"

#include <algorithm>

#include "core/recipe/recipe_json.h"
#include "ui/model/quantities.h"
#include "ui/model/stored_json.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr std::pair<const char*, bool ViewState::*> viewSwitches[] = {
    {"orthogonal", &ViewState::orthogonal},
    {"projection", &ViewState::projection},
    {"show_removed", &ViewState::showRemoved},
    {"weight_phase", &ViewState::weightPhase},
    {"centred_phase", &ViewState::centredPhase},
    {"centred_image", &ViewState::centredImage},
    {"rings", &ViewState::rings},
    {"scale_bar", &ViewState::scaleBar}};
constexpr std::pair<const char*, Viewport ViewState::*> viewports[] = {
    {"image", &ViewState::image},
    {"spectrum", &ViewState::spectrum},
    {"region", &ViewState::region},
    {"turned_image", &ViewState::turnedImage},
    {"turned_spectrum", &ViewState::turnedSpectrum}};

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

Json attitudeToJson(const Attitude& attitude) { return {{"right", attitude.right}, {"down", attitude.down}}; }

void readAttitude(const Json& parent, const char* key, Attitude& attitude) {
  const Json object = member(parent, key, Json::object());
  readList(object, "right", {-1, 1}, attitude.right);
  readList(object, "down", {-1, 1}, attitude.down);
  const Attitude square = Attitude::near(attitude.right, attitude.down);
  if (dot(square.right, attitude.right) + dot(square.down, attitude.down) < 2 - 1e-9 ||
      dot(attitude.right, attitude.right) + dot(attitude.down, attitude.down) > 2 + 1e-9)
    attitude = square;
}

Json volumeToJson(const VolumeView& volume) {
  return {{"shown", volume.isShown},
          {"casting", nameOf(volume.casting)},
          {"attitude", attitudeToJson(volume.attitude)},
          {"cut", attitudeToJson(volume.cut)},
          {"cut_offset", volume.cutOffset},
          {"clips", volume.clips},
          {"levels", volume.levels}};
}

void readVolume(const Json& object, VolumeView& volume) {
  volume.isShown = member(object, "shown", false);
  readName(object, "casting", volume.casting);
  volume.casting = std::min(volume.casting, Casting::Surface);
  readAttitude(object, "attitude", volume.attitude);
  readAttitude(object, "cut", volume.cut);
  volume.cutOffset = std::clamp<double>(member(object, "cut_offset", 0), -1, 1);
  volume.clips = member(object, "clips", false);
  readList(object, "levels", {0, 1}, volume.levels);
}

}  // namespace

Json probeToJson(const Probe& probe) {
  Json object{{"kind", nameOf(probe.kind)}, {"name", probe.name.toStdString()}, {"axes", probe.axes}};
  if (probe.kind == Probe::Kind::Spot) {
    object["cycles_per_pixel"] = probe.cycles;
    return object;
  }
  object["on_result"] = probe.isOnResult;
  object["ends"] = {probe.from.y(), probe.from.x(), probe.to.y(), probe.to.x()};
  object["width"] = probe.width;
  return object;
}

Probe probeFromJson(const Json& object) {
  Probe probe{.name = text(member(object, "name", "").get<std::string>()),
              .isOnResult = member(object, "on_result", false)};
  readName(object, "kind", probe.kind);
  const bool isSpot = probe.kind == Probe::Kind::Spot;
  const std::size_t count =
      isSpot ? std::min<std::size_t>(maxAxes, member(object, "axes", Json::array()).size()) : 2;
  std::array<int, maxAxes> axes{};
  std::array<double, maxAxes> cycles{};
  std::array<double, 4> ends{};
  readList(object, "axes", {-1, maxAxes - 1}, axes);
  readList(object, "cycles_per_pixel", {-1, 1}, cycles);
  readList(object, "ends", {0, maxAxisLength}, ends);
  probe.axes.assign(axes.begin(), axes.begin() + count);
  if (isSpot) probe.cycles.assign(cycles.begin(), cycles.begin() + count);
  probe.from = {ends[1], ends[0]};
  probe.to = {ends[3], ends[2]};
  probe.width = static_cast<int>(std::clamp<double>(member(object, "width", 1), 1, Probe::greatestWidth));
  return probe;
}

Json arrangementToJson(const Arrangement& arrangement) {
  Json object{{"large", arrangement.large ? nameOf(*arrangement.large) : "none"},
              {"all", arrangement.showsAll}};
  for (const Role role : allRoles) object[nameOf(role)] = arrangement.wants(role);
  return object;
}

Arrangement arrangementFromJson(const Json& object) {
  Arrangement arrangement{.showsAll = member(object, "all", false)};
  if (member(object, "large", "") == "none")
    arrangement.large.reset();
  else
    readName(object, "large", *arrangement.large);
  for (const Role role : allRoles) arrangement.wants(role) = member(object, nameOf(role).c_str(), true);
  return arrangement;
}

Json viewToJson(const ViewState& view) {
  Json object{{"plane", {view.rowAxis, view.columnAxis}}, {"slice", view.slice}, {"bin", view.bin}};
  for (const auto& [key, flag] : viewSwitches) object[key] = view.*flag;
  for (const auto& [key, viewport] : viewports)
    object["viewports"][key] = {{"centre", (view.*viewport).centre}, {"zoom", (view.*viewport).zoom}};
  for (const Role role : allRoles) {
    const Look& look = view.look(role);
    Json& fields = object["looks"][nameOf(role)];
    fields = {{"part", nameOf(look.part)}, {"log", look.logarithmic}, {"colours", nameOf(look.map)}};
    if (look.range) fields["range"] = {look.range->low, look.range->high};
  }
  object["projected_by"] = nameOf(view.projectedBy);
  object["volume"] = volumeToJson(view.volume);
  for (const Probe& probe : view.probes) object["probes"].push_back(probeToJson(probe));
  for (const Method& method : view.methods) object["methods"].push_back(methodToJson(method));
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
    readLook(member(looks, nameOf(role).c_str(), Json::object()), view.look(role));
  readName(object, "projected_by", view.projectedBy);
  view.projectedBy = std::min(view.projectedBy, Casting::Sum);
  readVolume(member(object, "volume", Json::object()), view.volume);
  for (const Json& probe : member(object, "probes", Json::array()))
    view.probes.push_back(probeFromJson(probe));
  for (const Json& method : member(object, "methods", Json::array()))
    view.methods.push_back(methodFromJson(method, allMethods(), "methods"));
  view.chosenProbe = static_cast<int>(view.probes.size()) - 1;
  return view;
}

}  // namespace fscope::ui
