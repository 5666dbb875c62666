#include <CLI/CLI.hpp>

#include <QApplication>
#include <QCoreApplication>
#include <QIcon>
#include <QObject>
#include <QSize>
#include <QStandardPaths>
#include <QString>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "app/window/platform.h"
#include "core/data/host_room.h"
#include "core/data/text.h"
#include "core/examples/examples.h"
#include "core/recipe/recipe_json.h"
#include "ui/model/wording.h"
#include "ui/plots/figure.h"
#include "ui/window/intake.h"
#include "ui/window/main_window.h"

namespace {

using namespace fscope;
using namespace fscope::ui;

struct Flags {
  std::vector<std::string> files;
  std::vector<std::string> examples;
  std::string recipe;
  std::string device = "auto";
  std::string memoryLimit;
  std::string scratch;
  std::string size;
  std::string theme;
  std::string panel;
  std::string screenshot;
};

void declareFlags(CLI::App& app, Flags& flags) {
  std::vector<std::string> exampleNames;
  for (const Example& example : examples()) exampleNames.emplace_back(example.name);
  std::vector<std::string> panelNames;
  for (const QString& name : Panels::analysisNames()) panelNames.push_back(name.toStdString());
  app.add_option("FILE", flags.files, "Images, volumes, folders of slices, or workspaces");
  app.add_option("--example", flags.examples, "Open a built-in example")
      ->allow_extra_args(false)
      ->check(CLI::IsMember(exampleNames));
  app.add_option("--recipe", flags.recipe, "Apply this recipe to each file that is opened")
      ->type_name("R.json");
  app.add_option("--device", flags.device, "auto, cpu, cuda or cuda:N")->type_name("D");
  app.add_option("--memory-limit", flags.memoryLimit, "The most memory to use on the device")
      ->type_name("4GB");
  app.add_option("--scratch", flags.scratch, "For arrays that do not fit in memory")->type_name("DIR");
  app.add_option("--size", flags.size, "The window's width and height")->type_name("WxH");
  app.add_option("--theme", flags.theme, "system, light or dark")->type_name("NAME");
  app.add_option("--panel", flags.panel, "Show this analysis")->check(CLI::IsMember(panelNames));
  app.add_option("--screenshot", flags.screenshot,
                 "Wait until every view is drawn, save the window and exit. Needs no display.")
      ->type_name("OUT.png");
  app.set_version_flag("--version", "fourierscope " FSCOPE_VERSION);
  app.footer(
      "Example:\n  fourierscope micrograph.dm4 --panel peaks\n\nfscope does the same work without a window.");
}

WindowOptions windowOptions(const Flags& flags) {
  WindowOptions options;
  if (!flags.theme.empty()) options.theme = fromName<Theme>(flags.theme);
  if (!flags.size.empty()) {
    const Shape size = parseShape(flags.size);
    if (size.size() != 2 || std::ranges::max(size) > 16384)
      fail<UsageError>("--size takes a width and a height up to 16384, such as 1600x1000");
    options.size = QSize(static_cast<int>(size[0]), static_cast<int>(size[1]));
  }
  // A screenshot neither depends on the user's settings nor changes them.
  if (!flags.screenshot.empty()) {
    if (!text(flags.screenshot).endsWith(".png", Qt::CaseInsensitive))
      fail<UsageError>("--screenshot writes a .png file");
    options.size = options.size.value_or(QSize(1600, 1000));
    return options;
  }
  options.settingsFile =
      toPath(QStandardPaths::writableLocation(QStandardPaths::AppConfigLocation)) / "settings.json";
  options.stateFolder = QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation);
  return options;
}

void complain(const std::string& message) { fmt::print(stderr, "fourierscope: {}\n", message); }

int takeScreenshot(MainWindow& window, const std::string& path, const bool& hasFailed) {
  window.settle();
  window.session().sampleMemory();
  window.settle();
  savePicture(window.grab().toImage(), path);
  return hasFailed ? 1 : 0;
}

int run(const Flags& flags, char** arguments) {
  if (!flags.scratch.empty()) useScratchFolder(flags.scratch);
  const std::optional<Recipe> recipe =
      flags.recipe.empty() ? std::nullopt : std::optional(loadRecipe(flags.recipe, allMethods()));
  const EngineOptions engine{.device = flags.device,
                             .memoryLimit = flags.memoryLimit.empty() ? 0 : parseBytes(flags.memoryLimit)};
  QCoreApplication::setApplicationName("fourierscope");
  const WindowOptions options = windowOptions(flags);
  const auto application = startOnPlatform(arguments, !flags.screenshot.empty());
  QApplication::setDesktopFileName("fourierscope");
  QApplication::setWindowIcon(QIcon(":/fourierscope.png"));

  Session session(engine);
  MainWindow window(session, options);
  bool hasFailed = false;
  if (!flags.screenshot.empty()) {
    const auto report = [&](const std::string& error) {
      complain(error);
      hasFailed = true;
    };
    QObject::connect(&session, &Session::noticed, [report](const Notice& notice) {
      if (notice.isError) report(notice.text.toStdString());
    });
    QObject::connect(&session.opener(), &Opener::choiceNeeded,
                     [report](const ChoiceNeeded& choice) { report(choice.what()); });
    QObject::connect(&session.opener(), &Opener::entryFailed,
                     [report](const Entry&, const QString& reason) { report(reason.toStdString()); });
  }
  if (recipe) session.opener().setStandingRecipe(*recipe);
  openPaths(session, {flags.files.begin(), flags.files.end()});
  for (const std::string& example : flags.examples) session.opener().openExample(example);
  window.show();
  if (!flags.panel.empty()) window.panels().raise(text(flags.panel));
  return flags.screenshot.empty() ? QApplication::exec()
                                  : takeScreenshot(window, flags.screenshot, hasFailed);
}

}  // namespace

int main(int count, char** arguments) try {
  std::signal(SIGXFSZ, SIG_IGN);  // A file-size limit then gives an error, and leaves no partial file.
  Flags flags;
  CLI::App app("Fourier and cosine analysis of images, frame stacks and volumes.", "fourierscope");
  declareFlags(app, flags);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return run(flags, arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "fourierscope: %s\n", messageOf(error));
  return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
}
