#include "ui/model/session.h"

#include "core/batch/output.h"
#include "core/data/orientation.h"
#include "core/pipeline/mask_table.h"
#include "ui/model/view_place.h"
#include "ui/model/wording.h"

namespace fscope::ui {

Session::Session(const EngineOptions& options)
    : device_(options.device),
      memoryLimit_(options.memoryLimit),
      tasks_(options),
      opener_(*this),
      deriver_(*this),
      prober_(*this) {
  connect(this, &Session::viewChanged, this, [this] {
    if (isSideBySide()) linkPartner();
  });
  connect(&tasks_, &Tasks::noticed, this, [this](const QString& notice) { emit noticed({notice}); });
  connect(&tasks_, &Tasks::gpuReady, this, &Session::refreshNeeded);
  connect(&memoryClock_, &QTimer::timeout, this, &Session::sampleMemory);
  memoryClock_.start(250);
}

void Session::setCurrent(Document* document) {
  if (document == current_) return;
  if (current_ != nullptr) {
    if (find(current_->id()) != nullptr) partnerId_ = current_->id();
    current_->abandon();
    current_->changeFindings(
        [](Findings& findings) { findings = {.line = findings.line, .boxValues = findings.boxValues}; });
  }
  current_ = document;
  // A file that joins the pair takes the view of the one that stays.
  if (isSideBySide())
    document->changeView([&](ViewState& view) {
      link(view, document->job().data().rank(), partner()->view(), partner()->job().data().rank());
    });
  emit documentsChanged();
  emit recipeChanged();
  emit viewChanged();
}

Document* Session::partner() const {
  if (Document* last = find(partnerId_); last != nullptr && last != current_) return last;
  const auto other =
      std::ranges::find_if(documents_, [this](const auto& each) { return each.get() != current_; });
  return other != documents_.end() && current_ != nullptr ? other->get() : nullptr;
}

void Session::showBeside(int id) {
  (opener_.loader().isIdle() ? partnerId_ : awaitedPartnerId_) = id;
  setSideBySide(true);
}

void Session::linkPartner() {
  Document& other = *partner();
  other.changeView([&](ViewState& view) {
    link(view, other.job().data().rank(), current_->view(), current_->job().data().rank());
  });
}

void Session::flip() {
  if (partner() == nullptr) return;
  linkPartner();
  setCurrent(partner());
}

void Session::setSideBySide(bool on) {
  sideBySide_ = on;
  emit viewChanged();
}

void Session::setArrangement(const Arrangement& arrangement) {
  if (std::exchange(arrangement_, arrangement) != arrangement) emit viewChanged();
}

bool Session::changeRecipe(const std::function<void(Recipe&)>& change, const QString& mergeKey) {
  if (current_ == nullptr) return false;
  Recipe recipe = current_->settledRecipe();
  return attemptHere([&] { change(recipe); }) && current_->edit(recipe, mergeKey);
}

Document* Session::find(int id) const {
  const auto found = std::ranges::find(documents_, id, &Document::id);
  return found == documents_.end() ? nullptr : found->get();
}

void Session::insert(std::unique_ptr<Document> document, bool makeCurrent) {
  Document* added = documents_.emplace_back(std::move(document)).get();
  connect(added, &Document::refused, this, [this, added](const QString& why) {
    reportError(say("{}: {}", added->origin().name, why), added->id());
  });
  connect(added, &Document::remarked, this, &Session::remarked);
  connect(added, &Document::recipeChanged, this, &Session::recipeChanged);
  connect(added, &Document::viewChanged, this, &Session::viewChanged);
  for (const std::string& notice : added->file().notices)
    emit noticed({.text = say("{}: {}", added->origin().name, notice), .documentId = added->id()});
  watch(*added, [](const Job& job) { return obliqueCellNotice(job.data(), job.transform().axes); });
  watch(*added, precisionNotice);
  watch(*added, [](const Job& job) {
    const std::vector<std::string> notices = maskNotices(job);
    return notices.empty() ? std::nullopt : std::optional(notices.front());
  });
  if (makeCurrent || current_ == nullptr)
    setCurrent(added);
  else
    emit documentsChanged();
  if (find(awaitedPartnerId_) == nullptr || current_->id() == awaitedPartnerId_) return;
  partnerId_ = awaitedPartnerId_;
  if (unopened().empty()) awaitedPartnerId_ = 0;
  emit viewChanged();
}

void Session::watch(Document& document, std::optional<std::string> (*noticeOf)(const Job&)) {
  auto tell = [this, &document, noticeOf, told = std::optional<std::string>()]() mutable {
    const auto notice = noticeOf(document.job());
    if (std::exchange(told, notice) != notice && notice)
      emit noticed({.text = say("{}: {}", document.origin().name, *notice), .documentId = document.id()});
  };
  tell();
  connect(&document, &Document::recipeChanged, this, tell);
}

std::vector<Entry> Session::unopened() const {
  std::vector<Entry> entries = opener_.unopened();
  std::ranges::copy(deriver_.unmade(), std::back_inserter(entries));
  return entries;
}

void Session::close(Document* document) {
  const auto place = std::ranges::find(documents_, document, &std::unique_ptr<Document>::get);
  if (place == documents_.end()) return;
  emit closing(*document);
  deriver_.release(document->id());
  const std::unique_ptr<Document> closed = std::move(*place);
  closed->disconnect(this);
  const auto next = documents_.erase(place);
  if (current_ == document) {
    setCurrent(documents_.empty()         ? nullptr
               : next == documents_.end() ? documents_.back().get()
                                          : next->get());
  } else {
    emit documentsChanged();
  }
  forget(closed->file().array);
}

void Session::forget(const Array& data) {
  tasks_.insist([data, isLast = documents_.empty()](Engine& engine, const Progress&) {
    if (isLast)
      engine.forgetAll();
    else
      engine.forget(data);
  });
}

void Session::exportTo(Document& document, const Output& output, const Path& path) {
  attempt([&] {
    if (!deriver_.isUpToDate(document))
      fail("{} was not written: {} has not yet followed its last change.", path.native(),
           document.origin().name);
    Recipe recipe = document.settledRecipe();
    recipe.output = output;
    const Job job = makeJob(document.file().array, recipe);
    document.chooseOutput(output);
    write(
        "Exporting",
        [this, job, path, depth = document.file().pictureDepth](Engine& engine, const Progress& progress) {
          tasks_.post([this, notices = saveOutput(engine, job, path, depth, progress)] {
            for (const std::string& notice : notices) emit noticed({text(notice)});
          });
        },
        [this, path](const Outcome& outcome) {
          emit remarked(check(outcome) ? say("Exported {}", path.native())
                                       : say("{} was not written", path.native()));
        });
  });
}

void Session::write(const std::string& purpose, Worker::Task work, const Tasks::Settled& settled) {
  ++exports_;
  tasks_.enqueue(purpose, std::move(work), [this, settled](const Outcome& outcome) {
    --exports_;
    settled(outcome);
  });
}

bool Session::save(const Path& path, const std::function<void()>& work) {
  const bool isDone = attempt(work);
  if (isDone) emit remarked(say("Saved {}", path.native()));
  return isDone;
}

void Session::shutDown() {
  disconnect();
  opener_.loader().cancel();
  tasks_.shutDown();
}

void Session::cancel() {
  opener_.loader().cancel();
  tasks_.cancel();
  emit cancelled();
}

std::optional<Activity> Session::activity() const {
  const auto reading = opener_.loader().activity();
  return reading ? reading : tasks_.activity();
}

void Session::setDevice(const std::string& device, Index memoryLimit) {
  tasks_.insist([=](Engine& engine, const Progress&) { engine.setDevice(device, memoryLimit); },
                [this, device, memoryLimit](const Outcome& outcome) {
                  if (check(outcome)) {
                    device_ = device;
                    memoryLimit_ = memoryLimit;
                  }
                  emit refreshNeeded();
                  sampleMemory();
                });
}

void Session::sampleMemory() {
  const MemoryReport report = tasks_.memory();
  if (!std::exchange(gpuLost_, report.gpuLost) && report.gpuLost) emit refreshNeeded();
  emit memorySampled(report);
}

bool Session::toolKeeps() const { return keeps_.contains(tool_) ? keeps_.at(tool_) : tool_->keepsAtFirst; }

void Session::setTool(const Tool& tool) {
  tool_ = &tool;
  emit toolChanged();
}

void Session::setToolKeeps(bool keeps) {
  keeps_[tool_] = keeps;
  emit toolChanged();
}

bool Session::check(const Outcome& outcome, int documentId) {
  if (outcome.kind == Outcome::Kind::Failed) reportError(text(outcome.error), documentId);
  return outcome.kind == Outcome::Kind::Done;
}

}  // namespace fscope::ui
