#include "ui/plots/figure.h"

#include <QBuffer>
#include <QIODevice>
#include <QPageSize>
#include <QPdfWriter>
#include <QSizeF>

#include "core/data/text.h"
#include "core/io/atomic_file.h"
#include "ui/model/wording.h"

namespace fscope::ui {

QImage toImage(const Figure& figure) {
  QImage image(figure.size * figurePixelRatio, QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  image.setDevicePixelRatio(figurePixelRatio);
  image.fill(Qt::white);
  figure.print(image);
  image.setDevicePixelRatio(1);
  return image;
}

void savePicture(const QImage& picture, const Path& path) {
  QBuffer encoded;
  if (!picture.save(&encoded, "PNG")) fail("{}: the picture could not be encoded", path.native());
  writeTextFile(path, encoded.data().toStdString());
}

void saveFigure(const Figure& figure, const Path& path) {
  const std::string extension = lowerCase(path.extension().native());
  if (extension == ".png") return savePicture(toImage(figure), path);
  if (extension != ".pdf") fail("{}: a figure is written as .png or .pdf", path.native());
  QBuffer encoded;
  encoded.open(QIODevice::WriteOnly);
  QPdfWriter writer(&encoded);
  writer.setCreator("FourierScope");
  writer.setResolution(96);
  writer.setPageSize(QPageSize(QSizeF(figure.size) * 0.75, QPageSize::Point, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  figure.print(writer);
  writeTextFile(path, encoded.data().toStdString());
}

}  // namespace fscope::ui
