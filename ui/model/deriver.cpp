#include "ui/model/deriver.h"

#include <QStringList>

#include "ui/model/session.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

bool lists(const std::map<int, Identity>& identities, int id, const Identity& identity) {
  return identities.contains(id) && identities.at(id) == identity;
}

bool isChildOf(const Origin& origin, int id) { return std::ranges::count(origin.parents(), id) > 0; }

}  // namespace

Deriver::Deriver(Session& session) : session_(session), tracker_(session.tasks(), "Making an image") {
  for (const auto change : {&Session::documentsChanged, &Session::recipeChanged})
    connect(&session, change, this, &Deriver::follow);
  resumeClock_.setSingleShot(true);
  connect(&resumeClock_, &QTimer::timeout, this, [this] {
    if (!tracker_.isBusy()) tracker_.want({});
    follow();
  });
  connect(&session, &Session::refreshNeeded, this, [this] {
    failed_.clear();
    follow();
  });
  connect(&session, &Session::cancelled, this, [this] {
    tracker_.want({});
    for (const Due& work : due()) giveUp(work, {});
    emit followed();
  });
}

QString Deriver::nameOf(const Derivation& derivation) const {
  QStringList parents;
  for (const int id : derivation.parents) {
    if (const Document* parent = session_.find(id)) parents << parent->origin().name;
  }
  return say("{} of {}", capitalised(derivation.method.info().image), parents.join(" and "));
}

void Deriver::derive(const Derivation& derivation, const QString& name) {
  const Origin origin{.name = name.isEmpty() ? nameOf(derivation) : name, .derivation = derivation};
  if (!inputsOf(derivation)) return session_.reportError(say("{}: its parent is out of date.", origin.name));
  await({.entry = {.origin = origin, .id = session_.newId()}});
}

void Deriver::await(const Opener::Opening& opening) {
  waiting_.push_back(opening);
  follow();
}

std::vector<Entry> Deriver::unmade() const {
  std::vector<Entry> entries;
  for (const Opener::Opening& opening : waiting_) {
    if (opening.isRestored) entries.push_back(opening.entry);
  }
  return entries;
}

void Deriver::change(const Document& document, const Derivation& derivation) {
  changes_.insert_or_assign(document.id(), derivation);
  if (derivation == document.origin().derivation) changes_.erase(document.id());
  failed_.erase(document.id());
  follow();
}

const Derivation& Deriver::derivationOf(const Document& document) const {
  return changes_.contains(document.id()) ? changes_.at(document.id()) : document.origin().derivation.value();
}

bool Deriver::isUpToDate(const Document& document) const {
  if (!document.origin().derivation) return true;
  const Derivation& derivation = derivationOf(document);
  const auto inputs = inputsOf(derivation);
  return inputs && lists(made_, document.id(), identityOf(derivation.method, *inputs));
}

bool Deriver::descendsFrom(const Document& document, int id) const {
  std::vector<int> parents = document.origin().parents();
  if (changes_.contains(document.id()))
    std::ranges::copy(changes_.at(document.id()).parents, std::back_inserter(parents));
  return document.id() == id || std::ranges::any_of(parents, [&](int parent) {
           return session_.find(parent) != nullptr && descendsFrom(*session_.find(parent), id);
         });
}

std::optional<MethodInputs> Deriver::inputsOf(const Derivation& derivation) const {
  MethodInputs inputs;
  for (const int id : derivation.parents) {
    const Document* parent = session_.find(id);
    if (id != 0 && (parent == nullptr || !isUpToDate(*parent))) return std::nullopt;
    if (inputs.job)
      inputs.others.push_back(parent != nullptr ? parent->job().data() : Array());
    else if (parent != nullptr)
      inputs.job = makeJob(parent->file().array, parent->settledRecipe());
  }
  return inputs;
}

void Deriver::replaceParent(int id, int successor) {
  for (const auto& document : session_.documents()) {
    auto derivation = document->origin().derivation;
    if (derivation) std::ranges::replace(derivation->parents, id, successor);
    document->setDerivation(derivation);
  }
  for (auto& [child, derivation] : changes_) std::ranges::replace(derivation.parents, id, successor);
  for (Opener::Opening& opening : waiting_)
    std::ranges::replace(opening.entry.origin.derivation.value().parents, id, successor);
}

void Deriver::release(int id) {
  std::erase_if(changes_, [id](const auto& change) {
    return change.first == id || std::ranges::count(change.second.parents, id) > 0;
  });
  for (const auto& document : session_.documents()) {
    if (!isChildOf(document->origin(), id)) continue;
    if (!isUpToDate(*document))
      emit session_.noticed(
          {say("{} keeps the values that it had before its parent's last change.", document->origin().name)});
    changes_.erase(document->id());
    document->setDerivation({});
  }
  for (const Opener::Opening& opening : std::vector(waiting_)) {
    if (isChildOf(opening.entry.origin, id)) release(opening.entry.id);
  }
  std::erase_if(waiting_, [id](const Opener::Opening& opening) { return opening.entry.id == id; });
  made_.erase(id);
  failed_.erase(id);
}

