#include "ui/widgets/screen_fit.h"

#include <QMargins>
#include <QScreen>
#include <QSize>
#include <algorithm>

namespace fscope::ui {

QRect roomFor(const QWidget& widget) {
  // A frame is known only once its window is shown, so this allows for a large one.
  constexpr QMargins frame(4, 40, 4, 8);
  return widget.screen()->availableGeometry() - frame;
}

void fitToScreen(QWidget& window) {
  const QRect room = roomFor(window);
  const QRect wanted = window.geometry();
  if (window.isMaximized() || window.isFullScreen() || room.contains(wanted)) return;
  const QSize size = wanted.size().boundedTo(room.size());
  window.resize(size);
  // The desktop places a window that has no place yet.
  if (window.testAttribute(Qt::WA_Moved)) {
    window.setGeometry(std::clamp(wanted.left(), room.left(), room.right() + 1 - size.width()),
                       std::clamp(wanted.top(), room.top(), room.bottom() + 1 - size.height()), size.width(),
                       size.height());
  }
  if (size != wanted.size() && size.width() > 0.8 * room.width() && size.height() > 0.8 * room.height())
    window.setWindowState(Qt::WindowMaximized);
}

}  // namespace fscope::ui
