// The members of Engine that run methods.
#include <algorithm>
#include <cmath>

#include "core/data/orientation.h"
#include "core/engine/dispatcher.h"
#include "core/engine/engine.h"
#include "core/methods/base/lab.h"
#include "core/pipeline/frames.h"
#include "core/pipeline/overflow.h"

namespace fscope {
namespace {

class DispatchingLab final : public Lab {
 public:
  DispatchingLab(Dispatcher& dispatcher, const Progress& progress)
      : dispatcher_(dispatcher), progress_(progress) {}

  const Progress& progress() const override { return progress_; }

  Schedule predict(const Demand& demand, const RunPolicy& policy) override {
    return dispatcher_.predict(demand, policy);
  }

  Schedule run(const Demand& demand, const RunPolicy& policy,
               const std::function<void(Workbench&)>& work) override {
    return dispatcher_.run(demand, policy, progress_, work);
  }

  void tidy(Keeping keeping) override {
    if (!dispatcher_.devices().options().interactive)
      dispatcher_.retireAllBut(keeping == Keeping::Arrays ? Demand::sourceName : "");
  }

 private:
  Dispatcher& dispatcher_;
  const Progress& progress_;
};

bool readsInPieces(const Method& method, const Job& job) {
  using enum MethodInfo::Pieces;
  const MethodInfo::Pieces pieces = method.info().pieces;
  return isLongStack(job.data()) &&
         (pieces == Always ? job.data().rank() > 2 : pieces == OfFrames && !job.transform().transforms(0));
}

bool areFinite(const std::vector<double>* numbers) {
  return numbers == nullptr ||
         std::ranges::all_of(*numbers, [](double number) { return std::isfinite(number); });
}

bool isFinite(const Report& report) {
  for (const Report::Value& value : report.values) {
    const auto* number = std::get_if<double>(&value.data);
    if ((number != nullptr && !std::isfinite(*number)) ||
        !areFinite(std::get_if<std::vector<double>>(&value.data)))
      return false;
  }
  const auto isFiniteColumn = [](const Column& column) {
    return areFinite(std::get_if<std::vector<double>>(&column.cells));
  };
  return (!report.table || std::ranges::all_of(report.table->columns, isFiniteColumn)) &&
         (report.image.empty() || report.image.bounds().nonFinite == 0);
}

}  // namespace

Report Engine::measure(const Method& method, MethodInputs inputs, const Progress& progress) {
  method.body().check();
  Method named = method;
  const std::vector<Parameter> others = named.otherInputs();
  for (std::size_t index = 0; index < others.size(); ++index) {
    if (others[index].spec.isRequired && inputs.other(index) == nullptr)
      fail<UsageError>("{} needs a further file ({})", method.name(), others[index].flag());
  }
  if (inputs.job && inputs.job->transform().stored && method.info().takes == MethodInfo::Takes::Signal) {
    const Job stored = *inputs.job;
    Recipe inverse = stored.recipe();
    inverse.output = {.layer = Layer::Image};
    inputs.job.emplace(output(stored.with(inverse), progress),
                       Recipe().add(TransformStep{.axes = stored.transform().axes}));
  }
  bool isReordered = false;
  for (Array& other : inputs.others) {
    const ArrayToken given = other.token();
    if (!other.empty()) other = inAxisOrderOf(other, inputs.job->data(), progress);
    isReordered = isReordered || other.token() != given;
  }

  const bool streams = inputs.job && isLongStack(inputs.job->data()) && !inputs.job->transform().stored &&
                       !options().interactive && method.body().keepsFramesApart(inputs);
  Report report =
      streams ? measureByFrames(method, inputs, progress) : measureWhole(method, inputs, progress);
  if (isReordered)
    report.notices.emplace_back(
        "the second file's axes were brought into the order and directions of the first's");
  return report;
}

Report Engine::measureWhole(const Method& method, const MethodInputs& inputs, const Progress& progress) {
  if (inputs.job) makeReady(inputs.job->data(), readsInPieces(method, *inputs.job), progress);
  for (const Array& other : inputs.others) makeReady(other, false, progress);
  DispatchingLab lab(*dispatcher_, progress);
  Report report = method.body().run(lab, inputs);
  if (inputs.job) {
    const Precision precision = inputs.job->transform().precision;
    progress.report("Checking", 0);
    if (!isFinite(report)) refuseOverflow(inputs.job->data(), precision);
    if (report.find("precision") == nullptr)
      report.values.push_back({.key = "precision", .data = nameOf(precision)});
  }
  if (report.find("device") == nullptr) {
    report.values.push_back({.key = "device", .data = lastRun().device.id});
    report.values.push_back({.key = "device_name", .data = lastRun().device.name});
  }
  return report;
}

}  // namespace fscope
