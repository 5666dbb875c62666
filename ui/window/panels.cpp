#include "ui/window/panels.h"

#include <QPalette>
#include <QSizePolicy>

#include "ui/panels/compare_panel.h"
#include "ui/panels/display_panel.h"
#include "ui/panels/files_panel.h"
#include "ui/panels/memory_panel.h"
#include "ui/panels/method_panel.h"
#include "ui/panels/peaks_panel.h"
#include "ui/panels/profile_panel.h"
#include "ui/panels/sizes_panel.h"
#include "ui/panels/steps_panel.h"

namespace fscope::ui {

Panels::Panels(QMainWindow& window, Session& session, ViewGrid& grid)
    : QObject(&window),
      window_(window),
      strip_(named(new QToolBar("Analyses"), "analyses")),
      methods_(new MethodPanel(session, [this] { analyses_.back()->hide(); })) {
  window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
  window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  sides_ = {addDock("Files", new FilesPanel(session)),
            addDock("Memory", new MemoryPanel(session, grid.feed())),
            addDock("Steps", new StepsPanel(session, grid.feed())),
            addDock("Display", new DisplayPanel(session, grid))};
  addAnalysis("Profile", new ProfilePanel(session));
  addAnalysis("Peaks", new PeaksPanel(session));
  addAnalysis("Compare", new ComparePanel(session));
  addAnalysis("Sizes", new SizesPanel(session));
  addAnalysis("Methods", methods_);

  auto* hint = new ElidedLabel("hint");
  hint->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  hint->setContentsMargins(8, 0, 4, 0);
  hint->setForegroundRole(QPalette::PlaceholderText);
  for (const auto change : {&Session::toolChanged, &Session::documentsChanged}) {
    connect(&session, change, hint, [&session, hint] {
      hint->setText(session.current() != nullptr ? say("{}{}", session.tool().hint,
                                                       session.tool() == panTool ? "" : ". Shift+drag pans")
                                                 : QString());
    });
  }
  connect(&session, &Session::toolChanged, this, [this, &session] {
    if (session.tool() == lineTool) raise("profile");
  });
  strip_->addWidget(hint);
  strip_->setMovable(false);
  strip_->toggleViewAction()->setVisible(false);
  window.addToolBar(Qt::BottomToolBarArea, strip_);
  restoreDefaults();
}

QDockWidget* Panels::addDock(const QString& title, QWidget* content) {
  auto* dock = named(new QDockWidget(title, &window_), title.toLower() + "Dock");
  dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
  dock->setWidget(scrolling(content));
  return dock;
}

void Panels::addAnalysis(const QString& title, QWidget* content) {
  QDockWidget* dock = addDock(title, content);
  analyses_ << dock;
  QAction* action = named(strip_->addAction(title), title.toLower(),
                          say("Show or hide {} (Ctrl+{})", title, analyses_.size()));
  action->setCheckable(true);
  action->setShortcut(say("Ctrl+{}", analyses_.size()));
  connect(action, &QAction::triggered, this, [this, dock, title](bool on) {
    if (on)
      raise(title.toLower());
    else
      dock->hide();
  });
  connect(dock->toggleViewAction(), &QAction::toggled, action, &QAction::setChecked);
  analysisSwitches_ << action;
}

QStringList Panels::analysisNames() {
  QStringList names{"profile", "peaks", "compare", "sizes", "methods"};
  for (const Method& method : allMethods()) {
    if (MethodPanel::shows(method) && !names.contains(text(method.name()))) names << text(method.name());
  }
  return names;
}

void Panels::raise(const QString& name) {
  if (analysisNames().indexOf(name) >= analyses_.size()) {
    raise("methods");
    return methods_->showMethod(name.toStdString());
  }
  QDockWidget* wanted = analyses_[analysisNames().indexOf(name)];
  if (!wanted->isHidden()) return wanted->raise();
  int height = std::clamp(window_.fontMetrics().height() * 14, window_.height() / 4, window_.height() / 3);
  // One that the user has docked elsewhere stays.
  for (QDockWidget* other : analyses_) {
    if (other->isHidden() || window_.dockWidgetArea(other) != window_.dockWidgetArea(wanted)) continue;
    if (other->isVisible()) height = other->height();
    other->hide();
  }
  wanted->show();
  if (window_.dockWidgetArea(wanted) == Qt::BottomDockWidgetArea)
    window_.resizeDocks({wanted}, {height}, Qt::Vertical);
}

void Panels::restoreDefaults() {
  for (QDockWidget* dock : sides_) {
    window_.addDockWidget(sides_.indexOf(dock) < 2 ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea, dock);
    dock->show();
  }
  for (QDockWidget* dock : analyses_) {
    window_.addDockWidget(Qt::BottomDockWidgetArea, dock);
    dock->hide();
  }
  const int line = std::min(window_.fontMetrics().height(), window_.width() / 56);
  window_.resizeDocks(sides_, {15 * line, 15 * line, 17 * line, 17 * line}, Qt::Horizontal);
  window_.resizeDocks(sides_, {280, 420, 420, 280}, Qt::Vertical);
}

QList<QAction*> Panels::sideSwitches() const {
  QList<QAction*> switches;
  for (const QDockWidget* dock : sides_) switches << dock->toggleViewAction();
  return switches;
}

}  // namespace fscope::ui
