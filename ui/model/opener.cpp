#include "ui/model/opener.h"

#include <fmt/ranges.h>

#include <QPointer>

#include "core/batch/input.h"
#include "core/data/host_room.h"
#include "core/examples/examples.h"
#include "ui/model/session.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

/// Its transform would take minutes and fill a disk, which should not start unasked.
bool isTooLargeAVolume(const Job& job) {
  const Transform& transform = job.transform();
  const Index spectrumBytes =
      transform.transformSize() * sampleBytes(floatingType(transform.precision, !transform.real));
  return job.data().isSupplied() && !transform.stored && transform.axes.size() > 2 &&
         !belongsInMemory(job.data().bytes() + spectrumBytes);
}

}  // namespace

void Opener::open(const Origin& origin, const std::optional<Recipe>& recipe) {
  const std::optional<Recipe>& chosen = recipe ? recipe : standingRecipe_;
  read({.entry = {origin, chosen.value_or(Recipe{{{.columns = "auto"}}})}, .hasSteps = chosen.has_value()});
}

void Opener::openFile(const Path& path, const std::optional<Recipe>& recipe) { open(originAt(path), recipe); }

void Opener::openRaw(const Path& path, const ReadOptions& options) {
  read({.entry = {originAt(path), Recipe{{options}}}});
}

void Opener::openKSpace(const Origin& origin) {
  const Recipe recipe = Recipe().add(TransformStep{.axes = {-2, -1}}).add(InverseStep::centred());
  read({.entry = {origin, recipe}, .hasSteps = true, .followedBy = methodNamed("kspace")});
}

void Opener::openExample(std::string_view name) {
  if (loader().isIdle()) emit session_.movedOn();
  const Origin origin{.example = std::string(name), .name = text(findExample(name).title)};
  findExample(name).isKSpace ? openKSpace(origin) : open(origin);
}

void Opener::restore(const Entry& entry, bool makeCurrent) {
  Opening opening{.entry = entry, .hasSteps = true, .isRestored = true, .makeCurrent = makeCurrent};
  if (entry.id == 0) opening.entry.id = session_.newId();
  if (entry.origin.derivation) return session_.deriver().await(opening);
  unopened_.push_back(opening.entry);
  read(opening);
}

void Opener::relocate(const Entry& entry, const Path& path) {
  Entry moved = entry;
  moved.origin = originAt(path);
  dropUnopened(entry.id);
  restore(moved);
}

void Opener::giveUp(const Entry& entry) {
  dropUnopened(entry.id);
  session_.deriver().release(entry.id);
}

void Opener::dropUnopened(int id) {
  std::erase_if(unopened_, [id](const Entry& entry) { return entry.id == id; });
}

Document* Opener::adopt(Array data, const QString& name) {
  Document* added = nullptr;
  session_.attempt(
      [&] { added = &add({.entry = {.origin = {.name = name}}}, {std::move(data), "in memory"}); });
  return added;
}

void Opener::read(Opening opening) {
  opening.entry.recipe.input.nan = NanPolicy::Mean;
  loader_.read(opening.entry.origin, opening.entry.recipe.input,
               [this, opening](const FileLoader::Reading& reading) { receive(opening, reading); });
}

void Opener::receive(const Opening& opening, const FileLoader::Reading& reading) {
  const Entry& entry = opening.entry;
  if (reading.choice && !opening.isRestored) {
    const auto answer = [this, opening](const ReadOptions& chosen) {
      Opening again = opening;
      again.entry.recipe.input.read.dataset = chosen.dataset;
      again.entry.recipe.input.read.raw = chosen.raw;
      if (!chosen.dataset.empty()) again.entry.origin.name += say(": {}", chosen.dataset);
      read(again);
    };
    emit choiceNeeded(*reading.choice, answer, entry.origin);
    return;
  }
  Outcome outcome = reading.outcome;
  if (outcome.kind == Outcome::Kind::Done) outcome = outcomeOf([&] { add(opening, reading.file); });
  if (opening.isRestored && outcome.kind != Outcome::Kind::Done) {
    emit entryFailed(
        entry, outcome.error.empty() ? say("{} was not opened", entry.origin.name) : text(outcome.error));
  } else if (session_.check(outcome) && !entry.origin.path.empty()) {
    emit opened(entry.origin.path);
  }
}

