#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "core/analysis/table.h"
#include "core/data/text.h"
#include "core/engine/sizes.h"

namespace fscope::cli {
namespace {

SizeQuery queryOf(const Arguments& arguments, const std::string& shape) {
  const auto stored = arguments.choice<SampleType>("--dtype");
  SizeQuery query{
      .shape = parseShape(shape),
      .complex = arguments.has("--complex") || (stored && isComplex(*stored)),
      .basis = arguments.has("--dct") ? Basis::Cosine : Basis::Fourier,
      .axes = arguments.get("--axes", parseAxes).value_or(std::vector<int>()),
      .precision = arguments.choice<Precision>("--precision")
                       .value_or(stored && isDouble(*stored) ? Precision::Double : Precision::Single),
      .storedType = stored,
      .verify = arguments.has("--verify"),
      .gpuMemory = arguments.get("--gpu-memory", parseBytes).value_or(0)};
  if (stored && query.complex != isComplex(*stored)) fail<UsageError>("--complex needs a complex --dtype");
  return query;
}

std::string planForPeople(const SizeQuery& query, const SizeReport& report) {
  const char* mark = report.estimated ? " (estimate)" : "";
  const std::string verdict =
      report.fits     ? "fits in one piece"
      : report.canRun ? fmt::format("does not fit in one piece, but runs in {} slabs", report.slabs)
                      : "cannot run: " + report.whyNot;
  std::string text =
      fmt::format("{} {} {} on {}: {}\n\n", query.complex ? "Complex" : "Real", nameOf(query.precision),
                  formatShape(query.shape), report.deviceName, verdict);
  Table sizes{{"input", formatBytes(report.inputBytes)},
              {{"spectrum", formatBytes(report.spectrumBytes)},
               {"work area", formatBytes(report.workBytes) + mark},
               {"peak in one piece", formatBytes(report.wholeBytes) + mark}}};
  if (!report.fits && report.canRun) {
    sizes.rows.push_back({"peak in slabs", formatBytes(report.peakBytes) + mark});
    sizes.rows.push_back({"host memory", formatBytes(report.hostBytes)});
  }
  sizes.rows.push_back({"budget", formatBytes(report.budgetBytes)});
  sizes.rows.push_back({"largest cube", formatShape(Shape(query.shape.size(), report.largestCube)) + mark});
  Table shapes{{"faster shape", "work area", "peak"}};
  for (const ShapeCost& cost : report.fasterShapes)
    shapes.rows.push_back(
        {formatShape(cost.shape), formatBytes(cost.workBytes) + mark, formatBytes(cost.peakBytes) + mark});
  return text + toText(sizes) + (shapes.rows.empty() ? "" : "\n" + toText(shapes));
}

}  // namespace

void showPlan(const Arguments& arguments, Console& console) {
  const SizeQuery query = queryOf(arguments, arguments.operands.front());
  Engine engine(engineOptions(arguments));
  const SizeReport report = planSize(engine, query, console.progress());
  Json result{{"shape", query.shape},
              {"device", report.device},
              {"device_name", report.deviceName},
              {"input_bytes", report.inputBytes},
              {"spectrum_bytes", report.spectrumBytes},
              {"work_bytes", report.workBytes},
              {"whole_bytes", report.wholeBytes},
              {"peak_bytes", report.peakBytes},
              {"host_bytes", report.hostBytes},
              {"budget_bytes", report.budgetBytes},
              {"fits", report.fits},
              {"can_run", report.canRun},
              {"slabs", report.slabs},
              {"largest_cube", report.largestCube},
              {"faster_shapes", Json::array()},
              {"faster_costs", Json::array()},
              {"estimated", report.estimated}};
  for (const ShapeCost& cost : report.fasterShapes) {
    result["faster_shapes"].push_back(cost.shape);
    result["faster_costs"].push_back({{"work_bytes", cost.workBytes}, {"peak_bytes", cost.peakBytes}});
  }
  if (!report.canRun) result["reason"] = report.whyNot;
  console.report(result, planForPeople(query, report), std::vector<std::string>());
}

void showDevices(const Arguments&, Console& console) {
  const DeviceList list = Engine().devices();
  Json result;
  Table table{{"id", "name", "free", "total"}};
  for (const DeviceInfo& device : list.devices) {
    const MemoryLevel& memory = device.memory;
    result["devices"].push_back({{"id", device.id},
                                 {"name", device.name},
                                 {"free_bytes", memory.freeBytes},
                                 {"total_bytes", memory.totalBytes}});
    table.rows.push_back(
        {device.id, device.name, formatBytes(memory.freeBytes), formatBytes(memory.totalBytes)});
  }
  if (!list.whyNoGpu.empty()) result["why_no_gpu"] = list.whyNoGpu;
  console.report(result, toText(table), std::vector<std::string>{"why_no_gpu"});
}

void showTimings(const Arguments& arguments, Console& console) {
  const std::vector<std::string> usual{"256x64x256", "160x64x224", "224x64x160", "4096x4096", "4093x4093"};
  std::vector<SizeQuery> queries;
  for (const std::string& shape : arguments.operands.empty() ? usual : arguments.operands)
    queries.push_back(queryOf(arguments, shape));
  Engine engine(engineOptions(arguments));
  Json result;
  Table table{
      {"shape", "time (ms)", "relative", "ns per sample", "first run adds (ms)", "work area", "slabs"}};
  double first = 0;
  for (const SizeQuery& query : queries) {
    const Timing timing = timeSize(engine, query, console.progress());
    if (table.rows.empty()) first = timing.seconds;
    result["results"].push_back({{"shape", timing.shape},
                                 {"seconds", timing.seconds},
                                 {"nanoseconds_per_sample", timing.nanosecondsPerSample},
                                 {"plan_seconds", timing.planSeconds},
                                 {"work_bytes", timing.workBytes},
                                 {"slabs", timing.slabs}});
    table.rows.push_back({formatShape(timing.shape), fmt::format("{:.3f}", 1e3 * timing.seconds),
                          fmt::format("{:.2f}", timing.seconds / first),
                          fmt::format("{:.3g}", timing.nanosecondsPerSample),
                          fmt::format("{:.0f}", 1e3 * timing.planSeconds), formatBytes(timing.workBytes),
                          static_cast<double>(timing.slabs)});
  }
  result["device"] = engine.lastRun().device.id;
  result["device_name"] = engine.lastRun().device.name;
  console.report(result, toText(table), std::vector<std::string>{"device", "device_name"});
}

}  // namespace fscope::cli
