#pragma once

#include <QByteArray>
#include <QStringList>
#include <span>
#include <string_view>
#include <vector>

#include "ui/model/paths.h"
#include "ui/model/view_state.h"

namespace fscope::ui {

enum class Theme { System, Light, Dark };
std::span<const std::string_view> namesOf(Theme);

/// What the window remembers from one run to the next.
struct Settings {
  Theme theme = Theme::System;
  std::vector<Path> recentFiles;  ///< The latest first.
  QByteArray geometry;
  QByteArray panels;
  /// The side bar's closed sections. Nothing if `panels` is from before there was one.
  std::optional<QStringList> folded = QStringList();
  Arrangement arrangement;

  void addRecentFile(const Path& path);
};

/// A missing file gives the defaults. Errors start with the file's name.
Settings loadSettings(const Path& path);
void saveSettings(const Path& path, const Settings& settings);

}  // namespace fscope::ui
