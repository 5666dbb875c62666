#include <QAction>
#include <QKeySequence>
#include <QMenu>
#include <QMenuBar>
#include <QSize>
#include <QString>
#include <QTextBrowser>
#include <QWidget>

#include "ui/dialogs/prompt.h"
#include "ui/widgets/screen_fit.h"
#include "ui/window/main_window.h"
#include "ui/window/menus.h"

namespace fscope::ui {
namespace {

void showHelpPage(QWidget& parent, const QString& title, const QString& html, QSize size) {
  auto* dialog = new Prompt(&parent, title, "Close", false);
  dialog->resize(size.boundedTo(roomFor(parent).size()));
  auto* page = new QTextBrowser;
  page->setHtml(html);
  dialog->content().addWidget(page);
  page->setFocus();
  dialog->open();
}

QString keysPage(const Commands& commands) {
  QString rows;
  const auto add = [&](const QString& keys, const QString& effect) {
    rows += say("<tr><td><b>{}</b></td><td>{}</td></tr>", keys.toHtmlEscaped(), effect.toHtmlEscaped());
  };
  add("Wheel", "Zoom about the pointer");
  add("Shift+drag", "Pan with any tool; so do the middle button and the arrow keys");
  add("Double click", "Enlarge one picture, or show all again");
  add("Drag, arrows", "In 3-D, turn the volume; with Ctrl, or on it, the oblique slice");
  add("Ctrl+1 to 8", "Profile, Peaks, Compare, Sizes, Methods, Measure, Values, Metadata");
  add("Up, Down", "Step the number in a field");
  for (const QAction* action : commands.findChildren<QAction*>()) {
    if (!action->shortcut().isEmpty())
      add(action->shortcut().toString(QKeySequence::NativeText), action->toolTip().section(" (", 0, -2));
  }
  return "<table cellspacing=5>" + rows + "</table>";
}

}  // namespace

void addHelpMenu(MainWindow& window, Commands& commands) {
  QMenu& menu = *window.menuBar()->addMenu("&Help");
  commands.add(menu, {"keys", "&Mouse and keys", {}, {{"F1"}}},
               [&] { showHelpPage(window, "Mouse and keys", keysPage(commands), {580, 620}); });
  commands.add(menu, {"about", "&About FourierScope"}, [&] {
    showHelpPage(window, "About FourierScope",
                 "<h3>FourierScope " FSCOPE_VERSION
                 "</h3><p>Fourier and cosine analysis of images, frame stacks and volumes. "
                 "<tt>fscope --help</tt> lists the same on the command line.</p><p>Free software under the "
                 "GNU General Public License, version 3 or later. "
                 "It uses cuFFT, FFTW, Qt, QCustomPlot and OpenCV.</p>",
                 {460, 220});
  });
}

}  // namespace fscope::ui
