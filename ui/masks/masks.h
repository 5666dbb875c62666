#pragma once

#include "ui/masks/mask_controls.h"

// The controls of all masks that cover an area. These do nothing for a step of another stage.
namespace fscope::ui {

/// In the order of the toolbar.
const std::vector<const Tool*>& allTools();

void addOutline(const Operation& operation, const SpectrumMap& map, bool isSelected,
                std::vector<Mark>& marks);

/// Takes hold of a mask that is there. With a drawing tool, only masks of its own kind are in the way.
std::optional<Gesture> grabMask(const Press& press, const Tool& tool);

/// Draws a mask with the tool. `peak` is the pressed point, or that of a peak close to it.
std::optional<Gesture> drawMask(const Press& press, const Tool& tool, bool keep, QPointF peak);

std::string maskCaption(const Operation& operation, const Job& job);
void adaptMaskFields(Operation& operation, const Job& job, FormFields& fields);
std::vector<StepOffer> maskOffers(const Operation& kind);

}  // namespace fscope::ui
