#include "ui/model/workspace.h"

#include <QByteArray>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QJsonValue>

#include "core/recipe/recipe_json.h"
#include "ui/model/stored_json.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr const char* workspaceFormat = "fourierscope-workspace";
constexpr int workspaceVersion = 1;
constexpr const char* dataFolderEnding = ".fsw.data";

constexpr std::pair<const char*, bool ViewState::*> viewSwitches[] = {
    {"orthogonal", &ViewState::orthogonal},      {"projection", &ViewState::projection},
    {"show_phase", &ViewState::showPhase},       {"show_removed", &ViewState::showRemoved},
    {"weight_phase", &ViewState::weightPhase},   {"centred_phase", &ViewState::centredPhase},
    {"centred_image", &ViewState::centredImage}, {"rings", &ViewState::rings},
    {"scale_bar", &ViewState::scaleBar}};
constexpr std::pair<const char*, Viewport ViewState::*> viewports[] = {
    {"image", &ViewState::image}, {"spectrum", &ViewState::spectrum}, {"region", &ViewState::region}};
constexpr const char* roleKeys[] = {"image", "spectrum", "phase", "result"};

template <class Number>
QJsonArray toList(const std::array<Number, maxAxes>& numbers) {
  QJsonArray list;
  for (const Number value : numbers) list.append(static_cast<double>(value));
  return list;
}

/// Missing numbers stay as they are, and the others are brought into bounds.
template <class Number, std::size_t Count>
void readList(const QJsonObject& object, const QString& key, Interval bounds,
              std::array<Number, Count>& numbers) {
  const QJsonArray list = member(object, key, QJsonValue::Array).toArray();
  for (int at = 0; at < std::min<Index>(list.size(), Count); ++at) {
    if (!list[at].isDouble()) fail("'{}' must be a list of numbers", key);
    numbers[at] = static_cast<Number>(std::clamp(list[at].toDouble(), bounds.low, bounds.high));
  }
}

QJsonObject viewToJson(const ViewState& view) {
  QJsonObject object{{"plane", QJsonArray{view.rowAxis, view.columnAxis}},
                     {"slice", toList(view.slice)},
                     {"bin", toList(view.bin)}};
  for (const auto& [key, flag] : viewSwitches) object[key] = view.*flag;
  QJsonObject places;
  for (const auto& [key, viewport] : viewports) {
    places[key] = QJsonObject{{"centre", toList((view.*viewport).centre)}, {"zoom", (view.*viewport).zoom}};
  }
  QJsonObject looks;
  for (const Role role : allRoles) {
    const Look& look = view.look(role);
    QJsonObject fields{
        {"part", text(nameOf(look.part))}, {"log", look.logarithmic}, {"colours", text(nameOf(look.map))}};
    if (look.range) fields["range"] = QJsonArray{look.range->low, look.range->high};
    looks[roleKeys[static_cast<int>(role)]] = fields;
  }
  object["viewports"] = places;
  object["looks"] = looks;
  return object;
}

template <class Enum>
void readName(const QJsonObject& object, const QString& key, Enum& value) {
  value = fromName<Enum>(member(object, key, QJsonValue::String).toString(text(nameOf(value))).toStdString());
}

void readLook(const QJsonObject& object, Look& look) {
  readName(object, "part", look.part);
  readName(object, "colours", look.map);
  look.logarithmic = member(object, "log", QJsonValue::Bool).toBool(look.logarithmic);
  std::array<double, 2> range{};
  readList(object, "range", {-1e200, 1e200}, range);
  if (range[0] < range[1]) look.range = {range[0], range[1]};
}

ViewState viewFromJson(const QJsonObject& object) {
  ViewState view;
  std::array<int, 2> plane{-1, 0};
  readList(object, "plane", {-1, maxAxes}, plane);
  view.rowAxis = plane[0];
  view.columnAxis = plane[1];
  readList(object, "slice", {0, maxAxisLength}, view.slice);
  readList(object, "bin", {-maxAxisLength, maxAxisLength}, view.bin);
  for (const auto& [key, flag] : viewSwitches)
    view.*flag = member(object, key, QJsonValue::Bool).toBool(view.*flag);
  for (const auto& [key, viewport] : viewports) {
    const QJsonObject place =
        member(member(object, "viewports", QJsonValue::Object).toObject(), key, QJsonValue::Object)
            .toObject();
    readList(place, "centre", {0, 1}, (view.*viewport).centre);
    (view.*viewport).zoom =
        std::clamp<double>(member(place, "zoom", QJsonValue::Double).toDouble(1), 1, maxAxisLength);
  }
  const QJsonObject looks = member(object, "looks", QJsonValue::Object).toObject();
  for (const Role role : allRoles) {
    readLook(member(looks, roleKeys[static_cast<int>(role)], QJsonValue::Object).toObject(), view.look(role));
  }
  return view;
}

