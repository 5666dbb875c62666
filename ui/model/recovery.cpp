#include "ui/model/recovery.h"

#include "ui/model/wording.h"

namespace fscope::ui {

Recovery::Recovery(Session& session, const QString& stateFolder)
    : session_(session),
      archive_(stateFolder),
      path_(archive_.newUnsavedPath()),
      lock_(Archive::lockOf(path_)) {
  lock_.tryLock();
  clock_.setSingleShot(true);
  clock_.setInterval(2000);
  connect(&clock_, &QTimer::timeout, this, [this] {
    if (session_.current() != nullptr && session_.current()->isPreviewing())
      clock_.start();
    else if (!finished_)
      save();
  });
  const auto saveSoon = [this] {
    if (!clock_.isActive()) clock_.start();
  };
  for (const auto change : {&Session::documentsChanged, &Session::recipeChanged, &Session::viewChanged})
    connect(&session, change, this, saveSoon);
  connect(&session.prober().logbook(), &Logbook::changed, this, saveSoon);
  connect(&session, &Session::closing, this, &Recovery::keepClosed);
}

void Recovery::offerOrphans() {
  for (const Archive::Record& orphan : archive_.keepOrphans()) {
    emit session_.noticed({say("FourierScope did not close properly on {}. Its files and steps are under "
                               "File → Earlier sessions.",
                               orphan.time.toString("yyyy-MM-dd 'at' HH:mm")),
                           false,
                           {{"&Restore", [this, orphan] { archive_.reopen(orphan, session_); }}}});
  }
}

void Recovery::save() {
  if (session_.documents().empty() && session_.unopened().empty() &&
      session_.prober().logbook().readings().empty())
    return removeWorkspace(path_);
  const Outcome outcome = outcomeOf([&] { saveWorkspace(path_, session_); });
  if (!outcome.error.empty() && !std::exchange(hasWarned_, true))
    emit session_.noticed({say("This session cannot be kept for later: {}", outcome.error)});
}

void Recovery::keepClosed(const Document& document) {
  const Outcome outcome = outcomeOf([&] { archive_.keepClosed(session_, document); });
  if (outcome.error.empty()) return;
  Entry entry = document.entry();
  entry.id = 0;
  Notice notice{say("The steps of {} could not be kept: {}", entry.origin.name, outcome.error), true};
  if (!entry.origin.path.empty() || !entry.origin.example.empty())
    notice.remedies.push_back({"&Reopen", [this, entry] { session_.opener().restore(entry); }});
  emit session_.noticed(notice);
}

void Recovery::finish() {
  if (std::exchange(finished_, true)) return;
  save();
  if (isPresent(path_)) session_.attempt([&] { archive_.keepSession(path_); });
}

}  // namespace fscope::ui
