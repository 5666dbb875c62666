#include "ui/model/repetition.h"

#include <QStringList>

#include "core/batch/batch_tables.h"
#include "core/batch/input.h"
#include "ui/model/wording.h"

namespace fscope::ui {

namespace {

/// How a batch went.
struct Tally {
  Index done = 0, failed = 0;
  std::string firstError, firstNotice;
  QStringList tables;

  void count(const BatchResult& result) {
    ++(result.error.empty() ? done : failed);
    if (firstError.empty()) firstError = result.error;
    if (firstNotice.empty() && !result.notices.empty())
      firstNotice = fmt::format("{}: {}", result.input.filename().native(), result.notices.front());
  }

  QString told(const Path& folder) const {
    QString words = say("{} of {} files done, into {}", done, done + failed, folder.native());
    words += tables.empty() ? "." : say(", with {}.", tables.join(", "));
    if (failed > 0) return words + " The first that failed: " + sentence(firstError, false);
    return firstNotice.empty() ? words : words + " The first note: " + sentence(firstNotice, false);
  }
};

}  // namespace

Method withFiles(Session& session, Derivation work, const std::function<Path(const Document&)>& fileOf) {
  const Document& first = *session.find(work.parents.front());
  const ReadOptions& shared = first.recipe().input.read;
  const std::vector<Parameter> others = work.method.otherInputs();
  for (std::size_t at = 0; at < others.size(); ++at) {
    const Document* other = session.find(work.parents.at(at + 1));
    others[at].read(other != nullptr ? nameOfOther(fileOf(*other), other->recipe().input.read, shared) : "");
    if (other == nullptr) continue;
    const ReadOptions& own = other->recipe().input.read;
    if (own.spacing != shared.spacing || own.channel != shared.channel || own.frames != shared.frames)
      emit session.noticed(
          {say("{} will be read with the spacing, channel and frames of {}, which differ from its own here.",
               other->origin().name, first.origin().name)});
  }
  return work.method;
}

Recipe recipeToRepeat(Session& session, const Document& document, const std::optional<Derivation>& shown) {
  const auto& made = document.origin().derivation;
  const bool repeatsMaking = made && !shown && !document.recipe().hasMasks();
  const Document& source = repeatsMaking ? *session.find(made->parents.front()) : document;
  if (source.origin().derivation)
    emit session.noticed({say("The recipe does not make {}: it is for files that are such images already.",
                              source.origin().name)});
  Recipe recipe = source.exportRecipe();
  const std::optional<Derivation>& work = repeatsMaking ? made : shown;
  if (!work) return recipe;
  if (repeatsMaking) recipe.removeMasks();
  if (repeatsMaking || !(recipe.hasMasks() || source.hasChosenOutput()))
    recipe.output = {.extension = document.exportRecipe().output.extension};
  const Method method = withFiles(session, *work, [](const Document& other) {
    if (other.origin().path.empty()) fail("{} has no file; export it, and use that", other.origin().name);
    return other.origin().path;
  });
  std::erase_if(recipe.methods, [&](const Method& kept) { return kept.name() == method.name(); });
  recipe.methods.push_back(method);
  return recipe;
}

QString yieldOf(const Recipe& recipe) {
  QStringList parts;
  if (recipe.writesOutput())
    parts << say("the {}",
                 nameOf(recipe.output.layer.value_or(recipe.hasMasks() ? Layer::Result : Layer::Spectrum)));
  for (const Method& method : recipe.methods) {
    const MethodInfo& info = method.info();
    if (info.outputsImage()) parts << say("the {}", info.image);
    if (info.measures) parts << say("the numbers of {}", info.about.title);
  }
  return parts.join(" and ");
}

void processFiles(Session& session, const Batch& batch) {
  const auto tally = std::make_shared<Tally>();
  session.write(
      "Processing files",
      [batch, tally](Engine& engine, const Progress& progress) {
        BatchTables whole(batch, false), summaries(batch, true);
        bool hasCurves = false;
        const auto record = [&](const BatchResult& result) {
          tally->count(result);
          whole.add(result);
          summaries.add(result);
          for (const auto& [report, error] : result.measured)
            hasCurves = hasCurves || (report && report->curve);
        };
        runBatch(engine, batch, record, progress);
        for (const Path& path : hasCurves ? summaries.save(progress) : std::vector<Path>())
          tally->tables << text(path.filename().native());
        for (const Path& path : whole.save(progress)) tally->tables << text(path.filename().native());
      },
      [&session, tally, folder = batch.folder](const Outcome& outcome) {
        if (session.check(outcome))
          emit session.noticed({tally->told(folder), tally->failed > 0});
        else if (outcome.kind == Outcome::Kind::Stopped)
          emit session.noticed({say("Stopped after {} files, with no tables.", tally->done + tally->failed)});
      });
}

}  // namespace fscope::ui
