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

#include "ui/model/settings.h"
#include "ui/views/view_grid.h"

namespace fscope::ui {

class AnalysisPanel;
class MethodPanel;

/// The side bar and the docks of a window, and the strip of buttons that brings up one analysis at a time.
class Panels : public QObject {
 public:
  Panels(QMainWindow& window, Session& session, ViewGrid& grid);

  /// As raise() takes them: the panels, and the methods that one of them can show.
  static QStringList analysisNames();
  /// Its command's, unless that is the name of a panel on another subject.
  static QString nameFor(const Method& method);
  void raise(const QString& name);

  /// That of the first panel in view that has any.
  std::optional<Derivation> shownWork() const;

  void restoreDefaults();
  void restore(const Settings& settings);
  void store(Settings& settings) const;

  QAction& memorySwitch() const { return *memory_->toggleViewAction(); }
  QList<QAction*> sideSwitches() const;
  QList<QAction*> analysisSwitches() const { return analysisSwitches_; }

 private:
  QDockWidget* addDock(const QString& title, const QString& name, QWidget* content);
  void addSideBar(Session& session, ViewGrid& grid);
  void addAnalysis(const QString& title, QWidget* content);
  void placeSides();

  QMainWindow& window_;
  QToolBar* strip_;
  MethodPanel* methods_;
  QDockWidget* side_ = nullptr;
  QDockWidget* memory_ = nullptr;
  QList<QAction*> sections_;
  QList<QDockWidget*> analyses_;
  QList<const AnalysisPanel*> measuring_;
  QList<QAction*> analysisSwitches_;
};

}  // namespace fscope::ui
