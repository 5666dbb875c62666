#pragma once

#include <QRect>
#include <QWidget>

namespace fscope::ui {

/// Where the inside of a window can lie on the widget's screen, clear of its frame and the desktop's panels.
QRect roomFor(const QWidget& widget);

/// Moves and shrinks a window that is not yet shown into that room. One that must give up some of its size
/// and would nearly fill the screen is maximised: under Wayland only the desktop knows where its panels are.
void fitToScreen(QWidget& window);

}  // namespace fscope::ui
