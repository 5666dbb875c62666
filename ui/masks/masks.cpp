#include "ui/masks/masks.h"

#include "ui/masks/brush.h"
#include "ui/masks/lattice.h"
#include "ui/masks/rectangle.h"
#include "ui/masks/ring.h"
#include "ui/masks/spot.h"
#include "ui/masks/wedge.h"

namespace fscope::ui {
namespace {

constexpr QColor removingColour(255, 105, 105);
constexpr QColor keepingColour(120, 235, 255);

/// Calls `use` with the mask's controls and the mask.
void withControls(auto& operation, const auto& use) {
  std::visit(
      [&]<class Kind>(Kind& step) {
        if constexpr (Kind::stage == Stage::Area) use(MaskControls<std::remove_const_t<Kind>>(), step);
      },
      operation);
}

/// Nothing if the plane has no transformed axis.
std::optional<MaskPress> inSpectrum(const Press& press) {
  const SpectrumMap map(press.document.job(), press.plane);
  return map.showsFrequencies() ? std::optional(MaskPress{press, map}) : std::nullopt;
}

}  // namespace

const std::vector<const Tool*>& allTools() {
  static const std::vector<const Tool*> tools = [] {
    std::vector<const Tool*> all{&panTool, &regionTool};
    for (const Operation& kind : allSteps())
      withControls(kind, [&]<class Controls>(Controls, const auto&) { all.push_back(&Controls::tool); });
    all.insert(all.end(), {&pickTool, &rulerTool, &boxTool, &lineTool});
    return all;
  }();
  return tools;
}

void addOutline(const Operation& operation, const SpectrumMap& map, bool isSelected,
                std::vector<Mark>& marks) {
  withControls(operation, [&]<class Controls>(Controls, const auto& mask) {
    for (const QPainterPath& path : Controls::outline(mask, map))
      marks.push_back(
          {.colour = mask.style.keep ? keepingColour : removingColour, .strong = isSelected, .path = path});
  });
}

std::optional<Gesture> grabMask(const Press& press, const Tool& tool) {
  const auto place = inSpectrum(press);
  if (!place || tool == lineTool || tool.placesProbes) return std::nullopt;
  const std::vector<Step>& steps = press.document.recipe().steps;
  std::optional<Gesture> hold;
  for (int step = static_cast<int>(steps.size()); !hold && step-- > 0;) {
    withControls(steps[step].operation, [&]<class Controls>(Controls, const auto& mask) {
      const bool isOwn = tool == Controls::tool;
      if (steps[step].enabled && (isOwn || !tool.drawsMasks))
        hold = Controls::grip(mask, *place, isOwn || step == press.document.selectedStep());
    });
    if (hold) hold->step = step;
  }
  return hold;
}

std::optional<Gesture> drawMask(const Press& press, const Tool& tool, bool keep, QPointF peak) {
  const auto place = inSpectrum(press);
  if (!place || !press.document.job().canInvert()) return std::nullopt;
  std::optional<Gesture> gesture;
  for (const Operation& kind : allSteps()) {
    withControls(kind, [&]<class Controls>(Controls, const auto&) {
      if (tool == Controls::tool) gesture = Controls::draw(*place, {.keep = keep}, peak);
    });
  }
  if (gesture) gesture->actsAtOnce = true;
  return gesture;
}

std::string maskCaption(const Operation& operation, const Job& job) {
  std::string caption;
  withControls(operation,
               [&]<class Controls>(Controls, const auto& mask) { caption = Controls::caption(mask, job); });
  return caption;
}

void adaptMaskFields(Operation& operation, const Job& job, FormFields& fields) {
  withControls(operation, [&]<class Controls>(Controls, auto& mask) {
    Controls::adaptFields(mask, job, fields);
    replaceField(fields, "keep", {});
    fields.push_back({"keep",
                      "Action",
                      "What happens to the frequencies inside",
                      mask.style.keep ? "keep" : "remove",
                      [&mask](const std::string& typed) { mask.style.keep = typed == "keep"; },
                      {{"remove", "remove"}, {"keep", "keep"}}});
  });
}

std::vector<StepOffer> maskOffers(const Operation& kind) {
  std::vector<StepOffer> offers;
  withControls(kind, [&]<class Controls>(Controls, const auto&) { offers = Controls::offers(); });
  return offers;
}

}  // namespace fscope::ui
