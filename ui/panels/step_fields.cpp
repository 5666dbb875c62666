#include "ui/panels/step_fields.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "ui/model/mask_units.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {
namespace {

using Typed = const std::string&;

std::vector<double> readBins(Typed typed) {
  std::vector<double> bins;
  for (const std::string_view piece : split(typed, ',')) bins.push_back(readNumber(std::string(trim(piece))));
  return bins;
}

template <class Enum>
Choices namedChoices() {
  Choices choices = choicesOf<Enum>();
  for (auto& [caption, value] : choices) value = caption;
  return choices;
}

/// Collects the fields of one step.
template <class Kind>
struct FieldList {
  Kind step;
  const Job& job;
  std::vector<StepField> fields;

  template <class Change>
  StepField& add(const QString& label, const QString& tip, const std::string& value, const Change& change,
                 Choices choices = {}) {
    const auto apply = [before = step, change](Typed typed) {
      Kind after = before;
      change(after, typed);
      return Operation(after);
    };
    return fields.emplace_back(StepField{"step-" + label.toLower().replace(' ', '-'), label, tip,
                                         std::move(choices), text(value), apply});
  }

  void addNumber(const QString& label, const QString& tip, double Kind::* member, std::string_view unit) {
    add(label, tip, fmt::format("{}{}", number(step.*member), unit),
        [member](Kind& kind, Typed typed) { kind.*member = readNumber(typed); });
  }

  void addCount(const QString& label, const QString& tip, Index Kind::* member) {
    add(label, tip, step.*member > 0 ? std::to_string(step.*member) : "",
        [member](Kind& kind, Typed typed) { kind.*member = readCount(typed); });
  }

  void addSwitch(const QString& label, const QString& tip, bool Kind::* member) {
    add(label, tip, step.*member ? "yes" : "no",
        [member](Kind& kind, Typed typed) { kind.*member = typed == "yes"; }, {{"yes", "yes"}, {"no", "no"}});
  }

  template <class Enum, class Member>
  void addName(const QString& label, const QString& tip, Enum shown, Member Kind::* member) {
    add(
        label, tip, nameOf(shown),
        [member](Kind& kind, Typed typed) { kind.*member = fromName<Enum>(typed); }, namedChoices<Enum>());
  }

  void addStyle() {
    add("Soft edge", "The width of the raised-cosine edge; 0 is a hard one",
        number(step.style.soft) + " bins",
        [](Kind& kind, Typed typed) { kind.style.soft = readNumber(typed); });
    add("Action", "What happens to the frequencies inside", step.style.keep ? "keep" : "remove",
        [](Kind& kind, Typed typed) { kind.style.keep = typed == "keep"; },
        {{"remove", "remove"}, {"keep", "keep"}});
  }

