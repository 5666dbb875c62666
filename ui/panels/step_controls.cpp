#include "ui/panels/step_controls.h"

#include <fmt/ranges.h>

#include <bit>

#include "core/parameters/typed_values.h"
#include "ui/masks/masks.h"
#include "ui/model/paths.h"

namespace fscope::ui {
namespace {

struct StepCaption {
  const Job& job;

  std::string operator()(const TransformStep& step) const {
    const std::string name = step.basis == Basis::Fourier ? "Fourier" : "Cosine";
    const std::string blocks = step.block > 0 ? fmt::format(", blocks of {}", step.block) : "";
    return fmt::format("{} over {}{}", name, axesLabel(job.calibration(), job.transform().axes), blocks);
  }
  std::string operator()(const InverseStep&) const { return std::string(InverseStep::about.title); }
  std::string operator()(const RegionStep& step) const {
    return "Region " + formatShape(lengthsOfBox(step.ranges), "×");
  }
  std::string operator()(const WindowStep& step) const {
    return fmt::format("Window: {}", titleOf(step.window));
  }
  std::string operator()(const PadStep& step) const {
    return "Pad to " + (step.lengths.empty() ? "a fast size" : formatShape(step.lengths, "×"));
  }
  std::string operator()(const AverageStep& step) const {
    if (step.tile == 0) return step.frames ? "Power density" : "No averaging";
    return fmt::format("Average tiles of {}", step.tile);
  }

  std::string operator()(const UndersampleStep& step) const {
    return fmt::format("Keep one line in {}", step.factor);
  }
  /// Its title and its first parameter.
  template <class Kind>
  std::string operator()(Kind step) const {
    if (Kind::stage == Stage::Area) return maskCaption(step, job);
    if constexpr (Kind::stage == Stage::Factor)
      return fmt::format("{}: {}", Kind::about.title, Path(step.file.path).filename().native());
    const FormFields fields = declaredFields(parametersOf(step));
    return fields.empty() ? std::string(Kind::about.title)
                          : fmt::format("{}: {}", Kind::about.title, fields.front().value);
  }
};

void adaptTransformFields(const TransformStep& step, const Job& job, FormFields& fields) {
  // The toolbar has the first two.
  std::erase_if(fields, [&](const FormField& field) {
    return field.key == "basis" || field.key == "axes" ||
           (field.key == "block" && step.basis != Basis::Cosine) ||
           (field.key == "overlap" && step.block == 0) ||
           (field.key == "edges" && (step.basis != Basis::Fourier || job.transform().stored));
  });
  for (const auto& [key, name] : {std::pair("precision", nameOf(job.transform().precision)),
                                  std::pair("norm", nameOf(job.transform().norm))}) {
    FormField& field = *std::ranges::find(fields, key, &FormField::key);
    if (field.value.isEmpty()) field.choices.front().first = say("auto ({})", name);
  }
}

FormFields rangeFields(Region& ranges, const Job& job) {
  const Region whole = resolveRanges({}, job.data().shape());
  Region shown = ranges;
  if (shown.size() < whole.size())
    shown.insert(shown.begin(), whole.begin(), whole.end() - std::ssize(ranges));
  FormFields fields;
  for (int axis = 0; axis < std::ssize(shown); ++axis) {
    fields.push_back({"ranges", say("Range {}", axisLabel(job.calibration(), axis)),
                      "The first sample, and the one after the last", text(formatRegion({shown[axis]})),
                      [&ranges, shown, axis](const std::string& typed) {
                        const Region given = parseRegion(typed);
                        if (given.size() != 1) fail("'{}' is not one range, such as 10:74", typed);
                        // Leading axes that were left out stay so, and the recipe suits stacks of any length.
                        const auto first = std::min<Index>(axis, std::ssize(shown) - std::ssize(ranges));
                        ranges.assign(shown.begin() + first, shown.end());
                        ranges[axis - first] = given.front();
                      }});
  }
  return fields;
}

Operation middleRegion(const Job& job) {
  RegionStep region;
  const int rank = job.data().rank();
  for (int axis = 0; axis < rank; ++axis) {
    const Index length = job.data().shape()[axis];
    const Range before = job.transform().region[axis];
    // Leaving out whole leading axes lets the recipe suit stacks of any length.
    if (axis < rank - 2 && before.length() == length && region.ranges.empty()) continue;
    region.ranges.push_back(axis < rank - 2 ? before : Range{length / 4, length - length / 4});
  }
  return region;
}

Operation firstAverage(const Job& job) {
  Index shortest = 512;
  for (const int axis : job.transform().axes)
    shortest = std::min(shortest, job.transform().region[axis].length());
  return AverageStep{
      static_cast<Index>(std::bit_floor(static_cast<std::size_t>(std::max<Index>(2, shortest / 2)))), true};
}

/// A fiftieth of the range of some of the samples.
Operation firstThreshold(const Job& job) {
  const Array& data = job.data();
  Interval span{HUGE_VAL, -HUGE_VAL};
  const Index count = data.isSupplied() ? data.size() / data.shape()[0] : data.size();
  for (Index at = 0; at < count; at += count / 4001 + 1)
    span = {std::min(span.low, data.at(at).real()), std::max(span.high, data.at(at).real())};
  return ThresholdStep{(span.high - span.low) / 50};
}

struct StepOffers {
  using Offers = std::vector<StepOffer>;

  Offers operator()(const TransformStep&) const { return {}; }
  Offers operator()(const DetrendStep&) const { return {}; }
  Offers operator()(const WindowStep&) const { return {}; }
  Offers operator()(const PadStep&) const { return {}; }
  Offers operator()(const RegionStep&) const { return {{"Region", middleRegion}}; }
  Offers operator()(const AverageStep&) const { return {{"Average tiles", firstAverage}}; }
  Offers operator()(const ThresholdStep&) const { return {{"Threshold", firstThreshold}}; }

  /// With its defaults.
  template <class Kind>
  Offers operator()(const Kind& step) const {
    if (Kind::stage == Stage::Area) return maskOffers(step);
    return {{text(Kind::about.title) + (Kind::stage == Stage::Factor ? "…" : ""),
             [step](const Job&) { return step; }}};
  }
};

}  // namespace

QString describe(const Operation& operation, const Job& job) {
  try {
    return text(std::visit(StepCaption{job}, operation));
  } catch (const Error&) {
    // Only a step that is switched off can be in a unit that the data lack.
    return "Mask for other data";
  }
}

FormFields fieldsOf(Operation& operation, const Job& job) {
  FormFields fields = declaredFields(parametersOf(operation));
  try {
    if (const auto* transform = std::get_if<TransformStep>(&operation))
      adaptTransformFields(*transform, job, fields);
    if (auto* region = std::get_if<RegionStep>(&operation)) fields = rangeFields(region->ranges, job);
    adaptMaskFields(operation, job, fields);
    return fields;
  } catch (const Error&) {
    return declaredFields(parametersOf(operation));  // It is switched off, and is for other data.
  }
}

std::vector<StepOffer> offersOf(const Operation& kind) { return std::visit(StepOffers(), kind); }

}  // namespace fscope::ui
