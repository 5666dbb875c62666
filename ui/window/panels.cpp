#include "ui/window/panels.h"

#include <QMenuBar>

#include "ui/panels/compare_panel.h"
#include "ui/panels/display_panel.h"
#include "ui/panels/files_panel.h"
#include "ui/panels/measure_panel.h"
#include "ui/panels/memory_panel.h"
#include "ui/panels/metadata_panel.h"
#include "ui/panels/method_panel.h"
#include "ui/panels/peaks_panel.h"
#include "ui/panels/profile_panel.h"
#include "ui/panels/sizes_panel.h"
#include "ui/panels/steps_panel.h"
#include "ui/panels/values_panel.h"
#include "ui/widgets/section.h"

namespace fscope::ui {

Panels::Panels(QMainWindow& window, Session& session, ViewGrid& grid)
    : QObject(&window),
      window_(window),
      strip_(named(new QToolBar("Analyses"), "analysisButtons")),
      methods_(new MethodPanel(session, [this] { analyses_[analysisNames().indexOf("methods")]->hide(); })) {
  window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
  window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  addSideBar(session, grid);
  memory_ = addDock("Memory", "memoryDetails", new MemoryPanel(session, grid.feed()));
  addAnalysis("Profile", new ProfilePanel(session));
  addAnalysis("Peaks", new PeaksPanel(session));
  addAnalysis("Compare", new ComparePanel(session));
  addAnalysis("Sizes", new SizesPanel(session));
  addAnalysis("Methods", methods_);
  addAnalysis("Measure", new MeasurePanel(session));
  addAnalysis("Values", new ValuesPanel(session, grid));
  addAnalysis("Metadata", new MetadataPanel(session));
  // Only once the hand has finished, so that nothing moves under it.
  connect(&grid, &ViewGrid::lineDrawn, this, [this] { raise("profile"); }, Qt::QueuedConnection);
  connect(&session.prober(), &Prober::hasCourse, this, [this] { raise("measure"); }, Qt::QueuedConnection);

  strip_->layout()->setContentsMargins(0, 0, 4, 0);
  window.menuBar()->setCornerWidget(strip_);
  restoreDefaults();
}

void Panels::addSideBar(Session& session, ViewGrid& grid) {
  auto* bar = new QWidget;
  auto* column = new QVBoxLayout(bar);
  column->setContentsMargins({});
  column->setSpacing(0);
  for (Section* section : {new Section("Files", new FilesPanel(session)),
                           new Section("Display", new DisplayPanel(session, grid)),
                           new Section("Steps", new StepsPanel(session, grid.feed()))}) {
    column->addWidget(section);
    sections_ << section->unfolding();
  }
  column->addStretch(1);
  side_ = addDock("Side bar", "side", bar);
  side_->setTitleBarWidget(new QWidget);
}

QDockWidget* Panels::addDock(const QString& title, const QString& name, QWidget* content) {
  auto* dock = named(new QDockWidget(title, &window_), name + "Dock");
  dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
  dock->setWidget(scrolling(content));
  return dock;
}

void Panels::addAnalysis(const QString& title, QWidget* content) {
  QDockWidget* dock = addDock(title, title.toLower(), content);
  analyses_ << dock;
  if (const auto* panel = dynamic_cast<const AnalysisPanel*>(content)) measuring_ << panel;
  QAction* action = named(strip_->addAction(title), title.toLower(),
                          say("Show or hide {} (Ctrl+{})", title, analyses_.size()));
  action->setCheckable(true);
  action->setParent(this);
  window_.addAction(action);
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
  QStringList names{"profile", "peaks", "compare", "sizes", "methods", "measure", "values", "metadata"};
  for (const Method& method : allMethods()) {
    if (MethodPanel::shows(method) && !names.contains(nameFor(method))) names << nameFor(method);
  }
  return names;
}

QString Panels::nameFor(const Method& method) {
  return method.name() == "compare" ? "compare-values" : text(method.name());
}

void Panels::raise(const QString& name) {
  if (analysisNames().indexOf(name) >= analyses_.size()) {
    raise("methods");
    return methods_->showMethod(std::ranges::find(allMethods(), name, nameFor)->name());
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

std::optional<Derivation> Panels::shownWork() const {
  for (const AnalysisPanel* panel : measuring_) {
    if (auto work = panel->shownWork()) return work;
  }
  return std::nullopt;
}

void Panels::placeSides() {
  window_.addDockWidget(Qt::LeftDockWidgetArea, side_);
  window_.addDockWidget(Qt::RightDockWidgetArea, memory_);
  side_->show();
  memory_->hide();
  const int width = 17 * window_.fontMetrics().height();
  window_.resizeDocks({side_, memory_}, {width, width}, Qt::Horizontal);
}

void Panels::restoreDefaults() {
  for (QDockWidget* dock : analyses_) {
    window_.addDockWidget(Qt::BottomDockWidgetArea, dock);
    dock->hide();
  }
  for (QAction* section : sections_) section->setChecked(true);
  placeSides();
}

void Panels::restore(const Settings& settings) {
  if (settings.folded) {
    window_.restoreState(settings.panels);
    for (QAction* section : sections_)
      section->setChecked(!settings.folded->contains(section->text().toLower()));
    return;
  }
  // Settings without `folded` describe a dock for each section. They are read in a window of their own, since
  // Qt may apply a restored state again later, and then follows pointers to docks that are gone.
  QMainWindow former;
  for (const QString name : {"files", "display", "steps", "memory", "profile", "peaks", "compare", "sizes"}) {
    auto* dock = named(new QDockWidget, name + "Dock");
    former.addDockWidget(Qt::LeftDockWidgetArea, dock);
    dock->setVisible(!analysisNames().contains(name));
  }
  former.restoreState(settings.panels);
  for (QAction* section : sections_)
    section->setChecked(!former.findChild<QDockWidget*>(section->text().toLower() + "Dock")->isHidden());
  for (QDockWidget* dock : analyses_) {
    auto* old = former.findChild<QDockWidget*>(dock->objectName());
    if (old == nullptr || old->isHidden()) continue;
    if (const auto area = former.dockWidgetArea(old); area != Qt::NoDockWidgetArea)
      window_.addDockWidget(area, dock);
    raise(dock->windowTitle().toLower());
  }
}

void Panels::store(Settings& settings) const {
  settings.panels = window_.saveState();
  settings.folded.emplace();
  for (const QAction* section : sections_) {
    if (!section->isChecked()) *settings.folded << section->text().toLower();
  }
}

QList<QAction*> Panels::sideSwitches() const {
  return QList{side_->toggleViewAction()} << sections_ << &memorySwitch();
}

}  // namespace fscope::ui