  /// `vectorOf` finds the frequency in a step whose unit is "px".
  template <class Find>
  void addFrequency(const QString& suffix, Find vectorOf) {
    step = inCyclesPerPixel(step, job);
    const std::vector<double> bins = job.binsOf(vectorOf(step), "px");
    const std::string unit = lengthUnit(job);
    add("Period" + suffix, "The spacing of the wave, in px or a length",
        quantity(periodOf(vectorOf(step), job, unit), unit),
        [vectorOf, unit, job = job](Kind& kind, Typed typed) {
          const auto [period, given] = readQuantity(typed);
          vectorOf(kind) = withPeriod(vectorOf(kind), job, period, given.empty() ? unit : given);
        });
    if (bins.size() > 1) {
      add("Angle" + suffix, "Of the wave vector, anticlockwise from x",
          number(job.frequencyOfBin(bins).angle) + "°", [vectorOf, job = job](Kind& kind, Typed typed) {
            vectorOf(kind) = withAngle(vectorOf(kind), job, readNumber(typed));
          });
    }
    std::vector<std::string> shown(bins.size());
    std::ranges::transform(bins, shown.begin(),
                           [](double bin) { return number(std::round(bin * 100) / 100, 8); });
    add("Bin" + suffix, "Signed bins from zero frequency, one for each transformed axis",
        fmt::format("{}", fmt::join(shown, ", ")), [vectorOf, job = job](Kind& kind, Typed typed) {
          vectorOf(kind) = cyclesPerPixel(readBins(typed), "bin", job);
        });
  }
};

void listFields(FieldList<TransformStep>& list) {
  const Transform& transform = list.job.transform();
  list.addName("Precision", "Of the arithmetic", transform.precision, &TransformStep::precision);
  list.addName("Norm", "Which direction is scaled, as in NumPy", transform.norm, &TransformStep::norm);
  if (list.step.basis == Basis::Cosine)
    list.addCount("Block", "The side of blocks that are transformed on their own. Empty means the whole.",
                  &TransformStep::block);
}

void listFields(FieldList<InverseStep>& list) {
  list.addSwitch("Centred", "Zero frequency is in the middle of the data", &InverseStep::shifted);
  list.addSwitch("Half", "The data are the half spectrum of a real signal", &InverseStep::half);
  if (list.step.half)
    list.addCount("Length", "The original length of the halved axis. Empty means the even one.",
                  &InverseStep::length);
}

void listFields(FieldList<RegionStep>& list) {
  const std::vector<Range> whole = resolveRanges({}, list.job.data().shape());
  std::vector<Range>& ranges = list.step.ranges;
  if (ranges.size() < whole.size())
    ranges.insert(ranges.begin(), whole.begin(), whole.end() - std::ssize(ranges));
  for (int axis = 0; axis < std::ssize(ranges); ++axis) {
    list.add(say("Range {}", axisLabel(list.job.calibration(), axis)),
             "The first sample, and the one after the last",
             fmt::format("{}:{}", ranges[axis].begin, ranges[axis].end),
             [axis](RegionStep& region, Typed typed) {
               const auto ends = split(typed, ':');
               if (ends.size() != 2) fail("'{}' is not a range such as 10:74", typed);
               region.ranges[axis] = {readCount(std::string(ends[0])), readCount(std::string(ends[1]))};
             });
  }
}

void listFields(FieldList<DetrendStep>& list) {
  list.addName("Trend", "What is subtracted before the transform", list.step.trend, &DetrendStep::trend);
}

void listFields(FieldList<WindowStep>& list) {
  list.addName("Window", "A filter's result never carries it", list.step.window, &WindowStep::window);
}

void listFields(FieldList<PadStep>& list) {
  list.add("Shape", "Such as 512x512, or 'fast' for the next lengths with small factors",
           list.step.lengths.empty() ? "fast" : formatShape(list.step.lengths),
           [](PadStep& pad, Typed typed) {
             pad.lengths = typed.empty() || typed == "fast" ? Shape{} : parseShape(typed);
           });
}

void listFields(FieldList<AverageStep>& list) {
  list.addCount("Tile", "The side of tiles that overlap by half. Empty means no tiles.", &AverageStep::tile);
  list.addSwitch("All frames", "Also average over the axes that are not transformed", &AverageStep::frames);
}

void listFields(FieldList<SpotStep>& list) {
  list.addFrequency({}, [](SpotStep& spot) -> std::vector<double>& { return spot.centre; });
  list.addNumber("Radius", "Of the spot", &SpotStep::radius, " bins");
  list.addStyle();
}

void listFields(FieldList<RingStep>& list) {
  const std::string unit = lengthUnit(list.job);
  const RingStep shown = inUnit(list.step, list.job, unit);
  for (const auto edge : {&RingStep::shortest, &RingStep::longest}) {
    list.add(edge == &RingStep::shortest ? "Shortest" : "Longest",
             "A period in px or a length. Empty leaves this side open.",
             shown.*edge ? quantity(*(shown.*edge), unit) : "",
             [edge, unit, job = list.job](RingStep& ring, Typed typed) {
               if (typed.empty()) return (ring.*edge).reset();
               const auto [period, given] = readQuantity(typed);
               ring = inUnit(ring, job, given.empty() ? unit : given);
               ring.*edge = period;
             });
  }
  list.addStyle();
}

void listFields(FieldList<WedgeStep>& list) {
  list.addNumber("Angle", "Of the wave vector, anticlockwise from x", &WedgeStep::angle, "°");
  list.addNumber("Width", "The full opening", &WedgeStep::width, "°");
  list.addStyle();
}

void listFields(FieldList<LatticeStep>& list) {
  for (int vector = 0; vector < std::ssize(list.step.vectors); ++vector) {
    list.addFrequency(say(" {:c}", 'a' + vector), [vector](LatticeStep& lattice) -> std::vector<double>& {
      return lattice.vectors[vector];
    });
  }
  list.addNumber("Radius", "Of each spot", &LatticeStep::radius, " bins");
  list.addStyle();
}

void listFields(FieldList<KeepLargestStep>& list) {
  list.add("Share", "Of all coefficients, the largest", number(100 * list.step.share) + " %",
           [](KeepLargestStep& keep, Typed typed) { keep.share = readNumber(typed) / 100; })
      .slider = {0.01, 100};
}

void listFields(FieldList<ThresholdStep>& list) {
  list.addNumber("Level", "Orthonormal coefficients up to this magnitude are removed", &ThresholdStep::level,
                 "");
  const double level = list.step.level > 0 ? list.step.level : 1;
  list.fields.back().slider = {level / 100, level * 100};
}

}  // namespace

std::vector<StepField> fieldsOf(const Operation& operation, const Job& job) {
  try {
    return std::visit(
        [&]<class Kind>(const Kind& step) {
          FieldList<Kind> list{step, job};
          listFields(list);
          return list.fields;
        },
        operation);
  } catch (const Error&) {
    return {};  // A mask that is switched off may be in a unit that the data lack.
  }
}

Choices axisChoices(const Calibration& calibration) {
  const auto rank = static_cast<int>(calibration.size());
  Choices choices;
  for (int count = rank; count > 0; --count) {
    for (unsigned members = 1; members < 1U << rank; ++members) {
      std::vector<int> axes;
      for (int axis = 0; axis < rank; ++axis) {
        if ((members >> (rank - 1 - axis) & 1) != 0) axes.push_back(axis);
      }
      if (std::ssize(axes) != count) continue;
      const std::string names = axesLabel(calibration, axes);
      const char* meaning = rank == 1          ? ""
                            : names == "x"     ? " (rows)"
                            : names == "y"     ? " (columns)"
                            : rank == 2        ? ""
                            : names == "y,x"   ? " (frames)"
                            : names == "z,y,x" ? " (volume)"
                                               : "";
      choices.emplace_back(say("Axes {}{}", names, meaning), text(formatAxes(axes, rank)));
    }
  }
  return choices;
}

}  // namespace fscope::ui
