#include "core/batch/file_work.h"

#include <algorithm>

#include "core/pipeline/mask_table.h"

namespace fscope {
namespace {

/// Runs one part of a file's work. Returns why it failed, or nothing. What a helping GPU cannot do is no
/// fault of the file, and comes out as a GpuFailure.
std::string attemptPart(BatchResult& result, bool isOnHelper, const std::function<void()>& part) {
  try {
    part();
    return {};
  } catch (const Cancelled&) {
    throw;
  } catch (const DeviceLost&) {
    throw;
  } catch (const std::exception& error) {
    if (isOnHelper && (dynamic_cast<const GpuFailure*>(&error) != nullptr ||
                       dynamic_cast<const OutOfMemory*>(&error) != nullptr))
      throw GpuFailure(error.what());
    const std::string name = result.input.string() + ": ";
    std::string reason = messageOf(error);
    if (reason.starts_with(name)) reason.erase(0, name.size());
    result.status = BatchResult::Status::Failed;
    if (result.error.empty()) result.error = name + reason;
    return reason;
  }
}

void hear(BatchResult& result, const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) {
    if (std::ranges::count(result.notices, notice) == 0) result.notices.push_back(notice);
  }
}

}  // namespace

FileWork::FileWork(const Batch& batch, EnginePool& engines, const Progress& progress)
    : batch_(batch),
      engines_(engines),
      quiet_{progress.stop},
      options_(batch.recipe.input, batch.allInputs()) {
  for (const Method& method : batch.recipe.methods)
    others_.push_back(openOthers(method, options_, notices_, progress));
}

bool FileWork::isWanted(const std::filesystem::path& output) const {
  std::error_code ignored;
  return !output.empty() && !(batch_.skipsExisting && std::filesystem::exists(output, ignored));
}

bool FileWork::hasWork(const BatchResult& result) const {
  const auto measures = [](const Method& method) { return method.info().measures; };
  return isWanted(result.output) || std::ranges::any_of(batch_.recipe.methods, measures) ||
         std::ranges::any_of(result.images, [this](const auto& image) { return isWanted(image); });
}

/// Starting one takes about a second, so `auto` waits until the first has worked that long.
bool FileWork::isWorthMoreGpus(const Engine& engine) {
  return engine.options().device != "auto" || engine.allRuns().seconds > 1;
}

FileWork::Unsaved FileWork::compute(const EnginePool::Loan& engine, const Job& job, int pictureDepth,
                                    bool defers, BatchResult& result) const {
  Unsaved unsaved;
  const auto put = [&](const PendingFile& file, std::optional<std::size_t> method) {
    if (defers && !file.array.isSupplied())
      unsaved.emplace_back(file, method);
    else
      hear(result, file.save(quiet_));
  };
  attemptPart(result, engines_.isHelper(engine), [&] {
    if (!isWanted(result.output)) return;
    hear(result, axisNotices(job));
    hear(result, maskNotices(job));
    put(computeOutput(*engine, job, result.output, pictureDepth, quiet_), std::nullopt);
  });
  for (std::size_t index = 0; index < others_.size(); ++index) {
    const Method& method = batch_.recipe.methods[index];
    const bool wantsImage = isWanted(result.images[index]);
    if (!wantsImage && !method.info().measures) continue;
    result.measured[index].error = attemptPart(result, engines_.isHelper(engine), [&] {
      Report report = engine->measure(method, {job, others_[index], wantsImage}, quiet_);
      hear(result, report.notices);
      if (wantsImage) put({std::exchange(report.image, {}), result.images[index]}, index);
      result.measured[index].report = std::move(report);
    });
  }
  hear(result, engine->takeNotices());
  result.device = engine->lastRun().device.id;
  return unsaved;
}

void FileWork::process(BatchResult& result, const Weigher& weigh) const {
  std::optional<Job> job;
  int pictureDepth = 0;
  attemptPart(result, false, [&] {
    const LoadedFile file = openInput(result.input, options_.forFile(result.input), quiet_);
    hear(result, file.notices);
    if (!file.replacedCalibration.empty())
      hear(result,
           {fmt::format("its own spacing, {}, was replaced by {}", formatSpacing(file.replacedCalibration),
                        formatSpacing(file.array.calibration))});
    pictureDepth = file.pictureDepth;
    job.emplace(file.array, batch_.recipe);
  });
  if (!job) return;
  const Index outputs = 1 + std::ssize(others_),
              samples = elementCount(job->transform().forFiltering().paddedShape);
  const bool defers = weigh(job->data().bytes() +
                            outputs * samples * sampleBytes(floatingType(job->transform().precision, true)));

  Unsaved unsaved;
  while (job) {
    EnginePool::Loan engine = engines_.borrow();
    const BatchResult before = result;
    try {
      unsaved = compute(engine, *job, pictureDepth, defers, result);
      // Before the engine returns, so that the next file moves into this one's buffers.
      job.reset();
      if (result.device != "cpu" && isWorthMoreGpus(*engine)) hear(result, engines_.addHelpers());
    } catch (const GpuFailure& error) {
      if (!engines_.isHelper(engine)) throw;
      result = before;
      hear(result, {fmt::format("{} takes no more files, since {}", engine.release()->options().device,
                                error.what())});
    }
  }
  for (const auto& each : unsaved) {
    const std::string error = attemptPart(result, false, [&] { hear(result, each.first.save(quiet_)); });
    if (!error.empty() && each.second) result.measured[*each.second] = {std::nullopt, error};
  }
}

}  // namespace fscope
