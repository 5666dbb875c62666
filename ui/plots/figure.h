#pragma once

#include <QImage>
#include <QPaintDevice>
#include <QSize>
#include <QString>
#include <functional>

#include "ui/model/paths.h"

namespace fscope::ui {

/// Something that can be printed, dark on white whatever the window's palette.
struct Figure {
  QSize size;  ///< In logical pixels, of which an inch has 96.
  std::function<void(QPaintDevice&)> print;
  double pixelRatio = 3;  ///< Pixels of its image for each logical one.
};

/// How a picture becomes a figure.
struct FigureStyle {
  static constexpr int logicalDpi = 96;

  /// Only the picture, with one pixel for each sample. Then nothing else counts.
  bool isBare = false;
  bool axes = true;
  bool colourBar = true;
  bool title = true;
  bool marks = true;
  bool scaleBar = true;
  bool inset = false;  ///< Of the spectrum, on an image or a result.
  bool spotLabels = false;
  QString text;
  int width = 130;  ///< In millimetres.
  int dpi = 300;
};

QImage toImage(const Figure& figure);

/// As PNG, whole or not at all.
void savePicture(const QImage& picture, const Path& path);

/// PNG, PDF or SVG, by the extension, whole or not at all.
void saveFigure(const Figure& figure, const Path& path);

}  // namespace fscope::ui
