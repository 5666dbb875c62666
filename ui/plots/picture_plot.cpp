#include "ui/plots/picture_plot.h"

namespace fscope::ui {

PicturePlot::PicturePlot(QWidget* parent) : QWidget(parent) {
  repaintClock_.setSingleShot(true);
  connect(&repaintClock_, &QTimer::timeout, this, &PicturePlot::repaintScene);
}

void PicturePlot::setScene(Scene scene) {
  if (scene == scene_) return;
  scene_ = std::move(scene);
  isPainted_ = false;
}

void PicturePlot::repaintScene() {
  repaintClock_.stop();
  if (!isPainted_) update();
}

void PicturePlot::repaintSoon() {
  if (!repaintClock_.isActive()) repaintClock_.start(16);
}

void PicturePlot::paintEvent(QPaintEvent*) {
  painter_.draw(*this, size(), scene_, &palette());
  isPainted_ = true;
  const qint64 picture = scene_.picture.image.cacheKey();
  if (std::exchange(paintedPicture_, picture) != picture && picture != 0) ++framesPainted_;
}

}  // namespace fscope::ui