Document& Opener::add(const Opening& opening, const LoadedFile& file) {
  const Entry& entry = opening.entry;
  Input input{entry.recipe.input.read, NanPolicy::Mean};
  input.read.spacing.clear();
  input.read.columns = file.columns;
  auto document =
      std::make_unique<Document>(entry.origin, file, input, entry.id != 0 ? entry.id : session_.newId());
  Document& added = *document;
  if (entry.view) added.setView(*entry.view);
  QString refusal;
  const auto listening = connect(&added, &Document::refused, [&](const QString& why) { refusal = why; });
  Recipe recipe = entry.recipe;
  for (Step& step : opening.isRestored ? std::span(recipe.steps) : std::span<Step>()) {
    const Outcome reading = outcomeOf([&] { readStepFile(step); });
    if (reading.kind == Outcome::Kind::Done) continue;
    step.enabled = false;
    session_.reportError(say("{}: {} Its step is switched off; type the file's new place there, and tick it.",
                             entry.origin.name, sentence(reading.error)));
  }
  const bool isRefused = opening.hasSteps && !added.adopt(recipe);
  disconnect(listening);
  if (isRefused && opening.isRestored) fail("{}: {}", entry.origin.name, refusal);
  if (isRefused) session_.reportError(say("{}: {}", entry.origin.name, refusal));
  const bool startsAsFrames = !opening.hasSteps && isTooLargeAVolume(added.job());
  if (startsAsFrames) {
    auto transform = added.recipe().findOr<TransformStep>();
    transform.axes = {-2, -1};
    added.addStep(transform);
  }
  if (opening.isRestored || startsAsFrames) added.forgetHistory();
  if (!opening.isRestored) mentionMethods(added.recipe());
  dropUnopened(added.id());
  session_.insert(std::move(document), opening.makeCurrent);
  if (startsAsFrames)
    emit session_.noticed({.text = say("{}: as a volume its spectrum would not fit in memory, so it is shown "
                                       "as frames. Treat as a volume goes through the scratch disk.",
                                       entry.origin.name),
                           .documentId = added.id()});
  if (Document* replaced = session_.find(opening.replacedId)) {
    session_.deriver().replaceParent(replaced->id(), added.id());
    emit session_.replaced(replaced->id(), added.id());
    session_.close(replaced);
  }
  if (opening.followedBy && !isRefused) session_.deriver().derive({*opening.followedBy, {added.id()}});
  return added;
}

void Opener::reload(const Document& document) {
  read({.entry = {document.origin(), document.exportRecipe(), document.view()},
        .hasSteps = true,
        .replacedId = document.id()});
}

void Opener::setFrames(Document& document, std::optional<int> frames) {
  Recipe recipe = document.exportRecipe();
  const std::optional<int> before = std::exchange(recipe.input.read.frames, frames);
  if (before == frames || document.origin().path.empty()) return;
  const int rank = document.job().data().rank();
  const auto isFirstAlready = [rank](std::optional<int> axis) { return axis.value_or(0) % rank == 0; };
  const bool keepsOrder = isFirstAlready(before) && isFirstAlready(frames);
  auto transform = recipe.findOr<TransformStep>();
  transform.axes.clear();
  recipe.add(transform);
  if (!keepsOrder) recipe.input.read.spacing.clear();
  read({.entry = {document.origin(), recipe}, .hasSteps = keepsOrder, .replacedId = document.id()});
}

void Opener::setChannel(Document& document, const std::string& channel) {
  Input input = document.recipe().input;
  if (input.read.channel == channel || document.origin().path.empty()) return;
  input.read.channel = channel;
  loader_.read(document.origin(), input,
               [this, channel, target = QPointer(&document)](const FileLoader::Reading& reading) {
                 if (target.isNull()) return;
                 const Array old = target->file().array;
                 if (session_.check(reading.outcome) &&
                     session_.attempt([&] { target->replaceData(reading.file, channel); }))
                   session_.forget(old);
                 emit session_.documentsChanged();
               });
}

void Opener::applyRecipe(Document& document, const Recipe& recipe) {
  const ReadOptions& current = document.recipe().input.read;
  if (recipe.input.read.frames && recipe.input.read.frames != current.frames) {
    if (document.origin().path.empty())
      return session_.reportError(
          say("{}: the recipe chooses an axis of frames, which needs a file.", document.origin().name));
    Recipe again = recipe;
    again.input.read.dataset = current.dataset;
    again.input.read.raw = current.raw;
    return read({.entry = {document.origin(), again}, .hasSteps = true, .replacedId = document.id()});
  }
  if (!document.adopt(recipe)) return;
  mentionMethods(recipe);
  if (!document.file().channels.empty()) setChannel(document, recipe.input.read.channel);
}

void Opener::mentionMethods(const Recipe& recipe) {
  std::vector<std::string> names(recipe.methods.size());
  std::ranges::transform(recipe.methods, names.begin(), &Method::name);
  if (names.empty()) return;
  emit session_.noticed(
      {say("The recipe's methods ({}) are kept with it, and run under File → Process many files. "
           "For this file they are in the Analyse menu.",
           fmt::join(names, ", "))});
}

}  // namespace fscope::ui
