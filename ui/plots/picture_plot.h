#pragma once

#include <QPaintEvent>
#include <QSize>
#include <QTimer>
#include <QWidget>

#include "ui/plots/scene_painter.h"

namespace fscope::ui {

/// Shows a scene. It takes no input.
class PicturePlot : public QWidget {
 public:
  explicit PicturePlot(QWidget* parent = nullptr);

  const Scene& scene() const { return scene_; }
  /// Until repaintScene() or repaintSoon(), the screen keeps the old one.
  void setScene(Scene scene);
  void repaintScene();

  /// Leaves a moment for a picture that is on its way, so that one painting serves the whole frame.
  void repaintSoon();

  Framing framing() const { return framingOf(scene_, size()); }
  /// The size that the picture may fill.
  QSize room() const { return size().shrunkBy(marginsOf(scene_)); }

  /// Whether the scene as it is now has been painted.
  bool isPainted() const { return isPainted_; }

  /// How often it was painted with a picture that it had not painted before.
  int framesPainted() const { return framesPainted_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Scene scene_;
  ScenePainter painter_;
  QTimer repaintClock_;
  qint64 paintedPicture_ = 0;
  int framesPainted_ = 0;
  bool isPainted_ = false;
};

}  // namespace fscope::ui
