#include <QAction>
#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QObject>
#include <QString>

#include "ui/dialogs/export_dialog.h"
#include "ui/masks/masks.h"
#include "ui/model/command_copy.h"
#include "ui/panels/steps_panel.h"
#include "ui/views/figure_maker.h"
#include "ui/widgets/icons.h"
#include "ui/window/intake.h"
#include "ui/window/main_window.h"
#include "ui/window/menus.h"

namespace fscope::ui {
namespace {

void copyPicture(MainWindow& window) {
  Pane* pane = window.grid().activePane();
  if (pane == nullptr) return;
  Session& session = window.session();
  session.attemptHere([&] {
    FigureMaker(session, *pane)
        .make(window.figureStyle(), [&session, title = pane->scene().title](const Figure& figure) {
          QApplication::clipboard()->setImage(toImage(figure));
          emit session.remarked("Copied the picture: " + title);
        });
  });
}

void addTools(Session& session, Commands& commands, QMenu& menu) {
  auto* group = new QActionGroup(&commands);
  for (const Tool* tool : allTools()) {
    QAction* action = commands.add(
        menu, {text(tool->name), text(tool->caption), text(tool->tip), {text(tool->key)}},
        [&session, tool] { session.setTool(*tool); },
        [tool](const Document& document) {
          return tool->drawsMasks ? document.job().canInvert()
                                  : *tool != regionTool || !document.job().transform().stored;
        });
    action->setIcon(drawnIcon(*tool));
    action->setCheckable(true);
    action->setChecked(*tool == session.tool());
    group->addAction(action);
    QObject::connect(&session, &Session::toolChanged, action, [&session, action, tool] {
      if (*tool == session.tool()) action->setChecked(true);
    });
  }
}

}  // namespace

void addEditMenu(MainWindow& window, Commands& commands) {
  QMenu& menu = *window.menuBar()->addMenu("&Edit");
  Session& session = window.session();
  commands.add(
      menu, {"undo", "&Undo", {}, {{"Ctrl+Z"}}}, [&] { session.current()->undo(); }, &Document::canUndo);
  commands.add(
      menu, {"redo", "&Redo", {}, {{"Ctrl+Shift+Z"}, {"Ctrl+Y"}}}, [&] { session.current()->redo(); },
      &Document::canRedo);
  menu.addSeparator();
  commands.add(
      menu,
      {"copy",
       "&Copy picture",
       "Copy the picture that was last clicked, as Export figure would make it",
       {{"Ctrl+C"}}},
      [&] { copyPicture(window); }, Commands::always);
  commands.add(
      menu,
      {"copyCommand", "Copy as co&mmand", "Copy the fscope line that gives this result", {{"Ctrl+Shift+C"}}},
      [&] {
        const Document& document = *session.current();
        copyAsCommand(session, document, suggestedOutputPath(document, document.exportRecipe().output));
      },
      Commands::always);
  commands.add(menu, {"paste", "&Paste", "Open the picture or the files on the clipboard", {{"Ctrl+V"}}},
               [&] {
                 const QMimeData nothing;
                 const QMimeData* offer = QApplication::clipboard()->mimeData();
                 take(session, offer != nullptr ? *offer : nothing);
               });
  menu.addSeparator();
  addTools(session, commands, *named(menu.addMenu("&Tool"), "tools"));
  fillStepMenu(*menu.addMenu("&Add step"), session);
  commands.add(
      menu,
      {"delete",
       "&Delete",
       "Delete the selected step or, with a measuring tool, what it last placed",
       {{"Del"}, {"Backspace"}}},
      [&] {
        if (session.tool().placesProbes)
          session.prober().remove();
        else
          session.current()->deleteSelectedStep();
      },
      [&](const Document& document) {
        return session.tool().placesProbes ? document.view().chosenProbe >= 0
                                           : document.canDeleteSelectedStep();
      });
  commands.add(
      menu, {"deleteMasks", "Delete all mas&ks"},
      [&] { session.changeRecipe([](Recipe& recipe) { recipe.removeMasks(); }); },
      [](const Document& document) { return document.recipe().hasMasks(); });
  menu.addSeparator();
  commands.add(menu, {"stop", "Cance&l", "Stop the work that is going on, or dismiss the notices", {{"Esc"}}},
               [&] {
                 if (session.isIdle() && !window.slices().isPlaying())
                   window.notices().dismissAll();
                 else
                   session.cancel();
               });
}

}  // namespace fscope::ui