QJsonObject entryToJson(const Entry& entry, const Path& folder) {
  QJsonObject object{
      {"name", entry.source.name},
      {"recipe", QJsonDocument::fromJson(QByteArray::fromStdString(recipeToJson(entry.recipe))).object()}};
  if (entry.view) object["view"] = viewToJson(*entry.view);
  if (entry.source.example.empty()) {
    object["path"] = pathText(entry.source.path);
    if (entry.source.isFolder) object["folder"] = true;
    object["relative_path"] = pathText(entry.source.path.lexically_relative(folder));
  } else {
    object["example"] = text(entry.source.example);
  }
  return object;
}

Entry entryFromJson(const QJsonObject& object, const Path& folder) {
  const auto textAt = [&](const QString& key) { return member(object, key, QJsonValue::String).toString(); };
  Entry entry{.source = {toPath(textAt("path")), textAt("example").toStdString(), textAt("name"),
                         member(object, "folder", QJsonValue::Bool).toBool()}};
  Source& source = entry.source;
  if (const Path relative = toPath(textAt("relative_path")); !relative.empty()) {
    const Path beside = absolutePath(folder / relative);
    if (source.path.empty() || isPresent(beside)) source.path = beside;
  }
  if (source.path.empty() && source.example.empty()) fail("it has neither a 'path' nor an 'example'");
  if (source.name.isEmpty())
    source.name = text(source.path.empty() ? source.example : source.path.filename().native());
  if (const QJsonValue recipe = member(object, "recipe", QJsonValue::Object); recipe.isObject()) {
    entry.recipe = recipeFromJson(QJsonDocument(recipe.toObject()).toJson().toStdString());
  }
  if (const QJsonValue view = member(object, "view", QJsonValue::Object); view.isObject())
    entry.view = viewFromJson(view.toObject());
  return entry;
}

Path dataFolderOf(const Path& workspace) { return absolutePath(workspace) += ".data"; }

/// Gives data that exist only in memory a file, named by their content so that it is written only once.
void storeData(const Document& document, const Path& folder, Entry& entry) {
  const Array& data = document.file().array;
  entry.source.path = folder / fmt::format("{}-{:016x}.npy", formatShape(data.shape()), document.dataHash());
  if (entry.recipe.input.read.spacing.empty()) entry.recipe.input.read.spacing = data.calibration;
  // The file holds no marks, so the recipe says what they meant.
  entry.recipe.input.read.frames = isFrameAxis(data.calibration.front()) ? std::optional(0) : std::nullopt;
  if (const auto* transform = entry.recipe.find<TransformStep>(); transform != nullptr && data.rank() > 2) {
    TransformStep settled = *transform;
    settled.axes = document.job().transform().axes;
    entry.recipe.add(settled);
  }
  if (isPresent(entry.source.path)) return;
  std::error_code ignored;  // Writing names the cause.
  std::filesystem::create_directories(folder, ignored);
  writeFile(entry.source.path, data);
}

Entry storedEntry(const Document& document, const Path& workspace) {
  Entry entry = document.entry();
  const Path& file = entry.source.path;
  const bool isPassing = file.empty() || file.parent_path().native().ends_with(dataFolderEnding);
  if (entry.source.example.empty() && isPassing) storeData(document, dataFolderOf(workspace), entry);
  return entry;
}

void writeWorkspace(const Path& path, const Workspace& workspace) {
  QJsonArray files;
  for (const Entry& entry : workspace.entries)
    files.append(entryToJson(entry, absolutePath(path).parent_path()));
  writeStoredJson(path, workspaceFormat, workspaceVersion,
                  {{"files", files}, {"current", workspace.current}});
}

}  // namespace

Workspace loadWorkspace(const Path& path) {
  Workspace workspace;
  std::string place;
  try {
    const QJsonObject content = readStoredJson(path, workspaceFormat, workspaceVersion);
    workspace.current = member(content, "current", QJsonValue::Double).toInt();
    if (!content["files"].isArray()) fail("has no list of 'files'");
    for (const auto& file : content["files"].toArray()) {
      place = fmt::format("file {}: ", workspace.entries.size() + 1);
      workspace.entries.push_back(entryFromJson(file.toObject(), absolutePath(path).parent_path()));
    }
  } catch (const Error& error) {
    fail("{}: {}{}", path.native(), place, error.what());
  }
  return workspace;
}

void saveWorkspace(const Path& path, const Session& session) {
  Workspace workspace;
  for (const auto& document : session.documents()) {
    if (document.get() == session.current()) workspace.current = static_cast<int>(workspace.entries.size());
    workspace.entries.push_back(storedEntry(*document, path));
  }
  workspace.entries.insert(workspace.entries.end(), session.unopened().begin(), session.unopened().end());
  writeWorkspace(path, workspace);
}

void saveWorkspace(const Path& path, const Document& document) {
  writeWorkspace(path, {{storedEntry(document, path)}});
}

void removeWorkspace(const Path& path) {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
  std::filesystem::remove_all(dataFolderOf(path), ignored);
}

void restoreWorkspace(const Workspace& workspace, Session& session) {
  int index = 0;
  for (const Entry& entry : workspace.entries) session.restore(entry, index++ == workspace.current);
}

}  // namespace fscope::ui
