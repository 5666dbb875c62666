#include "core/data/units.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/mean_image.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/optics/thon_rings.h"
#include "core/parameters/typed_values.h"
#include "core/pipeline/extraction.h"
#include "core/pipeline/fields.h"
#include "core/pipeline/spectrum.h"

namespace fscope {
namespace {

/// Two lengths such as "30A,5A", in Å, the smaller first.
std::array<double, 2> angstromsIn(const std::string& typed) {
  std::vector<double> lengths;
  for (const AxisScale& scale : parseSpacing(typed)) {
    const auto factor = unitFactor(scale.unit.empty() ? "A" : scale.unit, "A");
    if (scale.spacing && factor) lengths.push_back(*scale.spacing * *factor);
  }
  if (lengths.size() != 2 || lengths[0] == lengths[1])
    fail<UsageError>("'{}' is not two different lengths, such as 30A,5A", typed);
  return {std::ranges::min(lengths), std::ranges::max(lengths)};
}

/// The zeros of the model over the upper half of the spectrum, in cycles per pixel.
std::vector<Report::Outline> zerosOf(const CtfModel& model, double reach, const std::vector<double>& pixel) {
  constexpr int sides = 48, mostZeros = 20;
  std::vector<Report::Outline> outlines;
  for (int zero = 1; zero <= mostZeros && model.squareAt(zero * pi<double>, model.defocus) < reach * reach;
       ++zero) {
    Report::Outline& outline = outlines.emplace_back(true);
    for (int corner = 0; corner <= sides; ++corner) {
      const Complex<double> ray = unitPhasor(-0.5 * corner / sides), doubled = ray * ray;
      const double radius =
          std::sqrt(model.squareAt(zero * pi<double>, model.defocusAlong(doubled.re, doubled.im)));
      if (std::isfinite(radius))
        outline.points.push_back({radius * ray.im * pixel[0], radius * ray.re * pixel[1]});
    }
  }
  return outlines;
}

struct Ctf {
  static constexpr MethodInfo info{
      .about = {"ctf", "CTF", "Defocus and astigmatism from the Thon rings of a micrograph or a movie"},
      .example = "ctf movie.mrc --voltage 200 --cs 1.4",
      .stepFlags = "--roi --tile",
      .sample = "micrograph",
      .pieces = MethodInfo::Pieces::Always};

  std::optional<double> voltage, cs;
  double amplitudeContrast = 0.1;
  std::string range = "30A,5A", search = "3000A,50000A";
  bool phaseShift = false;
  bool spectrum = false;

  void parameters(Parameters& declare) {
    declare("voltage", voltage,
            {.unit = "kV",
             .range = {10, 3000},
             .none = "",
             .help = "Of the microscope. Default: 300",
             .example = "300"});
    declare("cs", cs,
            {.label = "Cs",
             .unit = "mm",
             .range = {-10, 20},
             .none = "",
             .help = "The spherical aberration. Default: 2.7",
             .example = "2.7"});
    declare("amplitude_contrast", amplitudeContrast, {.range = {0, 1}, .help = "Its share of the contrast"});
    declare("range", range, {.help = "The periods between which the rings are fitted"});
    declare("search", search, {.help = "The least and the most defocus to try"});
    declare("phase_shift", phaseShift, {.help = "Fit the shift of a phase plate too"});
    declare("spectrum", spectrum,
            {.label = "Is a spectrum",
             .help = "The file is a centred amplitude spectrum, and its spacing that of the image"});
  }

  void check() const {
    angstromsIn(range);
    angstromsIn(search);
  }

  /// Of y and x, in Å.
  static std::vector<double> pixelOf(const Job& job) {
    const int rank = job.data().rank();
    if (rank < 2) fail("Thon rings lie in an image, and the data have one axis");
    auto metric = findMetric(job.calibration(), {rank - 2, rank - 1});
    const auto factor = metric ? unitFactor(metric->unit, "A") : std::nullopt;
    if (!factor) fail("the pixel size is needed as a length; give the image's, such as --spacing 1.06A");
    for (double& spacing : metric->spacing) spacing *= *factor;
    return metric->spacing;
  }

  /// Returns what then gives the centred amplitudes, as doubles.
  std::function<Array(Workbench&)> planAmplitudes(const Job& given, Demand& demand) const {
    if (given.transform().stored)
      fail("this is a saved spectrum; fit the image itself, whose tiles are then averaged");
    const Job job = MeanImage::jobFor(given, 32);
    const Shape shape(job.transform().signalShape.end() - 2, job.transform().signalShape.end());
    const auto exchange = demand.exchange<std::byte>();
    if (spectrum) {
      const Geometry geometry({.axes = {0, 1}, .precision = Precision::Double}, shape);
      return [=, image = MeanImage(demand, job),
              values = demand.buffer<std::byte>(geometry.bytes())](Workbench& bench) {
        image.fill(bench, geometry, bench[values]);
        Array result(shape, SampleType::Float64);
        extract(bench, exchange, signalField<double>(geometry, bench[values], 1 / image.scale()),
                resolveRanges({}, shape), Part::Real, result);
        for (double& value : result.values<double>()) value += image.level();
        return result;
      };
    }
    const Index tile =
        given.transform().tile > 0 ? given.transform().tile : std::min<Index>(512, std::ranges::min(shape));
    Recipe recipe = Recipe(job.recipe()).add(DetrendStep{Trend::Mean}).add(AverageStep{tile, true});
    recipe.output.part = Part::Magnitude;
    return [=, mean = Spectrum(demand, job.data(), job.with(recipe).transform())](Workbench& bench) {
      Array result({tile, tile}, floatingType(mean.transform().precision, false));
      visitPrecision(mean.transform().precision, [&]<class Real>(Real) {
        Field<Real> field = spectrumField<Real>(mean.geometry(), mean.on(bench), 1);
        field.origin[2] = field.origin[3] = static_cast<int>(tile / 2);
        extract(bench, exchange, field, resolveRanges({}, result.shape()), Part::Magnitude, result);
      });
      return result.converted(SampleType::Float64);
    };
  }

