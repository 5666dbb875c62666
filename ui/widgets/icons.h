#pragma once

#include <QIcon>
#include <optional>

#include "ui/model/tool.h"

namespace fscope::ui {

enum class Icon { Open, Export, Play, Pause, Close, Folded, Unfolded };

/// Drawn when it is needed, so that it is sharp at any scale and follows the palette.
QIcon drawnIcon(Icon icon, std::optional<Icon> whenChecked = {});
QIcon drawnIcon(const Tool& tool);

}  // namespace fscope::ui
