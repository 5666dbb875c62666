#include <QAction>
#include <QActionGroup>
#include <QMenu>
#include <QMenuBar>
#include <QObject>
#include <QPoint>
#include <algorithm>
#include <memory>

#include "ui/model/wording.h"
#include "ui/views/planes.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"
#include "ui/window/menus.h"

namespace fscope::ui {
namespace {

bool hasSlices(const Document& document) { return document.job().data().rank() > 2; }

void addViewSwitches(Session& session, Commands& commands, QMenu& menu) {
  const auto add = [&](const Commands::Entry& entry, bool ViewState::* flag,
                       const Commands::Condition& isEnabled) {
    commands.addSwitch(
        menu, entry,
        [&session, flag](bool on) { session.changeView([&](ViewState& view) { view.*flag = on; }); },
        [flag](const Document& document) { return document.view().*flag; }, isEnabled);
  };
  add({"viewRemoved", "What was re&moved", {}, {{"X"}}}, &ViewState::showRemoved,
      [](const Document& document) { return document.recipe().hasMasks(); });
  add({"viewRings", "&Resolution rings", {}, {{"G"}}}, &ViewState::rings, Commands::always);
  add({"viewScaleBar", "Scale &bar"}, &ViewState::scaleBar, Commands::always);
  add({"viewOrthogonal", "Ort&hogonal slices"}, &ViewState::orthogonal, hasSlices);
  add({"viewProjection", "Pro&jection"}, &ViewState::projection, hasSlices);
  commands.addSwitch(
      menu, {"viewVolume", "In &3-D", "Show the volume in three dimensions", {{"V"}}},
      [&session](bool on) { session.changeView([&](ViewState& view) { view.volume.isShown = on; }); },
      [](const Document& document) { return document.view().volume.isShown; }, hasSlices);
}

void addArrangement(MainWindow& window, Commands& commands, QMenu& menu) {
  Session& session = window.session();
  const auto change = [&session](const std::function<void(Arrangement&)>& edit) {
    Arrangement arrangement = session.arrangement();
    edit(arrangement);
    session.setArrangement(arrangement);
  };
  for (const Role role : allRoles) {
    const QString name = capitalised(nameOf(role));
    commands.addSwitch(
        menu, {"view" + name, "&" + name},
        [change, role](bool on) { change([&](Arrangement& arrangement) { arrangement.wants(role) = on; }); },
        [&session, role](const Document&) { return session.arrangement().wants(role); },
        [role](const Document& document) { return hasRole(document.job(), role); });
  }
  commands.addSwitch(
      menu, {"viewAll", "&All at once", "Else a result takes the place of the phase"},
      [change](bool on) { change([&](Arrangement& arrangement) { arrangement.showsAll = on; }); },
      [&session](const Document&) { return session.arrangement().showsAll; }, Commands::always);
  menu.addSeparator();
  commands.add(
      menu,
      {"makeLarge",
       "Make this one &large",
       "Make the picture that was last clicked the large one",
       {{"Shift+F"}}},
      [change, &window] {
        if (const Pane* pane = window.grid().activePane())
          change([&](Arrangement& arrangement) { arrangement.large = pane->role(); });
      },
      Commands::always);
  commands.addSwitch(
      menu, {"equalPictures", "&Equal sizes"},
      [change](bool on) {
        change(
            [&](Arrangement& arrangement) { arrangement.large = on ? std::nullopt : Arrangement().large; });
      },
      [&session](const Document&) { return !session.arrangement().large; }, Commands::always);
}

void addPairing(Session& session, Commands& commands, QMenu& menu) {
  const auto hasPartner = [&session](const Document&) { return session.partner() != nullptr; };
  commands.addSwitch(
      menu,
      {"sideBySide",
       "&Side by side",
       "Show the last two files together, with the same zoom and slices",
       {{"B"}}},
      [&session](bool on) { session.setSideBySide(on); },
      [&session](const Document&) { return session.isSideBySide(); }, hasPartner);
  commands.add(
      menu,
      {"flip",
       "Flip to the other file",
       "Flip between the last two files, with the same zoom and slices",
       {{"T"}}},
      [&session] { session.flip(); }, hasPartner);
}

void addThemes(MainWindow& window, Commands& commands, QMenu& menu) {
  auto* group = new QActionGroup(&menu);
  for (const Theme theme : {Theme::System, Theme::Light, Theme::Dark}) {
    QAction* action =
        commands.add(menu, {say("theme-{}", nameOf(theme)), capitalised(nameOf(theme))}, [&window, theme] {
          window.settings().theme = theme;
          applyTheme(theme);
        });
    action->setCheckable(true);
    action->setChecked(theme == window.settings().theme);
    group->addAction(action);
  }
}

void showNextFile(Session& session, int step) {
  const auto& documents = session.documents();
  const auto place =
      std::ranges::find(documents, session.current(), &std::unique_ptr<Document>::get) - documents.begin();
  session.setCurrent(documents[(place + step + std::ssize(documents)) % std::ssize(documents)].get());
}

}  // namespace

void addViewMenu(MainWindow& window, Commands& commands) {
  QMenu& menu = *window.menuBar()->addMenu("&View");
  Session& session = window.session();
  ViewGrid& grid = window.grid();
  commands.add(
      menu, {"zoomIn", "Zoom &in", {}, {{"Ctrl++"}, {"Ctrl+="}, {"+"}}}, [&] { grid.zoomActivePane(1.5); },
      Commands::always);
  commands.add(
      menu, {"zoomOut", "Zoom &out", {}, {{"Ctrl+-"}, {"-"}}}, [&] { grid.zoomActivePane(1 / 1.5); },
      Commands::always);
  commands.add(
      menu, {"zoomAll", "Show &all", {}, {{"Ctrl+0"}, {"0"}}},
      [&] {
        session.changeView([](ViewState& view) {
          view.image = view.spectrum = view.region = view.turnedImage = view.turnedSpectrum = {};
        });
      },
      Commands::always);
  commands.add(
      menu,
      {"enlarge",
       "&Enlarge one picture",
       "Show the picture that was last clicked alone, or all again",
       {{"F"}}},
      [&] { grid.toggleMaximised(); }, Commands::always);
  menu.addSeparator();
  QMenu& pictures = *menu.addMenu("&Pictures");
  addArrangement(window, commands, pictures);
  addPairing(session, commands, menu);
  addViewSwitches(session, commands, menu);
  menu.addSeparator();
  commands.add(
      menu, {"playSlices", "P&lay", {}, {{"Space"}}}, [&] { window.slices().togglePlaying(); }, hasSlices);
  commands.add(menu, {"nextSlice", "Next slice", {}, {{"."}}}, [&] { window.slices().step(1); }, hasSlices);
  commands.add(
      menu, {"previousSlice", "Previous slice", {}, {{","}}}, [&] { window.slices().step(-1); }, hasSlices);
  commands.add(
      menu, {"nextFile", "Next file", {}, {{"Ctrl+PgDown"}, {"Ctrl+Tab"}}}, [&] { showNextFile(session, 1); },
      Commands::always);
  commands.add(
      menu, {"previousFile", "Previous file", {}, {{"Ctrl+PgUp"}}}, [&] { showNextFile(session, -1); },
      Commands::always);
  commands.add(menu, {"refresh", "Re&fresh", "Try cancelled or failed work again", {{"F5"}}},
               [&] { emit session.refreshNeeded(); });
  menu.addSeparator();
  QMenu& panels = *menu.addMenu("Pa&nels");
  panels.addActions(window.panels().sideSwitches());
  panels.addActions(window.panels().analysisSwitches());
  panels.addSeparator();
  commands.add(panels, {"resetPanels", "&Reset"}, [&] { window.panels().restoreDefaults(); });
  addThemes(window, commands, *menu.addMenu("&Theme"));

  auto* context = new QMenu(&window);
  for (const char* name : {"copy", "exportFigure", "", "zoomAll", "enlarge", "makeLarge", "", "viewRings",
                           "viewScaleBar", "viewRemoved", "sideBySide"}) {
    if (*name == 0)
      context->addSeparator();
    else
      context->addAction(commands[name]);
  }
  context->addMenu(&pictures);
  QObject::connect(&grid, &ViewGrid::menuRequested, context,
                   [context](const QPoint& place) { context->popup(place); });
}

}  // namespace fscope::ui
