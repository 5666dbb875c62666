#include "ui/plots/figure.h"

#include <QBuffer>
#include <QIODevice>
#include <QPageSize>
#include <QPdfWriter>
#include <QSizeF>
#include <QSvgGenerator>

#include "core/data/text.h"
#include "core/io/atomic_file.h"
#include "ui/model/wording.h"

namespace fscope::ui {

QImage toImage(const Figure& figure) {
  QImage image(figure.size * figure.pixelRatio, QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  image.setDevicePixelRatio(figure.pixelRatio);
  image.fill(Qt::white);
  figure.print(image);
  image.setDevicePixelRatio(1);
  image.setDotsPerMeterX(qRound(figure.pixelRatio * FigureStyle::logicalDpi / 0.0254));
  image.setDotsPerMeterY(image.dotsPerMeterX());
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
  QBuffer encoded;
  encoded.open(QIODevice::WriteOnly);
  if (extension == ".pdf") {
    QPdfWriter writer(&encoded);
    writer.setCreator("FourierScope");
    writer.setResolution(FigureStyle::logicalDpi);
    writer.setPageSize(QPageSize(QSizeF(figure.size) * 0.75, QPageSize::Point, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    figure.print(writer);
  } else if (extension == ".svg") {
    QSvgGenerator writer;
    writer.setOutputDevice(&encoded);
    writer.setTitle("Figure");
    writer.setDescription("FourierScope");
    writer.setResolution(FigureStyle::logicalDpi);
    writer.setSize(figure.size);
    writer.setViewBox(QRect({}, figure.size));
    figure.print(writer);
  } else {
    fail("{}: a figure is written as .png, .pdf or .svg", path.native());
  }
  writeTextFile(path, encoded.data().toStdString());
}

}  // namespace fscope::ui
