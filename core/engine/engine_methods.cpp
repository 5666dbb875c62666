// The members of Engine that run methods.
#include <algorithm>
#include <cmath>

#include "core/data/orientation.h"
#include "core/engine/dispatcher.h"
#include "core/engine/engine.h"
#include "core/methods/base/lab.h"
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

 private:
  Dispatcher& dispatcher_;
  const Progress& progress_;
};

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

  DispatchingLab lab(*dispatcher_, progress);
  Report report = method.body().run(lab, inputs);
  if (isReordered)
    report.notices.emplace_back(
        "the second file's axes were brought into the order and directions of the first's");
  if (inputs.job) {
    const Precision precision = inputs.job->transform().precision;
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

Job Engine::withPeaksFound(const Job& job, const Progress& progress) {
  constexpr std::size_t mostSearches = 8;
  if (job.recipe().find<RemovePeaksStep>() == nullptr) return job;
  Recipe recipe = Recipe(job.recipe()).remove<RemovePeaksStep>();
  for (const Operation& mask : job.recipe().masks()) {
    const auto* step = std::get_if<RemovePeaksStep>(&mask);
    if (step == nullptr) continue;
    const Method peaks = methodNamed("peaks").with("count", std::to_string(step->count));
    const Identity identity = identityOf(peaks, {job});
    if (std::ranges::count(searches_, identity, &Search::identity) == 0) {
      if (searches_.size() == mostSearches) searches_.erase(searches_.begin());
      searches_.push_back({identity, peaksIn(measure(peaks, {job}, progress))});
      if (const auto found = std::ssize(searches_.back().peaks); found < step->count)
        dispatcher_->devices().addNotice(fmt::format("only {} peaks stand above the background", found));
      // Outside a window the search's spectrum is of no more use, and would add to the peak.
      if (!dispatcher_->devices().options().interactive) forget(job.data());
    }
    for (const Peak& peak : std::ranges::find(searches_, identity, &Search::identity)->peaks)
      recipe.add(spotAt(peak, job, step->soft));
  }
  return job.with(recipe);
}

}  // namespace fscope
