#include "ui/window/main_window.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QFileDialog>
#include <QLocale>
#include <QMimeData>
#include <QSizePolicy>
#include <QStackedWidget>
#include <QStatusBar>
#include <QThread>
#include <QVBoxLayout>

#include "ui/dialogs/file_prompts.h"
#include "ui/dialogs/reading_dialogs.h"
#include "ui/widgets/screen_fit.h"
#include "ui/widgets/theme.h"
#include "ui/window/application.h"
#include "ui/window/intake.h"
#include "ui/window/menus.h"
#include "ui/window/status_line.h"
#include "ui/window/welcome_page.h"

namespace fscope::ui {

MainWindow::MainWindow(Session& session, const WindowOptions& options)
    : session_(session), settingsFile_(options.settingsFile) {
  const Outcome loading = outcomeOf([&] { settings_ = loadSettings(settingsFile_); });
  applyTheme(options.theme.value_or(settings_.theme));
  setLocale(QLocale::c());
  setAcceptDrops(true);
  resize(options.size.value_or(QSize(1600, 1000)));
  if (!options.size) {
    restoreGeometry(settings_.geometry);
    fitToScreen(*this);
  }
  grid_ = new ViewGrid(session);
  slices_ = new SliceBar(session, this);
  slices_->setFrameGate([this] { return session_.isIdle(); });
  panels_ = new Panels(*this, session, *grid_);
  auto* commands = new Commands(session, *this);
  for (const auto add : {addFileMenu, addEditMenu, addViewMenu, addAnalyseMenu, addHelpMenu, ui::addToolBar})
    add(*this, *commands);
  arrangeCentre(*(*commands)["open"]);
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addPermanentWidget(new StatusLine(session, *grid_, panels_->memorySwitch()), 1);
  answerSession();
  connect(qobject_cast<Application*>(QCoreApplication::instance()), &Application::ranOutOfMemory, this,
          &MainWindow::reportLackOfMemory, Qt::QueuedConnection);

  panels_->restore(settings_);
  session.setArrangement(settings_.arrangement);
  if (!loading.error.empty()) {
    // The file may be a newer version's, so it is left as it is.
    settingsFile_.clear();
    notices_->post({say("{}. Settings are not remembered until it is mended or deleted.", loading.error)});
  }
  if (!options.stateFolder.isEmpty()) recovery_.emplace(session, options.stateFolder).offerOrphans();
  session.sampleMemory();
}

MainWindow::~MainWindow() { session_.shutDown(); }

void MainWindow::arrangeCentre(QAction& open) {
  auto* pages = new QStackedWidget;
  pages->addWidget(makeWelcomePage(session_, open));
  pages->addWidget(grid_);
  pages->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  pages->setMinimumSize(grid_->minimumSize());
  auto* centre = new QWidget;
  auto* column = new QVBoxLayout(centre);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(pages, 1);
  column->addWidget(slices_);
  // It is squeezed before the pictures scroll.
  slices_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  notices_ = new NoticeBoard(*pages);
  setCentralWidget(scrolling(centre));
  centralWidget()->setMinimumSize(grid_->minimumSize());
  const auto showPage = [this, pages] {
    const Document* document = session_.current();
    pages->setCurrentIndex(document != nullptr ? 1 : 0);
    // In a title, "[*]" is Qt's mark for unsaved changes.
    setWindowTitle(document != nullptr
                       ? QString(document->origin().name).replace("[*]", "[*][*]") + " — FourierScope"
                       : "FourierScope");
  };
  connect(&session_, &Session::documentsChanged, this, showPage);
  showPage();
}

void MainWindow::answerSession() {
  connect(&session_, &Session::noticed, notices_, &NoticeBoard::post);
  connect(&session_, &Session::retracted, notices_, &NoticeBoard::retract);
  connect(&session_, &Session::movedOn, notices_, &NoticeBoard::dismissErrors);
  connect(&session_, &Session::closing, notices_,
          [this](const Document& document) { notices_->dismissThoseOf(document.id()); });
  connect(&session_, &Session::documentsChanged, notices_,
          [this] { notices_->showThoseOf(session_.current() != nullptr ? session_.current()->id() : 0); });
  connect(&session_.opener(), &Opener::entryFailed, this, &MainWindow::offerToLocate);
  connect(&session_.opener(), &Opener::opened, this, [this](const Path& path) { storeSettings(path); });
  connect(
      &session_.opener(), &Opener::choiceNeeded, this,
      [this](const ChoiceNeeded& choice, const ReadAnswer& answer, const Origin& origin) {
        if (choice.kind == ChoiceNeeded::Kind::Dataset)
          return askForDatasets(this, origin, choice.options, answer);
        // More often than not the file is simply of another kind, so a dialog would be in the way.
        if (!QStringList{"raw", "bin", "dat", "img", "vol"}.contains(
                text(origin.path.extension().native()).mid(1).toLower())) {
          return notices_->post({say("{}: this is none of the formats that FourierScope reads.", origin.name),
                                 true,
                                 {{"Open as ra&w samples…",
                                   [this, origin, answer] { askForRawLayout(this, origin, answer); }}}});
        }
        askForRawLayout(this, origin, answer);
      });
}

void MainWindow::offerToLocate(const Entry& entry, const QString& reason) {
  const auto locate = [this, entry] {
    askForFiles(
        this, say("Locate {}", entry.origin.name), {}, readableFilters(),
        entry.origin.isFolder ? QFileDialog::Directory : QFileDialog::ExistingFile,
        [this, entry](const std::vector<Path>& paths) { session_.opener().relocate(entry, paths.front()); });
  };
  notices_->post({say("{} Its steps are kept.", sentence(reason.toStdString(), false)),
                  true,
                  {{"&Locate…", locate}, {"F&orget", [this, entry] { session_.opener().giveUp(entry); }}}});
}

void MainWindow::reportLackOfMemory() {
  const QString message = sentence(outOfMemoryText) + " The last action may not have been carried out.";
  // Posting it again would repaint the window, which may be what failed.
  if (!notices_->texts().contains(message)) session_.reportError(message);
}

const std::vector<Path>& MainWindow::recentFiles() {
  if (isPresent(settingsFile_))
    outcomeOf([&] { settings_.recentFiles = loadSettings(settingsFile_).recentFiles; });
  return settings_.recentFiles;
}

void MainWindow::storeSettings(const Path& opened) {
  recentFiles();
  if (!opened.empty()) settings_.addRecentFile(opened);
  if (settingsFile_.empty()) return;
  settings_.geometry = saveGeometry();
  panels_->store(settings_);
  settings_.arrangement = session_.arrangement();
  if (!session_.attempt([&] { saveSettings(settingsFile_, settings_); })) settingsFile_.clear();
}

bool MainWindow::settle(std::chrono::milliseconds limit) {
  const QDeadlineTimer deadline(limit);
  // Several rounds in a row, since a round of events may end in a layout that asks for other pictures.
  for (int calm = 0; calm < 3; calm = session_.isIdle() && grid_->isSettled() ? calm + 1 : 0) {
    if (deadline.hasExpired()) return false;
    if (!session_.isIdle() || (grid_->isUpToDate() && !grid_->isSettled())) QThread::usleep(200);
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
  return true;
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (session_.isExporting() && !mayDropExports_) {
    event->ignore();
    notices_->post({"An export is still being written.", false, {{"Cancel it and &quit", [this] {
                                                                    mayDropExports_ = true;
                                                                    close();
                                                                  }}}});
    return;
  }
  session_.cancel();
  storeSettings();
  if (recovery_) recovery_->finish();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (canTake(*event->mimeData())) event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  take(session_, *event->mimeData());
  // A file manager deletes what it was told has been moved.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

}  // namespace fscope::ui
