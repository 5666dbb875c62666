#include <QAction>
#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QObject>
#include <QString>

#include "core/recipe/command.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/panels/steps_panel.h"
#include "ui/widgets/icons.h"
#include "ui/window/intake.h"
#include "ui/window/main_window.h"
#include "ui/window/menus.h"

namespace fscope::ui {
namespace {

/// The clipboard holds text, so the shell makes the other bytes of a line that is not UTF-8. They stand
/// between single quotes, as does all that is not plain.
QString commandText(const std::string& line) {
  if (isUtf8(line)) return text(line);
  QString written;
  for (const unsigned char byte : line)
    written += byte < 0x80 ? QString(QChar(byte)) : say(R"sh('"$(printf '\{:o}')"')sh", byte);
  return written;
}

void copyAsCommand(Session& session) {
  const Document& document = *session.current();
  Recipe recipe = document.exportRecipe();
  const bool hasFile = !document.source().path.empty();
  const Path input = hasFile ? document.source().path : pathBeside(document.source(), "-image.tif");
  const Job job = makeJob(document.file().array, recipe);
  const QString command = commandText(commandLine(job, input, suggestedOutputPath(document, recipe.output)));
  QApplication::clipboard()->setText(command);
  emit session.remarked("Copied: " + command);
  if (!hasFile)
    emit session.noticed({say("{} has no file. The command works once the image is exported as {}.",
                              document.source().name, input.native())});
}

void copyPicture(MainWindow& window) {
  Pane* pane = window.grid().activePane();
  if (pane == nullptr) return;
  window.grid().feed().fetchFigure(
      *pane, [&session = window.session(), title = pane->scene().title](const Figure& figure) {
        QApplication::clipboard()->setImage(toImage(figure));
        emit session.remarked("Copied the picture: " + title);
      });
}

void addTools(Session& session, Commands& commands, QMenu& menu) {
  const Commands::Entry tools[] = {
      {"pan", "&Pan", "Pan: move the picture, or a mask that is there", {{"P"}}},
      {"region", "&Region", "Region: drag a box on the image, and the spectrum follows", {{"R"}}},
      {"spot", "&Spot", "Spot: click a peak to remove or keep it", {{"S"}}},
      {"ring", "R&ing", "Ring: a low, high or band pass", {{"O"}}},
      {"wedge", "&Wedge", "Wedge: remove or keep a direction", {{"W"}}},
      {"lattice", "&Lattice", "Lattice: keep or remove all the spots of a crystal", {{"L"}}},
      {"line", "Li&ne profile", "Line: a profile across the spectrum", {{"N"}}}};
  auto* group = new QActionGroup(&commands);
  for (const Commands::Entry& entry : tools) {
    const auto tool = static_cast<Tool>(&entry - tools);
    QAction* action = commands.add(
        menu, entry, [&session, tool] { session.setTool(tool); },
        [tool](const Document& document) {
          return drawsMasks(tool) ? document.job().canInvert()
                                  : tool != Tool::Region || !document.job().transform().stored;
        });
    action->setIcon(drawnIcon(static_cast<Icon>(tool)));
    action->setCheckable(true);
    action->setChecked(tool == session.tool());
    group->addAction(action);
  }
  QObject::connect(&session, &Session::toolChanged, group, [&session, group] {
    group->actions()[static_cast<int>(session.tool())]->setChecked(true);
  });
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
      menu, {"copy", "&Copy picture", "Copy the picture that was last clicked, with its axes", {{"Ctrl+C"}}},
      [&] { copyPicture(window); }, Commands::always);
  commands.add(
      menu,
      {"copyCommand", "Copy as co&mmand", "Copy the fscope line that gives this result", {{"Ctrl+Shift+C"}}},
      [&] { session.attempt([&] { copyAsCommand(session); }); }, Commands::always);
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
      menu, {"delete", "&Delete step", {}, {{"Del"}, {"Backspace"}}},
      [&] { session.current()->deleteSelectedStep(); }, &Document::canDeleteSelectedStep);
  commands.add(
      menu, {"deleteMasks", "Delete all mas&ks"},
      [&] {
        session.changeRecipe([](Recipe& recipe) {
          std::erase_if(recipe.steps, [](const Step& step) { return isMask(step.operation); });
        });
      },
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
