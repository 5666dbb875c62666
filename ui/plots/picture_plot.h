#pragma once

#include <QPaintEvent>
#include <QSize>
#include <QTimer>
#include <QWidget>
#include <memory>

#include "ui/plots/figure.h"
#include "ui/plots/scene.h"

namespace fscope::ui {

/// Draws a scene: the picture in its axes, with a colour bar and marks. It takes no input.
class PicturePlot : public QWidget {
 public:
  explicit PicturePlot(QWidget* parent = nullptr);
  ~PicturePlot() override;

  const Scene& scene() const { return scene_; }
  /// Until repaintScene() or repaintSoon(), the screen keeps the old one.
  void setScene(Scene scene);
  void repaintScene();

  /// Leaves a moment for a picture that is on its way, so that one painting serves the whole frame.
  void repaintSoon();

  Framing framing() const { return framingOf(scene_, size()); }
  Framing framingOf(const Scene& scene, QSize size) const;

  /// The scene in a size that wraps its frame, with a scale bar and without handles.
  Figure figureOf(Scene scene);

  /// Whether the scene as it is now has been painted.
  bool isPainted() const { return isPainted_; }

  /// How often it was painted with a picture that it had not painted before.
  int framesPainted() const { return framesPainted_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  class Parts;

  Scene scene_;
  std::unique_ptr<Parts> parts_;
  QTimer repaintClock_;
  qint64 paintedPicture_ = 0;
  int framesPainted_ = 0;
  bool isPainted_ = false;
};

}  // namespace fscope::ui
