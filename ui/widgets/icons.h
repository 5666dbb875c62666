#pragma once

#include <QIcon>
#include <optional>

namespace fscope::ui {

/// The first seven are those of the tools, in their order.
enum class Icon { Pan, Region, Spot, Ring, Wedge, Lattice, Line, Open, Export, Play, Pause, Close };

/// Drawn when it is needed, so that it is sharp at any scale and follows the palette.
QIcon drawnIcon(Icon icon, std::optional<Icon> whenChecked = {});

}  // namespace fscope::ui
