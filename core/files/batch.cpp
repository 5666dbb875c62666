#include "core/files/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <map>

#include "core/data/text.h"

namespace fscope {
namespace {

using std::filesystem::path;
using Status = BatchOutcome::Status;

path outputPathOf(const Batch& batch, const path& input) {
  path file = std::filesystem::absolute(input).lexically_normal();
  if (!file.has_filename()) file = file.parent_path();
  const path stem = lowerCase(file.extension().string()) == ".gz" ? file.stem().stem() : file.stem();
  try {
    return batch.folder / (fmt::format(fmt::runtime(batch.pattern), fmt::arg("stem", stem.string()),
                                       fmt::arg("name", file.filename().string()),
                                       fmt::arg("folder", file.parent_path().filename().string())) +
                           batch.recipe.output.extension);
  } catch (const fmt::format_error&) {
    fail<UsageError>("the name '{}' may hold only {{stem}}, {{name}} and {{folder}} in braces",
                     batch.pattern);
  }
}

/// Settles which files need no work, or cannot be given any.
std::vector<BatchOutcome> triage(const Batch& batch) {
  std::error_code ignored;
  const auto identityOf = [&](const path& file) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file), ignored);
  };
  std::map<path, path> claims;
  for (const path& input : batch.inputs) claims[identityOf(input)] = path();
  std::vector<BatchOutcome> outcomes;
  for (const path& input : batch.inputs) {
    BatchOutcome& outcome = outcomes.emplace_back(BatchOutcome{input, outputPathOf(batch, input)});
    const auto [claim, isNew] = claims.emplace(identityOf(outcome.output), input);
    if (isNew || claim->second == input) {
      if (!isNew || (batch.skipsExisting && std::filesystem::exists(outcome.output, ignored)))
        outcome.status = Status::Skipped;
      continue;
    }
    outcome.status = Status::Failed;
    outcome.error = claim->second.empty()
                        ? fmt::format("{}: its output would replace the input {}; choose another folder",
                                      input.string(), outcome.output.string())
                        : fmt::format(
                              "{}: its output {} would replace that of {}; tell them apart with --name "
                              "'{{folder}}-{{name}}'",
                              input.string(), outcome.output.string(), claim->second.string());
  }
  return outcomes;
}

void process(Engine& engine, const Batch& batch, std::future<LoadedFile> reading, BatchOutcome& outcome,
             const Progress& progress) {
  try {
    const LoadedFile file = reading.get();
    const ForgetOnExit cleanUp(engine, file.array);
    outcome.notices = file.notices;
    std::ranges::move(
        saveOutput(engine, Job(file.array, batch.recipe), outcome.output, file.pictureDepth, progress),
        std::back_inserter(outcome.notices));
  } catch (const Cancelled&) {
    throw;
  } catch (const DeviceLost&) {
    throw;
  } catch (const std::exception& error) {
    const std::string name = outcome.input.string();
    outcome.status = Status::Failed;
    outcome.error =
        std::string_view(error.what()).starts_with(name) ? error.what() : name + ": " + error.what();
  }
}

}  // namespace

void runBatch(Engine& engine, const Batch& batch, const std::function<void(const BatchOutcome&)>& report,
              const Progress& progress) {
  std::vector<BatchOutcome> outcomes = triage(batch);
  std::error_code problem;
  std::filesystem::create_directories(batch.folder, problem);
  if (!std::filesystem::is_directory(batch.folder))
    fail("{}: the folder cannot be made: {}", batch.folder.string(), problem.message());

  const Progress quiet{progress.stop};
  const auto readFirstFrom = [&](auto outcome) -> std::future<LoadedFile> {
    outcome = std::ranges::find(outcome, outcomes.end(), Status::Done, &BatchOutcome::status);
    if (outcome == outcomes.end()) return {};
    return std::async(std::launch::async,
                      [&, input = outcome->input] { return openInput(input, batch.recipe.input, quiet); });
  };
  std::future<LoadedFile> next = readFirstFrom(outcomes.begin());
  for (auto outcome = outcomes.begin(); outcome != outcomes.end(); ++outcome) {
    progress.report("Files",
                    static_cast<double>(outcome - outcomes.begin()) / static_cast<double>(outcomes.size()));
    if (outcome->status == Status::Done) {
      next.wait();
      process(engine, batch, std::exchange(next, readFirstFrom(outcome + 1)), *outcome, quiet);
    }
    report(*outcome);
  }
}

}  // namespace fscope
