#include <algorithm>
#include <bit>

#include "core/data/fast_lengths.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/described_transform.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/round_trip.h"
#include "core/pipeline/frames.h"

namespace fscope {
namespace {

Index nearPowerOfTwo(Index length) {
  const auto power = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(length)));
  return 4 * power <= 5 * length ? power : nextFastLength(length);
}

/// May take a few seconds on a GPU, since cuFFT compiles kernels for each new size.
struct SizePlan {
  static constexpr MethodInfo info{
      .about = {"plan", "Sizes", "What a transform will cost in memory, before any data exist"},
      .example = "plan 628x628x628 --precision double --gpu-memory 4GB",
      .takes = MethodInfo::Takes::Nothing,
      .aim = MethodInfo::Aim::Check};

  Shape shape;
  DescribedTransform kind;
  bool verify = false;
  ByteCount gpuMemory;

  void parameters(Parameters& declare) {
    declare("shape", shape, {.help = "Such as 480x480x480", .example = "48x48x48", .isRequired = true});
    kind.parameters(declare);
    declare("verify", verify, {.help = "Include the way back"});
    declare("gpu_memory", gpuMemory,
            {.label = "GPU memory",
             .none = "",
             .help = "Plan for such a card, even where there is no GPU",
             .example = "4GB"});
  }

  void check() const { kind.check(); }

  Job jobFor(const Shape& lengths) const { return kind.jobOn(Array(lengths, kind.type(), nullptr)); }

  Demand demandFor(const Shape& lengths) const { return demandFor(jobFor(lengths)); }

  Demand demandFor(const Job& job) const {
    Demand demand;
    if (verify)
      static_cast<void>(RoundTrip(demand, job));
    else
      static_cast<void>(Spectrum(demand, job.data(), job.transform()));
    return demand;
  }

  Schedule inOnePiece(Lab& lab, const Shape& lengths) const {
    return lab.predict(demandFor(lengths), {.inOnePiece = true, .describedGpuBytes = gpuMemory.bytes});
  }

  /// Each question costs cuFFT up to half a second, so this tries the longest side that the data allow, then
  /// the next fast one below it, and goes on with that one's work area as a guide.
  Index cubeWithin(Lab& lab, Index budget) const {
    const double mostBySize =
        std::pow(static_cast<double>(maxElements), 1 / static_cast<double>(shape.size()));
    Index most = std::min(maxAxisLength, static_cast<Index>(mostBySize - 1e-6));
    for (double workShare = 0; most > 0;) {
      Index side = 0;
      while (side < most) {
        const Index middle = (side + most + 1) / 2;
        const Needs needs = demandFor(Shape(shape.size(), middle)).needs();
        if (needs.totalBytes + static_cast<Index>(workShare * static_cast<double>(needs.spectrumBytes)) <=
            budget)
          side = middle;
        else
          most = middle - 1;
      }
      if (side == 0) break;
      for (const Index candidate : {side, previousFastLength(side)}) {
        lab.progress().report("Finding the largest cube", 0.5);
        const Schedule schedule = inOnePiece(lab, Shape(shape.size(), candidate));
        if (schedule.fits) return candidate;
        workShare =
            static_cast<double>(schedule.wholeWorkBytes) / static_cast<double>(schedule.needs.spectrumBytes);
        most = candidate - 1;
      }
    }
    return 0;
  }

  /// That search goes by one work area, and would pass over a power of two or the shape in question.
  Index largestCube(Lab& lab, const Schedule& own) const {
    Index side = cubeWithin(lab, own.budgetBytes);
    if (own.fits && shape == Shape(shape.size(), shape.front())) side = std::max(side, shape.front());
    const Shape even(shape.size(), nearPowerOfTwo(side));
    const bool isWorthAsking = side > 0 && even.front() > side && even.front() <= maxAxisLength &&
                               std::pow(even.front(), shape.size()) <= static_cast<double>(maxElements) &&
                               demandFor(even).needs().totalBytes <= own.budgetBytes;
    return isWorthAsking && inOnePiece(lab, even).fits ? even.front() : side;
  }

