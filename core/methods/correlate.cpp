#include <algorithm>
#include <set>

#include "core/data/fast_lengths.h"
#include "core/data/statistics.h"
#include "core/methods/base/correlation/cross.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"

namespace fscope {
namespace {

/// Of CrossSpectrum: the usual, and one for a smooth body, whose high frequencies are all noise.
constexpr double usualWhitening = 0.5, smoothWhitening = -0.25;

/// Finds a shift in the whole of two arrays. Where that is in doubt, or the window may have pulled at it, it
/// tries each likely shift on the parts that would then overlap.
class ShiftFinder {
 public:
  struct Match {
    CorrelationPeak peak;
    double confidence = 0;
  };

  ShiftFinder(Lab& lab, const Job& job, const Array& other)
      : lab_(lab), job_(job), other_(other), grid_(Geometry::ofFrame(job.transform()).grid) {}

  Match find() const {
    const Match whole = judged(peaksIn(job_, {}, WindowKind::Hann, {usualWhitening}, true).front());
    if (whole.confidence >= 0.5 && isUnbiased(whole.peak)) return whole;
    std::vector<CorrelationPeak> guesses{whole.peak};
    std::ranges::copy_if(peaksIn(job_, {}, WindowKind::Periodic, {1, usualWhitening, smoothWhitening}, false),
                         std::back_inserter(guesses), [&](const CorrelationPeak& peak) {
                           return peak.evidence > 0.8 * byChance() && peak.rival < 1;
                         });
    std::optional<Match> best;
    std::set<std::pair<Position, bool>> tried;
    for (const CorrelationPeak& guess : guesses) {
      for (const Position& offset : aliasesOf(guess.shift)) {
        const auto match =
            tried.emplace(offset, isSmooth(guess)).second ? inOverlap(offset, isSmooth(guess)) : std::nullopt;
        if (match && match->confidence >= 0.5 && (!best || match->peak.evidence > best->peak.evidence))
          best = match;
      }
    }
    if (best) return *best;
    // What no overlap bears out is in doubt, unless the arrays are too small to have one.
    return tried.empty() ? whole : Match{whole.peak, std::min(whole.confidence, 0.49)};
  }

 private:
  static bool isSmooth(const CorrelationPeak& peak) { return peak.bend < 0.15; }

  /// The evidence that the highest peak of unrelated arrays has without a window.
  double byChance() const {
    return std::sqrt(2 * std::log(static_cast<double>(job_.transform().transformSize()) + 2));
  }

  /// Hann gathers the noise about no shift.
  Match judged(const CorrelationPeak& peak) const {
    const double chance = byChance() * std::pow(1.39, maxAxes - grid_.firstAxis);
    return {peak,
            peak.evidence > chance ? std::min(1 - power(peak.rival), 1 - power(chance / peak.evidence)) : 0};
  }

  /// The window stays while the picture moves, and so takes this share off a shift: the more, the wider its
  /// peak.
  static double pullOn(const CorrelationPeak& peak, double length) {
    return 13 / (peak.bend * length * length);
  }

  bool isUnbiased(const CorrelationPeak& peak) const {
    for (int axis = grid_.firstAxis; axis < maxAxes; ++axis) {
      const double size = std::abs(peak.shift[axis]), length = grid_.extents[axis];
      if (size > length / 4 || size * pullOn(peak, length) > 0.01) return false;
    }
    return !isSmooth(peak);
  }

  std::vector<CorrelationPeak> peaksIn(const Job& job, const Region& otherRegion, WindowKind window,
                                       const std::vector<double>& whitenings, bool refines) const {
    Demand demand;
    const CrossSpace space(demand, job, other_, window, otherRegion);
    if (!otherRegion.empty() || window != WindowKind::Hann) lab_.tidy();
    std::vector<CorrelationPeak> peaks;
    lab_.run(demand, {.provisional = job_.provisional}, [&](Workbench& bench) {
      peaks.clear();
      for (const double whitening : whitenings)
        std::ranges::copy(correlationPeaks(bench, space, whitening, refines), std::back_inserter(peaks));
    });
    return peaks;
  }

  bool leavesOverlap(const Position& offset) const {
    for (int axis = grid_.firstAxis; axis < maxAxes; ++axis) {
      if (offset[axis] != 0 &&
          grid_.extents[axis] - std::abs(offset[axis]) < std::max(8, grid_.extents[axis] / 12))
        return false;
    }
    return true;
  }

  /// A transform cannot tell a shift from one that differs by a whole length.
  std::vector<Position> aliasesOf(const Shift& shift) const {
    std::vector<Position> aliases;
    for (int choice = 0; choice < 1 << (maxAxes - grid_.firstAxis); ++choice) {
      Position offset{};
      for (int axis = grid_.firstAxis; axis < maxAxes; ++axis) {
        offset[axis] = static_cast<int>(std::lround(shift[axis]));
        if ((choice >> (lastAxis - axis)) % 2 == 1)
          offset[axis] += offset[axis] < 0 ? grid_.extents[axis] : -grid_.extents[axis];
      }
      if (leavesOverlap(offset)) aliases.push_back(offset);
    }
    return aliases;
  }

