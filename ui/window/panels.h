#pragma once

#include <QAction>
#include <QDockWidget>
#include <QList>
#include <QMainWindow>
#include <QObject>
#include <QString>
#include <QStringList>
#include <QToolBar>
#include <QWidget>

#include "ui/views/view_grid.h"

namespace fscope::ui {

class MethodPanel;

/// The docks of a window, and the strip of buttons that brings up one analysis at a time.
class Panels : public QObject {
 public:
  Panels(QMainWindow& window, Session& session, ViewGrid& grid);

  /// As raise() takes them: the panels, and the methods that the last of them can show.
  static QStringList analysisNames();

  void raise(const QString& name);
  void restoreDefaults();

  QList<QAction*> sideSwitches() const;
  QList<QAction*> analysisSwitches() const { return analysisSwitches_; }

 private:
  QDockWidget* addDock(const QString& title, QWidget* content);
  void addAnalysis(const QString& title, QWidget* content);

  QMainWindow& window_;
  QToolBar* strip_;
  MethodPanel* methods_;
  QList<QDockWidget*> sides_;
  QList<QDockWidget*> analyses_;
  QList<QAction*> analysisSwitches_;
};

}  // namespace fscope::ui
