#include "ui/model/settings.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QJsonValue>

#include "ui/model/stored_json.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {
constexpr const char* settingsFormat = "fourierscope-settings";
constexpr int settingsVersion = 1;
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
    const QJsonObject content = readStoredJson(path, settingsFormat, settingsVersion);
    const auto bytesAt = [&](const QString& key) {
      return QByteArray::fromBase64(member(content, key, QJsonValue::String).toString().toLatin1());
    };
    std::vector<Path> recentFiles;
    for (const auto& file : member(content, "recent_files", QJsonValue::Array).toArray())
      recentFiles.push_back(toPath(file.toString()));
    return {fromName<Theme>(member(content, "theme", QJsonValue::String).toString("system").toStdString()),
            recentFiles, bytesAt("geometry"), bytesAt("panels")};
  } catch (const Error& error) {
    fail("{}: {}", path.native(), error.what());
  }
}

void saveSettings(const Path& path, const Settings& settings) {
  std::error_code ignored;  // Writing names the cause.
  std::filesystem::create_directories(path.parent_path(), ignored);
  QJsonArray recentFiles;
  for (const Path& file : settings.recentFiles) recentFiles.append(pathText(file));
  writeStoredJson(path, settingsFormat, settingsVersion,
                  {{"theme", text(nameOf(settings.theme))},
                   {"recent_files", recentFiles},
                   {"geometry", QString::fromLatin1(settings.geometry.toBase64())},
                   {"panels", QString::fromLatin1(settings.panels.toBase64())}});
}

}  // namespace fscope::ui