  /// The peak that remains between the parts that overlap at a whole offset.
  std::optional<CorrelationPeak> remainderAt(const Position& offset, double whitening) const {
    if (!leavesOverlap(offset)) return std::nullopt;
    const std::vector<int>& axes = job_.transform().axes;
    Region first = job_.transform().region, second = first;
    for (std::size_t index = 0; index < axes.size(); ++index) {
      const Index move = offset[maxAxes - axes.size() + index];
      Range& own = first[axes[index]];
      const Index whole = own.length() - std::abs(move), length = previousFastLength(whole);
      own.begin += std::max<Index>(0, -move) + (whole - length) / 2;
      own.end = own.begin + length;
      second[axes[index]] = {own.begin + move, own.end + move};
    }
    if (isConstant(job_.data(), first) || isConstant(other_, second)) return std::nullopt;
    return peaksIn(job_.with(Recipe(job_.recipe()).add(RegionStep{first})), second, WindowKind::Hann,
                   {whitening}, true)
        .front();
  }

  /// Moves the offset until less than a sample remains.
  std::optional<Match> inOverlap(Position offset, bool isSmoothGuess) const {
    double whitening = isSmoothGuess ? smoothWhitening : usualWhitening;
    for (int round = 0; round < 5; ++round) {
      auto peak = remainderAt(offset, whitening);
      if (!peak || judged(*peak).confidence < 0.25) return std::nullopt;
      if (isSmooth(*peak) && std::exchange(whitening, smoothWhitening) != smoothWhitening) continue;
      const bool rests = std::ranges::all_of(peak->shift, [](double part) { return std::abs(part) < 0.75; });
      if (rests) return withoutPull(offset, *peak, whitening);
      for (int axis = 0; axis < maxAxes; ++axis)
        offset[axis] += static_cast<int>(std::lround(peak->shift[axis]));
    }
    return std::nullopt;
  }

  /// Under the window a smooth body moves by only a share of its shift. One sample more shows that share.
  Match withoutPull(const Position& offset, const CorrelationPeak& peak, double whitening) const {
    Match match = judged(peak);
    Position beyond = offset;
    for (int axis = grid_.firstAxis; axis < maxAxes; ++axis) {
      const int length = grid_.extents[axis] - std::abs(offset[axis]);
      if (length > 8 && (whitening == smoothWhitening || pullOn(peak, length) > 0.05))
        beyond[axis] += peak.shift[axis] < 0 ? -1 : 1;
    }
    const auto next = beyond != offset ? remainderAt(beyond, whitening) : std::nullopt;
    for (int axis = 0; axis < maxAxes; ++axis) {
      const int step = beyond[axis] - offset[axis];
      const double share = next && step != 0 ? (peak.shift[axis] - next->shift[axis]) * step : 1;
      match.peak.shift[axis] = offset[axis] + peak.shift[axis] / std::clamp(share, 0.2, 1.5);
      match.confidence = std::min(match.confidence, std::max(0.0, 2.5 * share));
    }
    return match;
  }

  Lab& lab_;
  const Job& job_;
  const Array& other_;
  Grid grid_;
};

void addShift(Report& report, const Job& job, const std::vector<double>& shift) {
  const std::vector<std::string> names = axisNames(axesFrom(0, job.data().rank()), job.data().rank());
  report.values.push_back({"shift", "shift", "px", shift, names});
  const std::vector<int>& axes = job.transform().axes;
  const auto metric = findMetric(job.calibration(), axes);
  if (!metric || metric->unit == "px") return;
  std::vector<double> distance(shift.size());
  for (std::size_t index = 0; index < axes.size(); ++index)
    distance[axes[index]] = shift[axes[index]] * metric->spacing[index];
  report.values.push_back({"distance", "distance", metric->unit, distance, names});
  report.values.push_back({.key = "unit", .data = metric->unit});
}

struct Correlate {
  static constexpr MethodInfo info{
      .about = {"correlate", "Correlation", "The shift between two files, such that B(x) = A(x - shift)"},
      .example = "correlate a.tif b.tif -o correlation.tif",
      .stepFlags = "--axes --roi",
      .image = "correlation",
      .aim = MethodInfo::Aim::Compare};

  OtherInput other;

  void parameters(Parameters& declare) {
    declare("with", other, {.help = "B. Without it a file is correlated with itself"});
  }

  static Report run(Lab& lab, const MethodInputs& inputs) {
    const Job& job = *inputs.job;
    const Array& second = inputs.other() != nullptr ? *inputs.other() : job.data();
    Demand demand;
    const CrossSpace plain(demand, job, second, WindowKind::None);
    // An array is not shifted against itself.
    const bool isItself = second.token() == job.data().token();
    const auto match = isItself ? ShiftFinder::Match{.confidence = 1} : ShiftFinder(lab, job, second).find();
    const std::vector<int>& axes = job.transform().axes;
    std::vector<double> shift(job.data().rank());
    for (std::size_t index = 0; index < axes.size(); ++index)
      shift[axes[index]] = std::round(100 * match.peak.shift[maxAxes - axes.size() + index]) / 100 + 0.0;

    Report report = reportOn(job);
    addShift(report, job, shift);
    report.values.push_back({"confidence", "confidence", "", std::round(100 * match.confidence) / 100});
    if (match.confidence < 0.5)
      report.notices.emplace_back(
          "the shift is in doubt: the arrays may be unrelated, overlap too little, or repeat as a lattice "
          "does");
    report.isImageCentred = true;
    if (!inputs.wantsImage && !isItself) return report;
    demand.output(plain.frame.bytes());
    lab.tidy();
    lab.run(demand, {.provisional = job.provisional}, [&](Workbench& bench) {
      if (inputs.wantsImage) report.image = correlationOf(bench, plain);
    });
    return report;
  }
};

}  // namespace

Method correlateMethod() { return methodOf<Correlate>(); }

}  // namespace fscope
