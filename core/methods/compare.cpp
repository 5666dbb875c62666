#include <fmt/ranges.h>

#include "core/methods/base/comparison/discrepancy.h"
#include "core/methods/base/comparison/explanation.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/extraction.h"

namespace fscope {
namespace {

using Slip = Explanation::Slip;

/// What B should be.
enum class Expectation { Same, Fourier, Cosine, HalfFourier };

std::span<const std::string_view> namesOf(Expectation) {
  static constexpr std::string_view names[] = {"same", "fft", "dct", "rfft"};
  return names;
}

Array differenceOf(const MisreadArray& expected, const Array& given, bool complex, const Progress& progress) {
  Array difference(given.shape(), floatingType(Precision::Double, complex));
  inRuns(given.size(), progress, [&, values = AnyValues(given), out = difference.data()](Range run) {
    for (Index index = run.begin; const std::complex<double>& own : expected.read(run)) {
      const std::complex<double> gap = values[index] - own;
      if (complex)
        reinterpret_cast<std::complex<double>*>(out)[index++] = gap;
      else
        reinterpret_cast<double*>(out)[index++] = gap.real();
    }
    return run;
  });
  return difference;
}

/// The transform that was meant, and those that a slip would give.
class Transforms {
 public:
  Transforms(Lab& lab, const Job& job, Expectation expectation)
      : lab_(lab),
        signal_(job.data()),
        step_(job.recipe().findOr<TransformStep>()),
        expectation_(expectation) {
    step_.axes = step_.axes.empty() ? axesFrom(0, signal_.rank()) : job.transform().axes;
    step_.basis = expectation == Expectation::Cosine ? Basis::Cosine : Basis::Fourier;
    step_.block = 0;
    // So that the error that is found is the other program's.
    step_.precision = step_.precision.value_or(Precision::Double);
  }

  Precision precision() const { return step_.precision.value(); }

  /// The one that was meant comes first.
  std::vector<Explanation> candidates() const {
    if (expectation_ == Expectation::Same) return {{}};
    std::vector<Explanation> all{{Slip::None, step_.axes}};
    if (expectation_ == Expectation::Cosine && step_.norm.value_or(Norm::Ortho) == Norm::Ortho)
      all.push_back({Slip::Norm, step_.axes});
    const Shape& shape = signal_.shape();
    if (std::ssize(step_.axes) == signal_.rank() && !std::equal(shape.begin(), shape.end(), shape.rbegin()))
      all.insert(all.end(), {{Slip::SwappedSizes, step_.axes}, {Slip::ColumnMajor, step_.axes}});
    else if (step_.axes.size() > 1 && swapped(shape, step_.axes) != shape)
      all.push_back({Slip::SwappedSizes, step_.axes});
    for (unsigned members = 1; members < 1U << shape.size(); ++members) {
      std::vector<int> axes;
      for (int axis = 0; axis < signal_.rank(); ++axis) {
        if ((members >> axis & 1) != 0) axes.push_back(axis);
      }
      if (axes != step_.axes) all.push_back({Slip::Axes, axes});
    }
    return all;
  }

  /// That of numpy.fft.rfftn, and of cuFFT's R2C.
  Region half() const {
    Region ranges = resolveRanges({}, signal_.shape());
    ranges[step_.axes.back()].end = ranges[step_.axes.back()].end / 2 + 1;
    return ranges;
  }

  /// From the one that was meant.
  Discrepancy discrepancy(const Array& given) const {
    const Discrepancy found =
        discrepancyOf(lab_, Job(signal_, Recipe().add(step_)),
                      expectation_ == Expectation::Same ? Layer::Image : Layer::Spectrum, given);
    lab_.tidy(Lab::Keeping::Nothing);
    return found;
  }

  Array of(const Explanation& candidate) const {
    if (expectation_ == Expectation::Same) return signal_;
    const Shape& shape = signal_.shape();
    const Shape reversed(shape.rbegin(), shape.rend());
    Array signal = candidate.slip == Slip::ColumnMajor
                       ? signal_.permuted({step_.axes.rbegin(), step_.axes.rend()}, {}, lab_.progress())
                       : signal_;
    signal = signal.reshaped(candidate.slip == Slip::SwappedSizes ? swapped(shape, step_.axes) : shape);
    signal.renew();  // So that the device lets go of each before it takes the next.
    TransformStep step = step_;
    step.axes = candidate.axes;
    if (candidate.slip == Slip::Norm) step.norm = Norm::Backward;
    const Job job(signal, Recipe().add(step));
    Demand demand;
    const LayerView view(demand, job, Layer::Spectrum);
    const auto exchange = demand.exchange<std::byte>();
    demand.output(signal.size() * sampleBytes(floatingType(precision(), true)));
    Array spectrum;
    lab_.run(demand, {}, [&](Workbench& bench) { spectrum = extractOutput(bench, exchange, view, {}); });
    return spectrum.reshaped(candidate.slip == Slip::ColumnMajor ? reversed : signal.shape());
  }

