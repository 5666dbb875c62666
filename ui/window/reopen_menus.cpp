#include <QAction>
#include <QMenu>
#include <QObject>
#include <QString>
#include <QStringList>
#include <functional>
#include <ranges>
#include <vector>

#include "ui/widgets/controls.h"
#include "ui/window/intake.h"
#include "ui/window/main_window.h"
#include "ui/window/menus.h"

namespace fscope::ui {
namespace {

constexpr int recordsShown = 20;

/// A menu that is filled each time it opens, since other windows add to what it lists.
void addLiveMenu(QMenu& parent, const QString& caption, const QString& name,
                 const std::function<void(QMenu&)>& fill) {
  QMenu* menu = named(parent.addMenu(caption), name);
  QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
    menu->clear();
    fill(*menu);
    if (menu->isEmpty()) menu->addAction("None")->setEnabled(false);
  });
}

QString captionOf(const Archive::Record& record, const QMenu& menu) {
  QStringList names;
  std::size_t steps = 0;
  for (const Entry& entry : record.workspace.entries) {
    names << entry.origin.name;
    steps += entry.recipe.steps.size();
  }
  const QFontMetrics metrics = menu.fontMetrics();
  return plainCaption(
      say("{}   {} ({} step{})", record.time.toString("yyyy-MM-dd HH:mm"),
          metrics.elidedText(names.join(", "), Qt::ElideRight, 50 * metrics.averageCharWidth()), steps,
          steps == 1 ? "" : "s"));
}

void listRecords(MainWindow& window, QMenu& menu, const std::vector<Archive::Record>& records) {
  for (const Archive::Record& record : records | std::views::take(recordsShown)) {
    menu.addAction(captionOf(record, menu), &window,
                   [&window, record] { window.archive()->reopen(record, window.session()); });
  }
}

void openRecent(MainWindow& window, const Path& path) {
  const auto entry = window.archive() != nullptr ? window.archive()->lastEntryOf(path) : std::nullopt;
  if (!entry) return openPaths(window.session(), {path});
  window.session().opener().restore(*entry);
  emit window.session().opener().opened(path);
}

void reopenLastClosed(MainWindow& window) {
  if (const auto record = window.archive() != nullptr ? window.archive()->lastClosed() : std::nullopt)
    window.archive()->reopen(*record, window.session());
  else
    emit window.session().remarked("There is no closed file to reopen.");
}

}  // namespace

void addReopening(MainWindow& window, Commands& commands, QMenu& menu) {
  addLiveMenu(menu, "Open &recent", "recent", [&window](QMenu& list) {
    for (const Path& path : window.recentFiles())
      list.addAction(plainCaption(text(path.native())), &window,
                     [&window, path] { openRecent(window, path); });
  });
  commands.add(menu,
               {"reopen",
                "Reo&pen closed file",
                "Reopen the file that was last closed, with its steps",
                {{"Ctrl+Shift+T"}}},
               [&window] { reopenLastClosed(window); });
  addLiveMenu(menu, "Close&d files", "closedFiles", [&window](QMenu& list) {
    if (window.archive() != nullptr) listRecords(window, list, window.archive()->closedFiles());
  });
  addLiveMenu(menu, "Earlier sess&ions", "sessions", [&window](QMenu& list) {
    if (window.archive() == nullptr) return;
    window.archive()->keepOrphans();
    listRecords(window, list, window.archive()->sessions());
  });
}

}  // namespace fscope::ui
