#pragma once

#include <QColor>

#include "ui/model/settings.h"

namespace fscope::ui {

/// Gives the application its flat style and a palette. System is whichever is closer to the desktop's.
void applyTheme(Theme theme);

QColor withAlpha(QColor colour, int alpha);

}  // namespace fscope::ui
