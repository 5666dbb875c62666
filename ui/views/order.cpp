#include "ui/views/order.h"

#include <QTransform>

namespace fscope::ui {

Content contentOf(const Document& document, Layer layer) {
  const Job& job = document.job();
  Content content{document.dataId(), layer};
  if (layer == Layer::Image && !job.transform().stored) return content;
  content.transform = layer == Layer::Spectrum ? job.transform() : job.transform().plain();
  if (layer == Layer::Spectrum && !job.transform().isAveraged()) return content;
  content.calibration = job.calibration();
  if (layer == Layer::Spectrum || layer == Layer::Image) return content;
  for (const Step& step : job.recipe().steps) {
    if (step.enabled && isMask(step.operation)) content.masks.push_back(step);
  }
  return content;
}

QRectF Delivery::cover() const {
  const PictureRequest& request = order.request;
  const auto columns = static_cast<double>(shape[request.columnAxis]);
  const auto rows = static_cast<double>(request.rowAxis < 0 ? 1 : shape[request.rowAxis]);
  return QTransform::fromScale(1 / columns, 1 / rows)
      .mapRect(
          QRectF(request.columns.begin, request.rows.begin, request.columns.length(), request.rows.length()));
}

}  // namespace fscope::ui
