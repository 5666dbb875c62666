#include "ui/views/made_picture.h"

#include <QTransform>

namespace fscope::ui {

QRectF MadePicture::cover() const {
  const PictureRequest& request = key.request;
  const auto columns = static_cast<double>(shape[request.columnAxis]);
  const auto rows = static_cast<double>(request.rowAxis < 0 ? 1 : shape[request.rowAxis]);
  return QTransform::fromScale(1 / columns, 1 / rows)
      .mapRect(
          QRectF(request.columns.begin, request.rows.begin, request.columns.length(), request.rows.length()));
}

}  // namespace fscope::ui
