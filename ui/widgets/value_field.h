#pragma once

#include <QEvent>
#include <QKeyEvent>
#include <QLineEdit>
#include <QSize>
#include <QString>
#include <functional>
#include <string>

namespace fscope::ui {

/// A line of text that acts on Enter or when it loses the focus. The arrow keys step a leading number.
class ValueField : public QLineEdit {
 public:
  using Receiver = std::function<void(const std::string& typed)>;

  /// After `receiver` the field goes back to the value that it was last told to show.
  ValueField(const QString& name, const QString& tip, Receiver receiver);

  /// Leaves what the user is typing alone, unless the value has changed.
  void showValue(const QString& value);
  const QString& value() const { return value_; }

  QSize sizeHint() const override {
    return {fontMetrics().horizontalAdvance("0.00000 nm"), QLineEdit::sizeHint().height()};
  }

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void enter(const QString& typed);

  Receiver receiver_;
  QString value_;
};

}  // namespace fscope::ui
