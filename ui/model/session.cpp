#include "ui/model/session.h"

#include <QPointer>

#include "core/analysis/comparison.h"
#include "core/analysis/peaks.h"
#include "core/data/orientation.h"
#include "core/files/files.h"
#include "core/view/examples.h"
#include "ui/model/wording.h"

namespace fscope::ui {

Session::Session(const EngineOptions& options)
    : device_(options.device), memoryLimit_(options.memoryLimit), tasks_(options) {
  connect(&tasks_, &Tasks::gpuReady, this, &Session::refreshNeeded);
  connect(&memoryClock_, &QTimer::timeout, this, &Session::sampleMemory);
  memoryClock_.start(250);
}

void Session::setCurrent(Document* document) {
  if (document == current_) return;
  if (current_ != nullptr) {
    current_->abandon();
    current_->changeFindings([](Findings& findings) { findings = {.line = findings.line}; });
  }
  current_ = document;
  emit documentsChanged();
  emit recipeChanged();
  emit viewChanged();
}

bool Session::changeRecipe(const std::function<void(Recipe&)>& change, const QString& mergeKey) {
  if (current_ == nullptr) return false;
  Recipe recipe = current_->settledRecipe();
  return attempt([&] { change(recipe); }) && current_->edit(recipe, mergeKey);
}

Document* Session::find(int dataId) const {
  const auto found = std::ranges::find(documents_, dataId, &Document::dataId);
  return found == documents_.end() ? nullptr : found->get();
}

void Session::open(const Source& source, const std::optional<Recipe>& recipe) {
  const std::optional<Recipe>& chosen = recipe ? recipe : standingRecipe_;
  read({.entry = {source, chosen.value_or(Recipe{})}, .hasSteps = chosen.has_value()});
}

void Session::openFile(const Path& path, const std::optional<Recipe>& recipe) {
  open(sourceAt(path), recipe);
}

void Session::openRaw(const Path& path, const ReadOptions& options) {
  read({.entry = {sourceAt(path), Recipe{{options}}}});
}

void Session::openExample(std::string_view name) {
  open({.example = std::string(name), .name = text(findExample(name).title)});
}

void Session::restore(const Entry& entry, bool makeCurrent) {
  unopened_.push_back(entry);
  read({.entry = entry, .hasSteps = true, .isRestored = true, .makeCurrent = makeCurrent});
}

void Session::relocate(const Entry& entry, const Path& path) {
  Entry moved = entry;
  moved.source = sourceAt(path);
  dropUnopened(entry);
  restore(moved);
}

void Session::dropUnopened(const Entry& entry) {
  const auto found = std::ranges::find_if(unopened_, [&](const Entry& other) {
    return other.source.path == entry.source.path && other.recipe.steps == entry.recipe.steps;
  });
  if (found != unopened_.end()) unopened_.erase(found);
}

Document* Session::adopt(Array data, const QString& name) {
  return attempt([&] { add({.entry = {.source = {.name = name}}}, {std::move(data), "in memory"}); })
             ? current_
             : nullptr;
}

void Session::openCorrelation(const Document& first, const Document& second) {
  const QString name = &first == &second
                           ? say("Autocorrelation of {}", first.source().name)
                           : say("Correlation of {} and {}", first.source().name, second.source().name);
  const auto result = std::make_shared<Array>();
  tasks_.enqueue(
      "Correlating",
      [result, job = first.job(), other = second.job().data()](Engine& engine, const Progress& progress) {
        *result = correlation(engine, job, inAxisOrderOf(other, job.data(), progress), progress);
      },
      [this, result, name](const Outcome& outcome) {
        Document* document = check(outcome) ? adopt(*result, name) : nullptr;
        if (document != nullptr) document->changeView([](ViewState& view) { view.centredImage = true; });
      });
}

void Session::removePeaks(Document& document) {
  constexpr int mostPeaks = 200;
  const auto spots = std::make_shared<std::vector<SpotStep>>();
  tasks_.enqueue(
      "Finding peaks",
      [spots, job = document.job()](Engine& engine, const Progress& progress) {
        for (const Peak& peak : findPeaks(engine, job, mostPeaks, progress))
          spots->push_back(spotAt(peak, job));
      },
      [this, spots, id = document.dataId()](const Outcome& outcome) {
        Document* target = find(id);
        if (!check(outcome) || target == nullptr) return;
        if (spots->empty())
          emit noticed({say("{}: no peak stands out of the background.", target->source().name)});
        target->addSpots(*spots);
      });
}

void Session::read(Opening opening) {
  opening.entry.recipe.input.nan = NanPolicy::Mean;
  loader_.read(opening.entry.source, opening.entry.recipe.input,
               [this, opening](const FileLoader::Reading& reading) { receive(opening, reading); });
}

void Session::receive(const Opening& opening, const FileLoader::Reading& reading) {
  const Entry& entry = opening.entry;
  if (reading.choice && !opening.isRestored) {
    const auto answer = [this, opening](const ReadOptions& chosen) {
      Opening again = opening;
      again.entry.recipe.input.read.dataset = chosen.dataset;
      again.entry.recipe.input.read.raw = chosen.raw;
      if (!chosen.dataset.empty()) again.entry.source.name += say(": {}", chosen.dataset);
      read(again);
    };
    emit choiceNeeded(*reading.choice, answer, entry.source);
    return;
  }
  Outcome outcome = reading.outcome;
  if (outcome.kind == Outcome::Kind::Done) outcome = outcomeOf([&] { add(opening, reading.file); });
  if (opening.isRestored && outcome.kind != Outcome::Kind::Done) {
    emit entryFailed(
        entry, outcome.error.empty() ? say("{} was not opened", entry.source.name) : text(outcome.error));
  } else if (check(outcome) && !entry.source.path.empty()) {
    emit opened(entry.source.path);
  }
}

void Session::add(const Opening& opening, const LoadedFile& file) {
  const Entry& entry = opening.entry;
  Input input{entry.recipe.input.read, NanPolicy::Mean};
  input.read.spacing.clear();
  auto document = std::make_unique<Document>(entry.source, file, input, ++lastDataId_);
  Document* added = document.get();
  if (entry.view) added->setView(*entry.view);
  if (opening.isRestored) {
    // Steps that no longer suit the file are kept with its entry, where they can be given another file.
    QString reason;
    const auto listening = connect(added, &Document::refused, [&](const QString& why) { reason = why; });
    if (!added->adopt(entry.recipe)) fail("{}: {}", entry.source.name, reason);
    disconnect(listening);
    added->forgetHistory();
    dropUnopened(entry);
  }
  connect(added, &Document::refused, this,
          [this, added](const QString& why) { reportError(say("{}: {}", added->source().name, why)); });
  if (opening.hasSteps && !opening.isRestored) added->adopt(entry.recipe);
  connect(added, &Document::recipeChanged, this, &Session::recipeChanged);
  connect(added, &Document::viewChanged, this, &Session::viewChanged);
  documents_.push_back(std::move(document));
  for (const std::string& notice : file.notices) emit noticed({say("{}: {}", entry.source.name, notice)});
  watchForObliqueAxes(*added);
  if (opening.makeCurrent || current_ == nullptr)
    setCurrent(added);
  else
    emit documentsChanged();
  close(find(opening.replacedDataId));
}

void Session::watchForObliqueAxes(Document& document) {
  auto tell = [this, &document, told = std::optional<std::string>()]() mutable {
    const auto notice = obliqueCellNotice(document.job().data(), document.job().transform().axes);
    if (std::exchange(told, notice) != notice && notice)
      emit noticed({say("{}: {}", document.source().name, *notice)});
  };
  tell();
  connect(&document, &Document::recipeChanged, this, tell);
}

void Session::setFrames(Document& document, std::optional<int> frames) {
  Recipe recipe = document.exportRecipe();
  const std::optional<int> before = std::exchange(recipe.input.read.frames, frames);
  if (before == frames || document.source().path.empty()) return;
  const int rank = document.job().data().rank();
  const auto isFirstAlready = [rank](std::optional<int> axis) { return axis.value_or(0) % rank == 0; };
  const bool keepsOrder = isFirstAlready(before) && isFirstAlready(frames);
  auto transform = recipe.findOr<TransformStep>();
  transform.axes.clear();
  recipe.add(transform);
  if (!keepsOrder) recipe.input.read.spacing.clear();
  read({.entry = {document.source(), recipe}, .hasSteps = keepsOrder, .replacedDataId = document.dataId()});
}

void Session::setChannel(Document& document, const std::string& channel) {
  Input input = document.recipe().input;
  if (input.read.channel == channel || document.source().path.empty()) return;
  input.read.channel = channel;
  loader_.read(document.source(), input,
               [this, channel, target = QPointer(&document)](const FileLoader::Reading& reading) {
                 if (target.isNull()) return;
                 const Array old = target->file().array;
                 if (check(reading.outcome) &&
                     attempt([&] { target->replaceData(reading.file, channel, ++lastDataId_); }))
                   forget(old);
                 emit documentsChanged();
               });
}

void Session::applyRecipe(Document& document, const Recipe& recipe) {
  const ReadOptions& current = document.recipe().input.read;
  if (recipe.input.read.frames && recipe.input.read.frames != current.frames) {
    if (document.source().path.empty())
      return reportError(
          say("{}: the recipe chooses an axis of frames, which needs a file.", document.source().name));
    Recipe again = recipe;
    again.input.read.dataset = current.dataset;
    again.input.read.raw = current.raw;
    return read({.entry = {document.source(), again}, .hasSteps = true, .replacedDataId = document.dataId()});
  }
  if (document.adopt(recipe) && !document.file().channels.empty())
    setChannel(document, recipe.input.read.channel);
}

void Session::close(Document* document) {
  const auto place = std::ranges::find(documents_, document, &std::unique_ptr<Document>::get);
  if (place == documents_.end()) return;
  emit closing(*document);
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
    Recipe recipe = document.settledRecipe();
    recipe.output = output;
    const Job job = makeJob(document.file().array, recipe);
    document.chooseOutput(output);
    ++exports_;
    tasks_.enqueue(
        "Exporting",
        [this, job, path, depth = document.file().pictureDepth](Engine& engine, const Progress& progress) {
          tasks_.post([this, notices = saveOutput(engine, job, path, depth, progress)] {
            for (const std::string& notice : notices) emit noticed({text(notice)});
          });
        },
        [this, path](const Outcome& outcome) {
          --exports_;
          emit remarked(check(outcome) ? say("Exported {}", path.native())
                                       : say("{} was not written", path.native()));
        });
  });
}

