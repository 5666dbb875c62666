#pragma once

#include <QColor>
#include <QPainter>
#include <QRect>
#include <QString>
#include <vector>

#include "core/shading/shading.h"

namespace fscope::ui {

/// Round values of a range, in one notation and in at most five characters each.
struct ColourTicks {
  struct Tick {
    double value;
    QString label;
  };

  std::vector<Tick> ticks;
  /// What the labels have in common, such as "×10³" or "×10⁻³ + 1000".
  QString common;
};

/// About `most` of them, or fewer.
ColourTicks colourTicksOf(Interval range, bool logarithmic, int most);

/// The room that the bar and its labels take beside a picture.
int colourBarRoom(const QFontMetrics& metrics);

/// To the right of `frame`. Its ticks are notches in the bar, where none can be read as a minus sign.
void paintColourBar(QPainter& painter, const QRect& frame, const Shading& shading, const ColourTicks& ticks,
                    const QColor& ink);

}  // namespace fscope::ui