std::vector<Deriver::Due> Deriver::due() const {
  std::vector<Due> all;
  const auto consider = [&](int id, const QString& name, const Derivation& derivation) {
    const auto inputs = inputsOf(derivation);
    if (!inputs) return;
    const Identity identity = identityOf(derivation.method, *inputs);
    const bool isMade = lists(made_, id, identity) && !changes_.contains(id);
    if (!isMade && !lists(failed_, id, identity)) all.push_back({id, name, derivation, *inputs, identity});
  };
  for (const Opener::Opening& opening : waiting_)
    consider(opening.entry.id, opening.entry.origin.name, opening.entry.origin.derivation.value());
  for (const auto& document : session_.documents()) {
    if (document->origin().derivation)
      consider(document->id(), document->origin().name, derivationOf(*document));
  }
  return all;
}

void Deriver::follow() {
  // A drag has the worker to itself.
  const bool isDragging = session_.current() != nullptr && session_.current()->isPreviewing();
  const std::vector<Due> all = isDragging ? std::vector<Due>() : due();
  if (all.empty()) {
    tracker_.want({});
    return;
  }
  const Due& work = all.front();
  if (!tracker_.want(Identity::of(work.id, work.identity))) return;
  const auto report = std::make_shared<Report>();
  MethodInputs given = work.inputs;
  // A change of device sets it back once. Where memory is short, drawing the pictures would do so every time.
  given.mayPause = paused_.identity != work.identity || paused_.setbacks < 3;
  tracker_.start(
      [report, method = work.derivation.method, inputs = given](Engine& engine, const Progress& progress) {
        *report = engine.measure(method, inputs, progress);
        dropAxisNotices(*report, inputs);
      },
      [this, work, report](Outcome outcome, bool isLatest) {
        if (!isLatest) return;
        if (outcome.kind == Outcome::Kind::Done)
          outcome = outcomeOf([&] { report->rounds ? receivePause(work, *report) : receive(work, *report); });
        if (outcome.kind != Outcome::Kind::Done) giveUp(work, text(outcome.error));
        emit followed();
        follow();
      });
  emit followed();
}

void Deriver::receivePause(const Due& work, const Report& report) {
  const auto& [key, done] = report.rounds.value();
  if (paused_.identity != work.identity) paused_ = {work.identity};
  if (std::exchange(paused_.done, done) >= done) ++paused_.setbacks;
  Due soFar = work;
  soFar.derivation.method = work.derivation.method.with(key, std::to_string(done));
  soFar.identity = identityOf(soFar.derivation.method, work.inputs);
  receive(soFar, report, work.derivation);
  // Later, so that the pictures get their turn first.
  resumeClock_.start(1);
}

void Deriver::receive(const Due& work, const Report& report, const std::optional<Derivation>& goal) {
  LoadedFile file{report.image, work.derivation.method.name()};
  file.notices = report.notices;
  // First, since each change of a document calls follow().
  made_[work.id] = work.identity;
  changes_.erase(work.id);
  if (goal) changes_.emplace(work.id, *goal);
  if (Document* document = session_.find(work.id)) {
    const LoadedFile old = document->file();
    const bool hasNewParents = document->origin().parents() != work.derivation.parents;
    document->setDerivation(work.derivation);
    if (hasNewParents) {
      document->rename(nameOf(work.derivation));
      emit session_.documentsChanged();
    }
    if (!document->remake(file))
      emit session_.noticed(
          {say("{} has changed its shape, so steps that no longer suit it are switched off.", work.name)});
    for (const std::string& notice : old.notices) {
      if (std::ranges::count(file.notices, notice) == 0)
        emit session_.retracted(say("{}: {}", work.name, notice));
    }
    for (const std::string& notice : file.notices) {
      if (std::ranges::count(old.notices, notice) == 0)
        emit session_.noticed({say("{}: {}", work.name, notice)});
    }
    return;
  }
  const auto isIt = [&](const Opener::Opening& opening) { return opening.entry.id == work.id; };
  Opener::Opening opening = *std::ranges::find_if(waiting_, isIt);
  opening.entry.origin.derivation = work.derivation;
  opening.entry.origin.home =
      pathBeside(session_.find(work.derivation.parents.front())->origin(), ".tif").parent_path();
  Document& added = session_.opener().add(opening, file);
  std::erase_if(waiting_, isIt);
  if (opening.entry.view) return;
  added.changeView([&](ViewState& view) {
    view.centredImage = report.isImageCentred;
    if (report.isImageDensity) view.look(Role::Image) = view.look(Role::Spectrum);
  });
  if (!report.isImageDensity) return;
  Arrangement arrangement = session_.arrangement();
  arrangement.wants(Role::Image) = true;
  arrangement.large = Role::Image;
  session_.setArrangement(arrangement);
}

void Deriver::giveUp(const Due& work, const QString& reason) {
  const auto isNewImage = [&](const Opener::Opening& opening) {
    return opening.entry.id == work.id && !opening.isRestored;
  };
  const bool wasAskedFor = changes_.erase(work.id) + std::erase_if(waiting_, isNewImage) > 0;
  const bool isOpen = session_.find(work.id) != nullptr;
  if (!isOpen) made_.erase(work.id);
  if (wasAskedFor) {
    if (!reason.isEmpty()) session_.reportError(say("{}: {}", work.name, reason));
    return;
  }
  failed_[work.id] = work.identity;
  emit session_.noticed(
      {say("{} {}. {}", work.name, isOpen ? "is out of date" : "was not made, but its steps are kept",
           reason.isEmpty() ? cancelledText : sentence(reason.toStdString())),
       !reason.isEmpty()});
}

}  // namespace fscope::ui