void Session::verify(const Document& document) {
  tasks_.request(
      "Verifying",
      [this, job = document.job(), name = document.source().name.toStdString()](Engine& engine,
                                                                                const Progress& progress) {
        tasks_.post([this, name, precision = nameOf(job.transform().precision),
                     found = engine.verify(job, progress)] {
          emit noticed({say("{}: transformed there and back with a relative error of {}, which is {} the {} "
                            "allowed in {} precision.",
                            name, number(found.error, 2), found.passed() ? "within" : "beyond",
                            number(found.tolerance, 2), precision),
                        !found.passed()});
        });
      },
      [this](const Outcome& outcome) { check(outcome); });
}

bool Session::save(const Path& path, const std::function<void()>& write) {
  const bool isDone = attempt(write);
  if (isDone) emit remarked(say("Saved {}", path.native()));
  return isDone;
}

void Session::shutDown() {
  disconnect();
  loader_.cancel();
  tasks_.shutDown();
}

void Session::cancel() {
  loader_.cancel();
  tasks_.cancel();
  emit cancelled();
}

std::optional<Activity> Session::activity() const {
  const auto reading = loader_.activity();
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
  if (report.gpuLost && !std::exchange(gpuLost_, true)) {
    emit noticed(
        {"The GPU failed, and cannot be used until FourierScope is started again. Your files and steps are "
         "kept, and the work has moved to the CPU."});
    emit refreshNeeded();
  }
  emit memorySampled(report);
}

void Session::setTool(Tool tool) {
  tool_ = tool;
  emit toolChanged();
}

void Session::setToolKeeps(bool keeps) {
  keeps_[static_cast<int>(tool_)] = keeps;
  emit toolChanged();
}

bool Session::check(const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::Failed) reportError(text(outcome.error));
  return outcome.kind == Outcome::Kind::Done;
}

}  // namespace fscope::ui
