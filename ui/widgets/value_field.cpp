#include "ui/widgets/value_field.h"

#include <QKeySequence>
#include <QRegularExpression>
#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "ui/model/quantities.h"
#include "ui/widgets/controls.h"

namespace fscope::ui {

ValueField::ValueField(const QString& name, const QString& tip, Receiver receiver)
    : receiver_(std::move(receiver)) {
  named(this, name, tip);
  connect(this, &QLineEdit::editingFinished, this, [this] {
    if (isModified()) enter(text());
  });
}

void ValueField::showValue(const QString& value) {
  if (std::exchange(value_, value) == value) return;
  setText(value);
  setCursorPosition(0);
}

void ValueField::enter(const QString& typed) {
  setModified(false);
  receiver_(typed.trimmed().toStdString());
  setText(value_);
}

bool ValueField::event(QEvent* event) {
  // Unless something is being typed, undo is for the steps, and Ctrl+E exports.
  if (event->type() == QEvent::ShortcutOverride && !isModified()) {
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo) ||
        key->keyCombination() == (Qt::CTRL | Qt::Key_E))
      return false;
  }
  return QLineEdit::event(event);
}

void ValueField::keyPressEvent(QKeyEvent* event) {
  const int sign = event->key() == Qt::Key_Up ? 1 : event->key() == Qt::Key_Down ? -1 : 0;
  const auto shown = parseQuantity(text().toStdString());
  if (sign == 0 || !shown || text().contains(QRegularExpression("[,:×]"))) {
    QLineEdit::keyPressEvent(event);
    return;
  }
  const double size = std::abs(shown->first);
  const bool isWhole = size == std::round(size) && size < 1000;
  const double step = isWhole ? 1 : placeOfDigit(size, 2);
  enter(say("{} {}", number(shown->first + sign * step, 7), shown->second));
}

}  // namespace fscope::ui
