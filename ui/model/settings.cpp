#include "ui/model/settings.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonObject>
#include <QJsonValue>

#include "ui/model/stored_json.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {
constexpr const char* settingsFormat = "fourierscope-settings";
constexpr int settingsVersion = 1;
constexpr int recentLimit = 12;
}  // namespace

std::span<const std::string_view> namesOf(Theme) {
  static constexpr std::string_view names[] = {"system", "light", "dark"};
  return names;
}

void Settings::addRecentFile(const QString& path) {
  recentFiles.removeAll(path);
  recentFiles.prepend(path);
  recentFiles = recentFiles.mid(0, recentLimit);
}

Settings loadSettings(const QString& path) {
  if (!QFileInfo::exists(path)) return {};
  try {
    const QJsonObject content = readStoredJson(path, settingsFormat, settingsVersion);
    const auto bytesAt = [&](const QString& key) {
      return QByteArray::fromBase64(member(content, key, QJsonValue::String).toString().toLatin1());
    };
    return {fromName<Theme>(member(content, "theme", QJsonValue::String).toString("system").toStdString()),
            member(content, "recent_files", QJsonValue::Array).toVariant().toStringList(),
            bytesAt("geometry"), bytesAt("panels")};
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
}

void saveSettings(const QString& path, const Settings& settings) {
  QDir().mkpath(QFileInfo(path).absolutePath());
  writeStoredJson(path, settingsFormat, settingsVersion,
                  {{"theme", text(nameOf(settings.theme))},
                   {"recent_files", QJsonArray::fromStringList(settings.recentFiles)},
                   {"geometry", QString::fromLatin1(settings.geometry.toBase64())},
                   {"panels", QString::fromLatin1(settings.panels.toBase64())}});
}

}  // namespace fscope::ui
