#pragma once

#include <QString>
#include <vector>

#include "ui/masks/mask_controls.h"

// How the window lists, edits and adds a step. Its declaration is enough for all three; some kinds refine
// that.
namespace fscope::ui {

/// One line for the list of steps.
QString describe(const Operation& operation, const Job& job);

/// The fields change `operation`, which must outlive them.
FormFields fieldsOf(Operation& operation, const Job& job);

/// None for the steps that the toolbar switches.
std::vector<StepOffer> offersOf(const Operation& kind);

}  // namespace fscope::ui
