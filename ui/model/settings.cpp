#include "ui/model/settings.h"

#include "ui/model/stored_json.h"
#include "ui/model/view_json.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {
constexpr const char* settingsFormat = "fourierscope-settings";
/// In version 1 the side bar's sections are docks of their own, and `panels` says which of them were closed.
constexpr int settingsVersion = 2;
constexpr std::size_t recentLimit = 12;
}  // namespace

std::span<const std::string_view> namesOf(Theme) {
  static constexpr std::string_view names[] = {"system", "light", "dark"};
  return names;
}

void Settings::addRecentFile(const Path& path) {
  std::erase(recentFiles, path);
  recentFiles.insert(recentFiles.begin(), path);
  if (recentFiles.size() > recentLimit) recentFiles.resize(recentLimit);
}

Settings loadSettings(const Path& path) {
  if (!isPresent(path)) return {};
  try {
    const Json content = readStoredJson(path, settingsFormat, settingsVersion);
    const auto bytesAt = [&](const char* key) {
      return QByteArray::fromBase64(QByteArray::fromStdString(member(content, key, "")));
    };
    std::optional<QStringList> folded;
    if (content["version"] > 1) folded.emplace();
    for (const Json& name : member(content, "folded", Json::array())) {
      if (folded && name.is_string()) *folded << text(name.get<std::string>());
    }
    std::vector<Path> recentFiles;
    for (const Json& file : member(content, "recent_files", Json::array())) {
      if (file.is_string()) recentFiles.push_back(toPath(text(file.get<std::string>())));
    }
    return {fromName<Theme>(member(content, "theme", "system").get<std::string>()),
            recentFiles,
            bytesAt("geometry"),
            bytesAt("panels"),
            folded,
            arrangementFromJson(member(content, "pictures", Json::object()))};
  } catch (const Error& error) {
    fail("{}: {}", path.native(), error.what());
  }
}

void saveSettings(const Path& path, const Settings& settings) {
  std::error_code ignored;  // Writing names the cause.
  std::filesystem::create_directories(path.parent_path(), ignored);
  Json recentFiles = Json::array();
  for (const Path& file : settings.recentFiles) recentFiles.push_back(pathText(file).toStdString());
  Json folded = Json::array();
  for (const QString& name : settings.folded.value_or(QStringList())) folded.push_back(name.toStdString());
  writeStoredJson(path, settingsFormat, settingsVersion,
                  {{"theme", nameOf(settings.theme)},
                   {"recent_files", recentFiles},
                   {"geometry", settings.geometry.toBase64().toStdString()},
                   {"panels", settings.panels.toBase64().toStdString()},
                   {"folded", folded},
                   {"pictures", arrangementToJson(settings.arrangement)}});
}

}  // namespace fscope::ui
