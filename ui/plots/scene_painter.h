#pragma once

#include <QMargins>
#include <QPaintDevice>
#include <QPalette>
#include <QSize>
#include <memory>

#include "ui/plots/scene.h"

namespace fscope::ui {

/// The room that a scene's dress takes around its picture.
QMargins marginsOf(const Scene& scene);

/// Where a scene's plane lies in a plot of this size.
Framing framingOf(const Scene& scene, QSize size);

/// Draws scenes whole: the picture in its axes, with a colour bar and marks.
class ScenePainter {
 public:
  ScenePainter();
  ~ScenePainter();

  /// Without a palette it prints, dark on whatever is there.
  void draw(QPaintDevice& device, QSize size, const Scene& scene, const QPalette* palette = nullptr);

 private:
  class Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace fscope::ui