 private:
  Lab& lab_;
  Array signal_;
  TransformStep step_;
  Expectation expectation_;
};

/// The fewest changes that leave no more than `limit`, and hardly more than any others do.
std::optional<Explanation> explain(const Transforms& transforms, const Array& expected, const Array& given,
                                   double tolerance, double limit, const Progress& progress) {
  std::vector<Explanation> found;
  double least = limit;
  for (Explanation candidate : transforms.candidates()) {
    const Array computed = candidate.slip == Slip::None ? expected : transforms.of(candidate);
    for (const Misreading& misreading : misreadingsOf(computed, candidate.axes, given, limit, progress)) {
      if (candidate.slip == Slip::ColumnMajor && !misreading.transposes) continue;
      candidate.misreading = misreading;
      found.push_back(candidate);
      least = std::min(least, misreading.error);
    }
    if (!found.empty() && least <= tolerance) break;
  }
  std::erase_if(
      found, [&](const Explanation& each) { return each.misreading.error > std::max(tolerance, 3 * least); });
  if (found.empty()) return std::nullopt;
  // For real data the inverse is the conjugate. With a factor it was most likely the inverse, and else a slip
  // of notation.
  return std::ranges::min(found, {}, [](const Explanation& each) {
    const Misreading& misreading = each.misreading;
    return std::pair(each.changes().size(), (misreading.sign == Misreading::Sign::Inverse) !=
                                                (misreading.isScaled && !misreading.transposes));
  });
}

/// cuFFT's real transforms in place lengthen each row by one or two values.
Shape withPaddedRows(Shape shape) {
  shape.back() = 2 * (shape.back() / 2 + 1);
  return shape;
}

/// Ends the error about two shapes.
std::string_view adviceOnShapes(const Array& expected, const Array& given, std::optional<Index> halfSize) {
  if (given.size() == 2 * expected.size() && !isComplex(given.type()))
    return "; if B holds pairs of real and imaginary parts, read it as complex";
  if (given.size() == halfSize) return "; B is as long as a half spectrum, so compare it as rfft";
  if (given.shape() == withPaddedRows(expected.shape()))
    return "; if B's rows are padded for a transform in place, say so (--padded)";
  return "";
}

/// What can be said of a B that no change explains.
std::string unexplained(const Array& signal, const Array& given, bool isTransform, const Agreement& agreement,
                        double tolerance, const Progress& progress) {
  if (given.bounds().magnitude() == 0) return "B is all zeros, as if nothing had been written to it";
  if (isTransform && given.size() == signal.size() && Agreement(signal, given, tolerance, progress).isWhole())
    return "B is still A, as if the transform had not run";
  return "No usual mistake explains the difference; " + agreement.where();
}

struct Compare {
  static constexpr MethodInfo info{
      .about = {"compare", "Compare values",
                "Whether two arrays are equal, and if not, the mistake that explains it"},
      .example = "compare signal.npy mine.npy --as fft",
      .stepFlags = "--axes --norm",
      .image = "difference",
      .aim = MethodInfo::Aim::Compare,
      .choosesAxes = true};

  OtherInput other;
  Expectation expectation = Expectation::Same;
  double tolerance = 1e-5;
  bool isPadded = false;
  bool swaps = false;

  void parameters(Parameters& declare) {
    declare("with", other, {.help = "B", .isRequired = true});
    declare("as", expectation,
            {.label = "B should be",
             .help = "A itself, or its transform. rfft is the half that R2C gives",
             .example = "fft"});
    declare("tolerance", tolerance,
            {.range = {0, 1}, .help = "The relative L2 error up to which they are equal"});
    declare("padded", isPadded, {.help = "B's rows are longer than A's, as for a real transform in place"});
    declare("swap", swaps, {.help = "--with names A, and each file is a B: for many outputs of one signal"});
  }

  void addExplanation(Report& report, const Explanation& found, const Array& signal) const {
    report.summary = found.sentence(signal.shape(), !isComplex(signal.type()));
    if (found.misreading.error > tolerance)
      report.summary += fmt::format("; but even so they differ by {:.2g}", found.misreading.error);
    if (found.misreading.halvedAxis && expectation == Expectation::Fourier)
      report.notices.emplace_back("if B is meant to be a half spectrum, compare it as rfft");
    report.values.insert(report.values.end(),
                         {{"explanation/changes", "changes", "", found.changes()},
                          {.key = "explanation/scale", .data = found.misreading.scale},
                          {.key = "explanation/axes", .data = axisNames(found.axes, signal.rank())},
                          {"explanation/relative_error", "error that remains", "", found.misreading.error}});
  }

