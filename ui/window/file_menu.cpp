#include <QFileDialog>
#include <QKeySequence>
#include <QMenu>
#include <QMenuBar>
#include <QObject>
#include <QRegularExpression>
#include <QString>
#include <QStringList>
#include <functional>
#include <vector>

#include "core/examples/examples.h"
#include "core/recipe/recipe_json.h"
#include "ui/dialogs/batch_dialog.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/dialogs/figure_dialog.h"
#include "ui/dialogs/file_prompts.h"
#include "ui/dialogs/reading_dialogs.h"
#include "ui/model/repetition.h"
#include "ui/model/workspace.h"
#include "ui/views/figure_maker.h"
#include "ui/widgets/controls.h"
#include "ui/window/intake.h"
#include "ui/window/main_window.h"
#include "ui/window/menus.h"

namespace fscope::ui {
namespace {

const QStringList recipeFilters{"Recipe (*.json)"};

void addOpening(MainWindow& window, Commands& commands, QMenu& menu) {
  Session& session = window.session();
  const auto ask = [&window](const QString& title, QFileDialog::FileMode mode,
                             const std::function<void(const std::vector<Path>&)>& use) {
    return [&window, title, mode, use] {
      const std::vector<Path> recent = window.recentFiles();
      askForFiles(&window, title, recent.empty() ? absolutePath(".") : recent.front().parent_path(),
                  readableFilters(), mode, use);
    };
  };
  const auto open = [&session](const std::vector<Path>& paths) { openPaths(session, paths); };
  commands.add(menu, {"open", "&Open…", "Open images, volumes or a workspace", {QKeySequence::Open}},
               ask("Open", QFileDialog::ExistingFiles, open));
  commands.add(menu,
               {"openFolder",
                "Open &folder…",
                "Open a DICOM series, or a folder of images as a stack",
                {{"Ctrl+Shift+O"}}},
               ask("Open folder", QFileDialog::Directory, open));
  commands.add(menu, {"openRaw", "Open ra&w samples…"},
               ask("Open raw samples", QFileDialog::ExistingFile, [&window](const std::vector<Path>& paths) {
                 askForRawLayout(&window, originAt(paths.front()),
                                 [&window, path = paths.front()](const ReadOptions& options) {
                                   window.session().opener().openRaw(path, options);
                                 });
               }));
  commands.add(menu, {"openKSpace", "Open &k-space…", "Open MRI k-space as its centred, coil-combined image"},
               ask("Open k-space", QFileDialog::ExistingFiles, [&session](const std::vector<Path>& paths) {
                 for (const Path& path : paths) session.opener().openKSpace(originAt(path));
               }));
  QMenu* samples = menu.addMenu("Open e&xample");
  for (const Example& example : examples()) {
    commands.add(*samples, {say("example-{}", example.name), text(example.title)},
                 [&session, &example] { session.opener().openExample(example.name); });
  }
}

void exportFigure(MainWindow& window) {
  Session& session = window.session();
  Pane* pane = window.grid().activePane();
  if (pane == nullptr) return;
  session.attemptHere([&] {
    const FigureMaker maker(session, *pane);
    const QString title = maker.scene().title.section(" (", 0, 0);
    const Path suggestion =
        pathBeside(session.current()->origin(),
                   say("-{}-figure.png", title.toLower().replace(QRegularExpression("\\W+"), "-")));
    askForFigure(&window, session, maker.scene().plane, window.figureStyle(), suggestion,
                 std::bind_front(&FigureMaker::make, maker));
  });
}

std::function<void()> withRecipe(MainWindow& window, const std::function<void(const Recipe&)>& use) {
  return [&window, use] {
    Session& session = window.session();
    session.attemptHere(
        [&] { use(recipeToRepeat(session, *session.current(), window.panels().shownWork())); });
  };
}

void addSaving(MainWindow& window, Commands& commands, QMenu& menu) {
  Session& session = window.session();
  commands.add(
      menu, {"export", "&Export…", "Export the spectrum or the result at full resolution", {{"Ctrl+E"}}},
      [&] { askToExport(&window, session); }, Commands::always);
  commands.add(
      menu,
      {"exportFigure",
       "Export fi&gure…",
       "Make a figure of the picture that was last clicked",
       {{"Ctrl+Shift+E"}}},
      [&] { exportFigure(window); }, Commands::always);
  menu.addSeparator();
  commands.add(
      menu, {"applyRecipe", "&Apply recipe…", "Replace the steps with those of a recipe"},
      [&] {
        askForFiles(&window, "Apply recipe", pathBeside(session.current()->origin(), ".json").parent_path(),
                    recipeFilters, QFileDialog::ExistingFile, [&](const std::vector<Path>& paths) {
                      session.attempt([&] {
                        const Recipe recipe = loadRecipe(paths.front(), allMethods());
                        if (session.current() != nullptr)
                          session.opener().applyRecipe(*session.current(), recipe);
                      });
                    });
      },
      Commands::always);
  commands.add(menu,
               {"saveRecipe",
                "Save re&cipe…",
                "Save the steps and the measurement in view, for other files or for fscope run",
                {{"Ctrl+Shift+S"}}},
               withRecipe(window,
                          [&](const Recipe& recipe) {
                            askWhereToSave(&window, "Save recipe",
                                           pathBeside(session.current()->origin(), "-recipe.json"),
                                           recipeFilters, [&session, recipe](const Path& path) {
                                             if (session.save(path, [&] { saveRecipe(path, recipe); }))
                                               emit session.remarked(say("Saved {}, which gives {}",
                                                                         path.native(), yieldOf(recipe)));
                                           });
                          }),
               Commands::always);
  commands.add(menu,
               {"processFiles",
                "Process &many files…",
                "Do the steps and the measurement in view to other files",
                {{"Ctrl+Shift+B"}}},
               withRecipe(window,
                          [&](const Recipe& recipe) {
                            askToProcessFiles(&window, session, recipe,
                                              pathBeside(session.current()->origin(), ".tif").parent_path());
                          }),
               Commands::always);
  commands.add(
      menu,
      {"saveWorkspace",
       "&Save workspace…",
       "Save the open files with their steps and views",
       {QKeySequence::Save}},
      [&] {
        askWhereToSave(&window, "Save workspace", pathBeside(session.current()->origin(), workspaceExtension),
                       {say("Workspace (*{})", workspaceExtension)}, [&](const Path& path) {
                         if (session.save(path, [&] { saveWorkspace(path, session); }))
                           emit session.opener().opened(path);
                       });
      },
      Commands::always);
}

}  // namespace

void addFileMenu(MainWindow& window, Commands& commands) {
  QMenu& menu = *window.menuBar()->addMenu("&File");
  addOpening(window, commands, menu);
  menu.addSeparator();
  addReopening(window, commands, menu);
  menu.addSeparator();
  addSaving(window, commands, menu);
  menu.addSeparator();
  commands.add(
      menu, {"reload", "Reload &this file", "Read the file again, and keep its steps and view", {{"Ctrl+R"}}},
      [&session = window.session()] { session.opener().reload(*session.current()); },
      [](const Document& document) { return !document.origin().path.empty(); });
  commands.add(
      menu, {"close", "C&lose", "Close the current file", {{"Ctrl+W"}}},
      [&session = window.session()] { session.close(session.current()); }, Commands::always);
  commands.add(menu, {"quit", "&Quit", {}, {{"Ctrl+Q"}}}, [&window] { window.close(); });
}

}  // namespace fscope::ui
