#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>
#include <span>
#include <string_view>

namespace fscope::ui {

enum class Theme { System, Light, Dark };
std::span<const std::string_view> namesOf(Theme);

/// What the window remembers from one run to the next.
struct Settings {
  Theme theme = Theme::System;
  QStringList recentFiles;  ///< The latest first.
  QByteArray geometry;
  QByteArray panels;

  void addRecentFile(const QString& path);
};

/// A missing file gives the defaults. Errors start with the file's name.
Settings loadSettings(const QString& path);
void saveSettings(const QString& path, const Settings& settings);

}  // namespace fscope::ui