  Report run(Lab& lab, const MethodInputs& inputs) const {
    const Job job = swaps ? Job(*inputs.other(), inputs.job->recipe()) : *inputs.job;
    const Array& signal = job.data();
    const Progress& progress = lab.progress();
    const Transforms transforms(lab, job, expectation);
    Report report;
    Array given = swaps ? inputs.job->data() : *inputs.other();
    if (isPadded) {
      if (given.shape() != withPaddedRows(signal.shape()))
        fail("B is {}, and with padded rows it would be {}", formatShape(given.shape()),
             formatShape(withPaddedRows(signal.shape())));
      given = given.cropped(resolveRanges({}, signal.shape()));
    }
    const bool isHalf = expectation == Expectation::HalfFourier;
    const Shape shape = isHalf ? lengthsOfBox(transforms.half()) : signal.shape();
    const bool isAsLong = given.size() == elementCount(shape);
    // A file without a header may come as one long row.
    const bool isShapedAlike = isAsLong && (given.rank() == 1 || given.shape() == shape);

    Array whole = isHalf ? transforms.of(transforms.candidates().front()) : Array();
    Array expected = isHalf ? whole.cropped(transforms.half()) : Array();
    const Discrepancy gap = !isAsLong ? Discrepancy{HUGE_VAL}
                            : isHalf  ? discrepancyOf(lab, Job(expected, {}), Layer::Image, given)
                                      : transforms.discrepancy(given);
    report.holds = isShapedAlike && gap.relative <= tolerance;
    if (!isHalf && (!report.holds || inputs.wantsImage))
      expected = whole = transforms.of(transforms.candidates().front());
    const Shape worst = positionOf(gap.worst, shape);
    const auto ifAsLong = [&](const Report::Value::Data& data) {
      return isAsLong ? data : Report::Value::Data();
    };
    report.values = {{"equal", "equal", "", report.holds},
                     {"relative_error", "relative error", "", ifAsLong(gap.relative)},
                     {"max_error", "largest error", "", ifAsLong(gap.largest)},
                     {.key = "worst_index", .data = ifAsLong(worst)},
                     {"worst_place", "largest at", "", ifAsLong(fmt::format("{}", fmt::join(worst, ", ")))}};

    // An explanation must leave far less than there is to explain.
    const double limit = std::max(tolerance, std::min(1e-3, isShapedAlike ? gap.relative / 30 : 1));
    auto found = report.holds ? std::nullopt : explain(transforms, whole, given, tolerance, limit, progress);
    // To be halved is then no mistake.
    if (found && isHalf && isShapedAlike && found->changes() == std::vector<std::string>{"half"})
      found.reset();
    if (found && found->changes().empty()) found->slip = Slip::SwappedSizes;
    if (found) {
      addExplanation(report, *found, signal);
      if (found->slip == Slip::SwappedSizes && found->misreading.changes() == 0 && gap.relative <= limit)
        report.summary = fmt::format("B holds the right values in the right order, but as {} instead of {}",
                                     formatShape(given.shape()), formatShape(expected.shape()));
    } else {
      const auto agreement =
          report.holds ? std::nullopt : std::optional(Agreement(expected, given, tolerance, progress));
      if (agreement && !isAsLong && (given.size() > expected.size() || !agreement->isWhole()))
        fail("the shapes, {} and {}, do not go together{}", formatShape(signal.shape()),
             formatShape(given.shape()),
             adviceOnShapes(expected, given,
                            expectation == Expectation::Fourier
                                ? std::optional(elementCount(lengthsOfBox(transforms.half())))
                                : std::nullopt));
      report.summary =
          !agreement
              ? fmt::format("B is {} to within {:.2g}",
                            expectation == Expectation::Same ? "A" : "the transform of A", gap.relative)
              : unexplained(signal, given, expectation != Expectation::Same, *agreement, tolerance, progress);
      report.values.push_back({.key = "explanation"});
    }
    report.values.push_back({.key = "summary", .data = report.summary});
    report.values.push_back({.key = "precision", .data = nameOf(transforms.precision())});
    if (expectation == Expectation::Same && !isAsLong)
      report.values.insert(report.values.end(), {{.key = "device", .data = std::string("cpu")},
                                                 {.key = "device_name", .data = std::string("CPU")}});
    if (!inputs.wantsImage) return report;

    const bool complex = isComplex(expected.type()) || isComplex(given.type());
    const bool usesExplanation = found && !isShapedAlike;
    const Explanation shown = usesExplanation ? *found : Explanation();
    const Array base = !usesExplanation                                    ? expected
                       : shown.slip == Slip::None || gap.relative <= limit ? whole
                                                                           : transforms.of(shown);
    report.image = differenceOf({base, shown.axes, shown.misreading}, given, complex, progress);
    if (isShapedAlike) report.image = report.image.reshaped(expected.shape());
    if (isShapedAlike && expectation == Expectation::Same) placeLike(report.image, signal);
    if (usesExplanation)
      report.notices.emplace_back(
          "since the shapes differ, the difference is the one that remains after those changes");
    return report;
  }
};

}  // namespace

Method compareMethod() { return methodOf<Compare>(); }

}  // namespace fscope
