#pragma once

#include <QImage>
#include <QPaintDevice>
#include <QSize>
#include <functional>

#include "ui/model/paths.h"

namespace fscope::ui {

/// Something that can be printed, dark on white whatever the window's palette.
struct Figure {
  QSize size;  ///< In logical pixels.
  std::function<void(QPaintDevice&)> print;
};

/// Pixels of a figure's image for each logical one.
inline constexpr int figurePixelRatio = 3;

QImage toImage(const Figure& figure);

/// As PNG, whole or not at all.
void savePicture(const QImage& picture, const Path& path);

/// PDF or PNG, by the extension, whole or not at all.
void saveFigure(const Figure& figure, const Path& path);

}  // namespace fscope::ui
