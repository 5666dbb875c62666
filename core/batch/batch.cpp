#include "core/batch/batch.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <future>

#include "core/batch/input.h"
#include "core/batch/output.h"
#include "core/batch/output_names.h"
#include "core/pipeline/mask_table.h"

namespace fscope {
namespace {

using Status = BatchResult::Status;

/// Runs one part of a file's work. Returns why it failed, or nothing.
std::string attemptPart(BatchResult& result, const std::function<void()>& part) {
  try {
    part();
    return {};
  } catch (const Cancelled&) {
    throw;
  } catch (const DeviceLost&) {
    throw;
  } catch (const std::exception& error) {
    const std::string name = result.input.string() + ": ";
    std::string reason = messageOf(error);
    if (reason.starts_with(name)) reason.erase(0, name.size());
    result.status = Status::Failed;
    if (result.error.empty()) result.error = name + reason;
    return reason;
  }
}

class BatchRun {
 public:
  BatchRun(Engine& engine, const Batch& batch, const Progress& progress)
      : engine_(engine), batch_(batch), quiet_{progress.stop}, options_(batch.recipe.input, allPaths(batch)) {
    for (const Method& method : batch.recipe.methods)
      others_.push_back(openOthers(method, options_, notices_, progress));
  }

  bool isWanted(const std::filesystem::path& output) const {
    std::error_code ignored;
    return !output.empty() && !(batch_.skipsExisting && std::filesystem::exists(output, ignored));
  }

  bool hasWork(const BatchResult& result) const {
    const auto measures = [](const Method& method) { return method.info().measures; };
    return isWanted(result.output) || std::ranges::any_of(batch_.recipe.methods, measures) ||
           std::ranges::any_of(result.images, [this](const auto& image) { return isWanted(image); });
  }

  std::future<LoadedFile> startReading(const std::filesystem::path& input) const {
    return std::async([this, input] { return openInput(input, options_.forFile(input), quiet_); });
  }

  void process(std::future<LoadedFile> reading, BatchResult& result) {
    result.notices = std::exchange(notices_, {});
    const auto hear = [&](const std::vector<std::string>& notices) {
      for (const std::string& notice : notices) {
        if (std::ranges::count(result.notices, notice) == 0) result.notices.push_back(notice);
      }
    };
    LoadedFile file;
    std::optional<Job> job;
    attemptPart(result, [&] {
      file = reading.get();
      hear(file.notices);
      job.emplace(file.array, batch_.recipe);
    });
    if (!job) return;
    attemptPart(result, [&] {
      if (!isWanted(result.output)) return;
      hear(axisNotices(*job));
      hear(maskNotices(*job));
      hear(saveOutput(engine_, *job, result.output, file.pictureDepth, quiet_));
    });
    for (std::size_t index = 0; index < others_.size(); ++index) {
      const Method& method = batch_.recipe.methods[index];
      const bool wantsImage = isWanted(result.images[index]);
      if (!wantsImage && !method.info().measures) continue;
      result.measured[index].error = attemptPart(result, [&] {
        Report report = engine_.measure(method, {job, others_[index], wantsImage}, quiet_);
        hear(report.notices);
        if (wantsImage) hear(saveArray(std::exchange(report.image, {}), result.images[index], 0, quiet_));
        result.measured[index].report = std::move(report);
      });
    }
    hear(engine_.takeNotices());
  }

 private:
  static std::vector<std::filesystem::path> allPaths(const Batch& batch) {
    std::vector<std::filesystem::path> paths = batch.inputs;
    for (const Method& method : batch.recipe.methods)
      std::ranges::copy(otherPathsOf(method), std::back_inserter(paths));
    return paths;
  }

  Engine& engine_;
  const Batch& batch_;
  Progress quiet_;
  InputOptions options_;
  std::vector<std::string> notices_;  ///< Of the further inputs, to be told once.
  std::vector<std::vector<Array>> others_;
};

}  // namespace

bool Batch::writesOutput() const {
  return recipe.methods.empty() || recipe.hasMasks() || recipe.output.layer;
}

std::string Batch::labelOf(std::size_t method) const {
  const std::string name = recipe.methods[method].name();
  const auto earlier = std::ranges::count(std::span(recipe.methods).first(method), name, &Method::name);
  return earlier == 0 ? name : fmt::format("{}-{}", name, earlier + 1);
}

void BatchResult::addRowsTo(Table& table, std::size_t method) const {
  if (status == Status::Skipped) return;
  const auto& [report, ownError] = measured[method];
  Table rows = report ? report->flattened() : Table();
  const auto count = static_cast<std::size_t>(std::max<Index>(1, rows.rows()));
  const std::string reason =
      ownError.empty() ? error.substr(std::min(error.size(), input.string().size() + 2)) : ownError;
  rows.columns.insert(rows.columns.begin(), {"file", "file", "", std::vector(count, input.string())});
  // The notes stand in a file's first row only.
  rows.columns.push_back({"note", "note", "", std::vector{fmt::format("{}", fmt::join(notices, "; "))}});
  rows.columns.push_back({"error", "error", "", std::vector{report ? "" : reason}});
  table.append(rows);
  std::ranges::stable_partition(
      table.columns, [](const Column& column) { return column.key != "note" && column.key != "error"; });
}

void runBatch(Engine& engine, const Batch& batch, const std::function<void(const BatchResult&)>& report,
              const Progress& progress) {
  std::vector<BatchResult> results = nameOutputs(batch);
  BatchRun run(engine, batch, progress);
  std::error_code problem;
  if (!batch.folder.empty()) std::filesystem::create_directories(batch.folder, problem);
  if (!batch.folder.empty() && !std::filesystem::is_directory(batch.folder))
    fail("{}: the folder cannot be made: {}", batch.folder.string(), problem.message());
  for (BatchResult& result : results) {
    if (result.status == Status::Done && !run.hasWork(result)) result.status = Status::Skipped;
  }

  const auto readFirstFrom = [&](auto result) -> std::future<LoadedFile> {
    result = std::ranges::find(result, results.end(), Status::Done, &BatchResult::status);
    return result == results.end() ? std::future<LoadedFile>() : run.startReading(result->input);
  };
  std::future<LoadedFile> next = readFirstFrom(results.begin());
  for (auto result = results.begin(); result != results.end(); ++result) {
    progress.report("Files",
                    static_cast<double>(result - results.begin()) / static_cast<double>(results.size()));
    if (result->status == Status::Done) {
      next.wait();
      run.process(std::exchange(next, readFirstFrom(result + 1)), *result);
    }
    report(std::exchange(*result, {}));
  }
}

}  // namespace fscope