  std::string advice(Index frames) const {
    return fmt::format(
        "check the pixel size, the voltage and the range, and that the file is {} (--spectrum){}",
        spectrum ? "a spectrum" : "no spectrum",
        frames > 1 ? "; its frames are averaged, so they must share one defocus" : "");
  }

  Report reportOf(const ThonRings::Result& fit, const ThonRings::Profile& profile, Index frames) const {
    const CtfModel& model = fit.model;
    const double half = std::hypot(model.cosine, model.sine);
    Report report{.values = {{"defocus",
                              "defocus",
                              "A",
                              std::vector{model.defocus + half, model.defocus - half},
                              {"larger", "smaller"}},
                             {"defocus_error", "error of their mean", "A", fit.defocusError},
                             {"astigmatism_angle", "angle of the larger", "degrees",
                              std::atan2(model.sine, model.cosine) * 90 / pi<double>},
                             {"phase_shift", phaseShift ? "phase shift" : "", "degrees",
                              90 + std::remainder(model.phaseShift * 180 / pi<double> - 80, 180) - 10},
                             {"score", "score", "", fit.score},
                             {"fit_resolution", "rings fit to", "A",
                              profile.reach > 0 ? 1 / profile.reach : Report::Value::Data()},
                             {.key = "unit", .data = "A"}}};
    report.table = {.columns = {{"frequency", "frequency", "cycles/A", profile.frequency},
                                {"amplitude", "rings", "", profile.amplitude},
                                {"model", "model", "", profile.model},
                                {"agreement", "agreement", "", profile.agreement}}};
    report.curve = {.x = "frequency", .ys = {"amplitude", "model"}, .title = "Rings"};
    report.otherCurves = {{"frequency", {"agreement"}, false, {0.5}, "Agreement"}};
    if (!voltage)
      report.notices.emplace_back("300 kV was assumed; the defocus is wrong unless that is the voltage");
    if (!cs) report.notices.emplace_back("a Cs of 2.7 mm was assumed");
    if (fit.significance < 10 || profile.ringCount < 2.5)
      report.notices.emplace_back(
          fmt::format("few rings agree with the model, so the fit may be false; {}", advice(frames)));
    const auto [least, most] = angstromsIn(search);
    if (model.defocus < 1.05 * least || model.defocus > 0.98 * most)
      report.notices.emplace_back("the defocus is at an end of the search; widen that (--search)");
    return report;
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const std::vector<double> pixel = pixelOf(*inputs.job);
    const Region& region = inputs.job->transform().region;
    const auto top = static_cast<double>(region.end()[-2].begin),
               left = static_cast<double>(region.back().begin);
    const Index frames =
        elementCount(lengthsOfBox(region)) / region.end()[-2].length() / region.back().length();
    return [=, this, amplitudes = planAmplitudes(*inputs.job, demand)](Workbench& bench) {
      const Array values = amplitudes(bench);
      const auto rows = static_cast<int>(values.shape()[0]), columns = static_cast<int>(values.shape()[1]);
      const auto [shortest, longest] = angstromsIn(range);
      const auto [least, most] = angstromsIn(search);
      const ThonRings rings({rows,
                             columns,
                             1 / (rows * pixel[0]),
                             1 / (columns * pixel[1]),
                             {values.values<double>().begin(), values.values<double>().end()}},
                            1 / longest, 1 / shortest);
      const ThonRings::Result fit = rings.fit({voltage.value_or(300), cs.value_or(2.7), amplitudeContrast},
                                              least, most, phaseShift, bench.progress());
      if (fit.significance < 6)
        fail("no Thon rings stand above the noise between {:g} A and {:g} A; {}", longest, shortest,
             advice(frames));
      const ThonRings::Profile profile = rings.profile(fit.model);
      Report report = reportOf(fit, profile, frames);
      report.values.push_back({"frames", frames > 1 ? "frames averaged" : "", "", frames});
      report.outlines = zerosOf(fit.model, std::max(profile.reach, 1 / shortest), pixel);
      // Such a file is shown as an image.
      for (Report::Outline& outline : spectrum ? std::span(report.outlines) : std::span<Report::Outline>()) {
        outline.isInSpectrum = false;
        for (auto& [y, x] : outline.points)
          std::tie(y, x) = std::pair(top + std::floor(rows / 2.0) + y * rows,
                                     left + std::floor(columns / 2.0) + x * columns);
      }
      return report;
    };
  }
};

}  // namespace

Method ctfMethod() { return methodOf<Ctf>(); }

}  // namespace fscope
