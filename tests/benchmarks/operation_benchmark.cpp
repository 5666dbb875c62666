// The engine's side of the rows in rows.py. `operation_benchmark DEVICE` first prints the names of all steps
// and methods. Then it reads one request a line, and answers each with one line of JSON:
//
//   {"recipe": FILE, "input": FILE, "result": FILE, "stride": N, "is_timed": true}
//
// With a result, an image is made, and every Nth of its values is saved. Every run is as for the next file of
// a batch: nothing is known of the array, and plans and buffers are there.
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/batch/input.h"
#include "core/engine/engine.h"
#include "core/recipe/recipe_json.h"
#include "core/report/report_json.h"
#include "tests/benchmarks/watched_gpu.h"

namespace fscope::benchmarks {
namespace {

using Clock = std::chrono::steady_clock;

Json namesOfOperations() {
  Json names = Json::array();
  for (const Operation& step : allSteps()) names.push_back(aboutOf(step).name);
  for (const Method& method : allMethods()) {
    if (method.info().takes != MethodInfo::Takes::Nothing) names.push_back(method.name());
  }
  return names;
}

Array everyNth(const Array& array, Index stride) {
  Array some({ceilDiv(array.size(), stride)}, array.type());
  const Index bytes = sampleBytes(array.type());
  for (Index index = 0; index < some.size(); ++index)
    std::copy_n(array.data() + index * stride * bytes, bytes, some.data() + index * bytes);
  return some;
}

/// A recipe's method, or else its output.
class TimedOperation {
 public:
  TimedOperation(Engine& engine, GpuLog& log, const Json& request)
      : engine_(engine),
        log_(log),
        recipe_(loadRecipe(request.at("recipe").get<std::string>(), allMethods())),
        inputs_{openInput(request.at("input").get<std::string>(), recipe_.input).array},
        wantsImage_(request.contains("result")) {
    readStepFiles(recipe_);
    std::vector<std::string> notices;
    for (const Method& method : recipe_.methods)
      std::ranges::copy(openOthers(method, {recipe_.input, {}}, notices), std::back_inserter(inputs_));
  }

  const Report& report() const { return report_; }

  /// From the host's memory to the host's memory.
  double whole() {
    renew();
    return secondsOf([&] { run({}, false); });
  }

  /// As a peer's, this run follows another at once, so that the card is awake and the host's caches are warm.
  double onTheCard() {
    renew();
    std::vector<Array> next = inputs_;
    renew();
    withoutCopies();
    inputs_ = std::move(next);
    log_.profile.clear();
    return withoutCopies();
  }

 private:
  /// Without the copies of the inputs and of the image that comes out, and without the check of that copy. A
  /// step's output stays where it was made, as a peer's does.
  double withoutCopies() {
    report_ = {};
    log_.copies.clear();
    std::optional<Clock::time_point> end;
    const auto listener = [&](std::string_view stage, double) {
      if (end || stage != (recipe_.methods.empty() ? "Collecting" : "Checking")) return;
      log_.finish();
      end = Clock::now();
    };
    const auto start = Clock::now();
    log_.residentInputs = inputs_;
    run({{}, listener}, true);
    log_.residentInputs.clear();
    double seconds = std::chrono::duration<double>(end.value() - start).count();
    for (const Array& input : inputs_) seconds -= log_.secondsCopying(input);
    return seconds - log_.secondsCopying(report_.image);
  }

  void renew() {
    report_ = {};
    for (Array& input : inputs_) {
      if (input.empty()) continue;
      input.renew();
      input.bounds();  // As reading a file does.
    }
  }

  void run(const Progress& progress, bool fetchesOneValue) {
    const Job job(inputs_.front(), recipe_);
    if (recipe_.methods.empty()) {
      const std::vector corner(fetchesOneValue ? outputLayout(job).first.size() : 0, Range{0, 1});
      report_.image = engine_.output(job, progress, corner);
      return;
    }
    const Method& method = recipe_.methods.front();
    report_ = engine_.measure(method, {job, {inputs_.begin() + 1, inputs_.end()}, wantsImage_}, progress);
  }

  Engine& engine_;
  GpuLog& log_;
  Recipe recipe_;
  std::vector<Array> inputs_;
  bool wantsImage_;
  Report report_;
};

Json answer(Engine& engine, GpuLog& log, const Json& request) {
  engine.forgetAll();
  TimedOperation operation(engine, log, request);
  operation.whole();
  Json found{{"report", reportToJson(operation.report())},
             {"device", engine.lastRun().device.name},
             {"peak_bytes", engine.memory().ours.current}};
  if (request.contains("result"))
    writeFile(request.at("result").get<std::string>(),
              everyNth(operation.report().image, request.at("stride")));
  if (!request.at("is_timed")) return found;
  if (engine.lastRun().device.id == "cpu") {
    found["seconds"] = medianOf([&] { return operation.whole(); });
    return found;
  }
  found["with_copies"] = std::min(operation.whole(), operation.whole());
  found["seconds"] = medianOf([&] { return operation.onTheCard(); }, 11);
  log.isProfiling = true;
  operation.onTheCard();
  log.isProfiling = false;
  for (const auto& [name, entry] : std::exchange(log.profile, {}))
    found["profile"][name] = {entry.calls, entry.seconds};
  return found;
}

}  // namespace
}  // namespace fscope::benchmarks

int main(int count, char** words) {
  using namespace fscope;
  using namespace benchmarks;
  try {
    GpuLog log;
    Engine engine({.device = count > 1 ? words[1] : "", .gpus = std::make_shared<WatchedGpus>(log)});
    std::cout << namesOfOperations() << '\n' << std::flush;
    for (std::string line; std::getline(std::cin, line); std::cout << '\n' << std::flush) {
      try {
        std::cout << answer(engine, log, Json::parse(line));
      } catch (const Error& error) {
        std::cout << Json{{"error", error.what()}};
      }
    }
  } catch (const std::exception& error) {
    std::cerr << "operation_benchmark: " << error.what() << '\n';
    return 1;
  }
}