  /// Nearby shapes with small prime factors or less work area.
  Table fasterShapes(Lab& lab, const Schedule& own) const {
    const std::vector<int> axes = jobFor(shape).transform().axes;
    const bool isFast =
        std::ranges::all_of(axes, [&](int axis) { return largestPrimeFactor(shape[axis]) <= 7; });
    std::vector<Shape> shapes;
    std::vector<Index> work, peak;
    for (const auto nearby : {nextFastLength, previousFastLength, nearPowerOfTwo}) {
      Shape other = shape;
      for (const int axis : axes) other[axis] = nearby(other[axis]);
      if (other == shape || elementCount(other) > maxElements || std::ranges::count(shapes, other) > 0)
        continue;
      lab.progress().report("Trying nearby shapes", 0.25);
      const Schedule schedule = inOnePiece(lab, other);
      if (isFast && schedule.wholeWorkBytes >= own.wholeWorkBytes) continue;
      shapes.push_back(other);
      work.push_back(schedule.wholeWorkBytes);
      peak.push_back(schedule.wholeBytes());
    }
    return {"faster_costs",
            {{"shape", "faster shape", "", shapes},
             {"work_bytes", "work area", "B", work},
             {"peak_bytes", "peak", "B", peak}}};
  }

  /// 0 for a job that takes all at once.
  Index framesInPiece() const {
    const Job job = jobFor(shape);
    return !verify && comesApart(job, Layer::Spectrum) ? framesAtOnce(job) : 0;
  }

  static std::string verdictOn(const Schedule& whole, const Schedule& run, Index frames) {
    if (!run.canRun()) return "cannot run: " + run.whyNot;
    const char* start = whole.fits ? "fits in one piece" : "does not fit in one piece";
    const char* link = whole.fits ? "and" : "but";
    if (frames > 0)
      return fmt::format("{}, {} runs {} frame{} at a time", start, link, frames, frames == 1 ? "" : "s");
    if (whole.fits) return start;
    return fmt::format("{}, but runs in {} slabs{}", start, run.slabs,
                       run.isOnDisk ? " through the disk" : "");
  }

  Report run(Lab& lab) const {
    lab.progress().report("Planning", 0);
    const Schedule schedule = lab.predict(demandFor(shape), {.describedGpuBytes = gpuMemory.bytes});
    const Index frames = framesInPiece();
    Shape piece = shape;
    piece[0] = frames;
    const Schedule used =
        frames == 0 ? schedule
                    : lab.predict(demandFor(onFrames(jobFor(shape), Array(piece, kind.type(), nullptr))),
                                  {.describedGpuBytes = gpuMemory.bytes});
    const bool isInSlabs = !used.fits && used.canRun();
    const std::string mark = schedule.estimated ? " (estimate)" : "";
    Report report{.table = fasterShapes(lab, schedule)};
    const Index cube = largestCube(lab, schedule);
    report.summary = fmt::format("{} {} {} on {}: {}", isComplex(kind.type()) ? "Complex" : "Real",
                                 nameOf(jobFor(shape).transform().precision), formatShape(shape),
                                 schedule.deviceName, verdictOn(schedule, used, frames));
    report.values = {
        {.key = "shape", .data = shape},
        {.key = "device", .data = schedule.device},
        {.key = "device_name", .data = schedule.deviceName},
        {"input_bytes", "input", "B", schedule.needs.inputBytes},
        {"spectrum_bytes", "spectrum", "B", schedule.needs.spectrumBytes},
        {"work_bytes", "work area" + mark, "B", schedule.wholeWorkBytes},
        {"whole_bytes", "peak in one piece" + mark, "B", schedule.wholeBytes()},
        {"peak_bytes",
         isInSlabs    ? "peak in slabs" + mark
         : frames > 0 ? "peak by frames" + mark
                      : "",
         "B", used.peakBytes},
        {"host_bytes", isInSlabs && used.device != "cpu" ? "host memory" : "", "B",
         used.device == "cpu" ? 0 : used.hostBytes()},
        {"disk_bytes", used.diskBytes > 0 ? "scratch disk" : "", "B", used.diskBytes},
        {.key = "frames_at_once", .data = frames},
        {"budget_bytes", "budget", "B", schedule.budgetBytes},
        {"largest_cube",
         (shape.size() == 1   ? "largest length"
          : shape.size() == 2 ? "side of largest square"
                              : "side of largest cube") +
             mark,
         "", cube},
        {.key = "fits", .data = schedule.fits},
        {.key = "can_run", .data = used.canRun()},
        {.key = "slabs", .data = used.slabs},
        {.key = "faster_shapes", .data = std::get<std::vector<Shape>>(report.table->column("shape").cells)},
        {.key = "estimated", .data = schedule.estimated}};
    if (!used.canRun()) report.values.push_back({.key = "reason", .data = used.whyNot});
    return report;
  }
};

}  // namespace

Method planMethod() { return methodOf<SizePlan>(); }

}  // namespace fscope
