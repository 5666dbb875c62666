#include "ui/model/workspace.h"

#include <map>

#include "core/recipe/recipe_json.h"
#include "ui/model/stored_json.h"
#include "ui/model/view_json.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr const char* workspaceFormat = "fourierscope-workspace";
/// Version 2 adds images that a method makes, 3-D views, probes and results. The choice of pictures moves
/// from each file's view to the whole.
constexpr int workspaceVersion = 2;
constexpr const char* dataFolderEnding = ".fsw.data";

/// `earlier` are the entries before this one.
Json entryToJson(const Entry& entry, std::span<const Entry> earlier, const Path& folder) {
  const Origin& origin = entry.origin;
  Json object{{"name", origin.name.toStdString()}};
  if (origin.derivation) {
    object["method"] = methodToJson(origin.derivation->method);
    for (const int parent : origin.parents())
      object["parents"].push_back(
          parent == 0 ? Json() : Json(std::ranges::find(earlier, parent, &Entry::id) - earlier.begin()));
  } else if (origin.example.empty()) {
    object["path"] = pathText(origin.path).toStdString();
    if (origin.isFolder) object["folder"] = true;
    object["relative_path"] = pathText(origin.path.lexically_relative(folder)).toStdString();
  } else {
    object["example"] = origin.example;
  }
  object["recipe"] = recipeToJson(entry.recipe);
  if (entry.view) object["view"] = viewToJson(*entry.view);
  return object;
}

Derivation derivationFromJson(const Json& object, int position) {
  Derivation derivation{methodFromJson(object["method"], allMethods(), "method")};
  if (derivation.method.info().image.empty()) fail("{} makes no image", derivation.method.name());
  for (const Json& parent : member(object, "parents", Json::array())) {
    const bool isLeftOut = parent.is_null() && !derivation.parents.empty();
    if (!isLeftOut && !(parent.is_number_unsigned() && parent < position))
      fail("'parents' must list the places of earlier files");
    derivation.parents.push_back(isLeftOut ? 0 : parent.get<int>() + 1);
  }
  if (const std::size_t count = 1 + derivation.method.otherInputs().size();
      derivation.parents.size() != count)
    fail("'parents' must have {} entries", count);
  return derivation;
}

Entry entryFromJson(const Json& object, int position, const Path& folder) {
  const auto textAt = [&](const char* key) { return text(member(object, key, "").get<std::string>()); };
  Entry entry{.origin = {toPath(textAt("path")), textAt("example").toStdString(), textAt("name"),
                         member(object, "folder", false)},
              .id = position + 1};
  Origin& origin = entry.origin;
  if (const Path relative = toPath(textAt("relative_path")); !relative.empty()) {
    const Path beside = absolutePath(folder / relative);
    if (origin.path.empty() || isPresent(beside)) origin.path = beside;
  }
  if (origin.isOnlyInMemory() && object.contains("method"))
    origin.derivation = derivationFromJson(object, position);
  if (origin.isOnlyInMemory()) fail("it has no 'path', 'example' or 'method'");
  if (origin.name.isEmpty())
    origin.name = text(origin.derivation     ? origin.derivation->method.name()
                       : origin.path.empty() ? origin.example
                                             : origin.path.filename().native());
  if (object.contains("recipe")) entry.recipe = recipeFromJson(object["recipe"], allMethods());
  if (object.contains("view")) entry.view = viewFromJson(member(object, "view", Json::object()));
  return entry;
}

Json readingToJson(const Reading& reading) {
  Json object{{"source", reading.source.toStdString()},
              {"file", reading.file.toStdString()},
              {"place", reading.place.toStdString()},
              {"probe", probeToJson(reading.probe)},
              {"unit", reading.unit}};
  for (const auto& [key, number] : readingNumbers()) {
    if (std::isfinite(reading.*number)) object[key] = reading.*number;
  }
  return object;
}

Reading readingFromJson(const Json& object) {
  const auto textAt = [&](const char* key) { return member(object, key, "").get<std::string>(); };
  Reading reading{text(textAt("source")), text(textAt("file")), text(textAt("place")),
                  probeFromJson(member(object, "probe", Json::object())), textAt("unit")};
  for (const auto& [key, number] : readingNumbers()) reading.*number = member(object, key, NAN);
  return reading;
}

std::optional<Arrangement> arrangementIn(const Json& content, int current) {
  if (content.contains("pictures")) return arrangementFromJson(member(content, "pictures", Json::object()));
  const Json& files = content["files"];
  if (content["version"] != 1 || current >= std::ssize(files)) return std::nullopt;
  Arrangement arrangement;
  arrangement.wants(Role::Phase) = member(member(files[current], "view", Json::object()), "show_phase", true);
  return arrangement;
}

Path dataFolderOf(const Path& workspace) { return absolutePath(workspace) += ".data"; }

