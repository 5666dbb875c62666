#pragma once

#include <QAction>
#include <QCloseEvent>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QMainWindow>
#include <QSize>
#include <QString>
#include <chrono>
#include <optional>
#include <vector>

#include "ui/model/recovery.h"
#include "ui/model/settings.h"
#include "ui/plots/figure.h"
#include "ui/views/slice_bar.h"
#include "ui/views/view_grid.h"
#include "ui/window/notice_board.h"
#include "ui/window/panels.h"

namespace fscope::ui {

struct WindowOptions {
  /// Where settings, and the copy of unsaved work, are kept. Empty means that nothing is remembered.
  Path settingsFile;
  QString stateFolder;
  /// For this run only.
  std::optional<Theme> theme;
  std::optional<QSize> size;
};

/// Puts the views, panels and menus of a session together. The session must outlast it, and is of no
/// further use afterwards.
class MainWindow : public QMainWindow {
 public:
  MainWindow(Session& session, const WindowOptions& options);
  ~MainWindow() override;

  Session& session() const { return session_; }
  ViewGrid& grid() const { return *grid_; }
  SliceBar& slices() const { return *slices_; }
  NoticeBoard& notices() const { return *notices_; }
  Panels& panels() const { return *panels_; }
  Settings& settings() { return settings_; }
  /// As the user last chose it.
  FigureStyle& figureStyle() { return figureStyle_; }
  /// With those that other windows have opened meanwhile.
  const std::vector<Path>& recentFiles();
  /// Null if nothing is remembered.
  Archive* archive() { return recovery_ ? &recovery_->archive() : nullptr; }

  /// Handles events until nothing is being read or computed and every view is drawn. False after `limit`.
  bool settle(std::chrono::milliseconds limit = std::chrono::hours(24));

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void arrangeCentre(QAction& open);
  void answerSession();
  void offerToLocate(const Entry& entry, const QString& reason);
  void storeSettings(const Path& opened = {});
  void reportLackOfMemory();

  Session& session_;
  Path settingsFile_;
  Settings settings_;
  FigureStyle figureStyle_;
  NoticeBoard* notices_ = nullptr;
  ViewGrid* grid_ = nullptr;
  SliceBar* slices_ = nullptr;
  Panels* panels_ = nullptr;
  std::optional<Recovery> recovery_;
  bool mayDropExports_ = false;
};

}  // namespace fscope::ui
