#include "ui/plots/figure.h"

#include <QBuffer>
#include <QIODevice>
#include <QPageSize>
#include <QPdfWriter>
#include <QSizeF>

#include "core/io/atomic_file.h"
#include "ui/model/wording.h"

namespace fscope::ui {

QImage toImage(const Figure& figure) {
  QImage image(figure.size * figurePixelRatio, QImage::Format_RGB32);
  image.setDevicePixelRatio(figurePixelRatio);
  image.fill(Qt::white);
  figure.print(image);
  image.setDevicePixelRatio(1);
  return image;
}

void savePicture(const QImage& picture, const QString& path) {
  QBuffer encoded;
  if (!picture.save(&encoded, "PNG")) fail("{}: the picture could not be encoded", path);
  writeTextFile(toPath(path), encoded.data().toStdString());
}

void saveFigure(const Figure& figure, const QString& path) {
  if (path.endsWith(".png", Qt::CaseInsensitive)) return savePicture(toImage(figure), path);
  if (!path.endsWith(".pdf", Qt::CaseInsensitive)) fail("{}: a figure is written as .png or .pdf", path);
  QBuffer encoded;
  encoded.open(QIODevice::WriteOnly);
  QPdfWriter writer(&encoded);
  writer.setCreator("FourierScope");
  writer.setResolution(96);
  writer.setPageSize(QPageSize(QSizeF(figure.size) * 0.75, QPageSize::Point, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  figure.print(writer);
  writeTextFile(toPath(path), encoded.data().toStdString());
}

}  // namespace fscope::ui