/// Data that exist only in memory get a file, named by their content so that it is written only once.
Entry storedEntry(const Document& document, const Path& workspace) {
  Entry entry = document.entry();
  Path& file = entry.origin.path;
  if (!entry.origin.isOnlyInMemory() && !file.parent_path().native().ends_with(dataFolderEnding))
    return entry;
  const Array& data = document.file().array;
  const std::size_t hash = qHash(text(formatSpacing(data.calibration)), document.dataHash());
  file = dataFolderOf(workspace) / fmt::format("{}-{:016x}.tif", formatShape(data.shape()), hash);
  if (isPresent(file)) return entry;
  std::error_code ignored;  // Writing names the cause.
  std::filesystem::create_directories(file.parent_path(), ignored);
  writeFile(file, data);
  return entry;
}

/// Adds the entry of that id, after those that it is made of.
void addWithParents(int id, const Session& session, const Path& path, std::vector<Entry>& entries) {
  if (id == 0 || std::ranges::count(entries, id, &Entry::id) > 0) return;
  const std::vector<Entry> unopened = session.unopened();
  const Document* document = session.find(id);
  const Entry entry = document != nullptr
                          ? storedEntry(*document, path)
                          : unopened.at(std::ranges::find(unopened, id, &Entry::id) - unopened.begin());
  for (const int parent : entry.origin.parents()) addWithParents(parent, session, path, entries);
  entries.push_back(entry);
}

void writeWorkspace(const Path& path, const Session& session, const std::vector<int>& ids,
                    const Document* current, bool isWhole) {
  std::vector<Entry> entries;
  for (const int id : ids) addWithParents(id, session, path, entries);
  Json content{{"current", 0}, {"files", Json::array()}};
  for (std::size_t at = 0; at < entries.size(); ++at) {
    if (current != nullptr && entries[at].id == current->id()) content["current"] = at;
    if (isWhole && session.isSideBySide() && entries[at].id == session.partner()->id())
      content["beside"] = at;
    content["files"].push_back(
        entryToJson(entries[at], std::span(entries).first(at), absolutePath(path).parent_path()));
  }
  if (isWhole) {
    content["pictures"] = arrangementToJson(session.arrangement());
    for (const Reading& reading : session.prober().logbook().readings())
      content["results"].push_back(readingToJson(reading));
  }
  writeStoredJson(path, workspaceFormat, workspaceVersion, content);
}

/// The open document of the same data, or 0.
int openTwinOf(const Entry& entry, const Session& session) {
  for (const auto& document : session.documents()) {
    Origin origin = document->origin();
    origin.home.clear();
    if (origin == entry.origin) return document->id();
  }
  return 0;
}

}  // namespace

Workspace loadWorkspace(const Path& path) {
  Workspace workspace;
  std::string place;
  try {
    const Json content = readStoredJson(path, workspaceFormat, workspaceVersion);
    workspace.current = static_cast<int>(std::clamp<double>(member(content, "current", 0), 0, 1e9));
    if (!content.contains("files")) fail("it has no list of 'files'");
    for (const Json& file : member(content, "files", Json::array())) {
      const auto position = static_cast<int>(workspace.entries.size());
      place = fmt::format("file {}: ", position + 1);
      workspace.entries.push_back(entryFromJson(file, position, absolutePath(path).parent_path()));
    }
    place.clear();
    if (const double beside = member(content, "beside", -1);
        beside >= 0 && beside < static_cast<double>(workspace.entries.size()))
      workspace.beside = static_cast<int>(beside);
    workspace.arrangement = arrangementIn(content, workspace.current);
    for (const Json& reading : member(content, "results", Json::array()))
      workspace.readings.push_back(readingFromJson(reading));
  } catch (const Error& error) {
    fail("{}: {}{}", path.native(), place, error.what());
  }
  return workspace;
}

void saveWorkspace(const Path& path, const Session& session) {
  std::vector<int> ids;
  for (const auto& document : session.documents()) ids.push_back(document->id());
  for (const Entry& entry : session.unopened()) ids.push_back(entry.id);
  writeWorkspace(path, session, ids, session.current(), true);
}

void saveWorkspace(const Path& path, const Session& session, const Document& document) {
  writeWorkspace(path, session, {document.id()}, &document, false);
}

void removeWorkspace(const Path& path) {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
  std::filesystem::remove_all(dataFolderOf(path), ignored);
}

void restoreWorkspace(const Workspace& workspace, Session& session, bool sharesOpenParents) {
  std::map<int, int> ids{{0, 0}};
  for (Entry entry : workspace.entries) {
    const bool isCurrent = entry.id == workspace.current + 1;
    if (entry.origin.derivation) {
      for (int& parent : entry.origin.derivation->parents) parent = ids.at(parent);
    }
    const int twin = sharesOpenParents && !isCurrent ? openTwinOf(entry, session) : 0;
    entry.id = ids[entry.id] = twin != 0 ? twin : session.newId();
    if (twin == 0) session.opener().restore(entry, isCurrent);
  }
  if (workspace.arrangement) session.setArrangement(*workspace.arrangement);
  if (workspace.beside) session.showBeside(ids.at(*workspace.beside + 1));
  for (const Reading& reading : workspace.readings) session.prober().logbook().add(reading);
}

}  // namespace fscope::ui
