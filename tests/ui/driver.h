#pragma once

#include <QApplication>
#include <QLabel>
#include <QPointF>
#include <QString>
#include <QStringList>
#include <QWidget>
#include <memory>

#include "ui/model/wording.h"
#include "ui/window/main_window.h"

namespace fscope::ui {

/// Makes the application, off screen unless QT_QPA_PLATFORM names a platform.
std::unique_ptr<QApplication> startApplication(char** arguments);

/// The name of the control or action that has this label.
QString controlName(const char* prefix, const QString& label);

/// A real window, worked through the mouse and the keyboard. Events enter where the window system's do, so
/// a control that is hidden or covered does not get them. Members throw if a control is missing.
class Driver {
 public:
  explicit Driver(const EngineOptions& engine, WindowOptions options = {});

  Session session;
  MainWindow window;

  Document& document() const;
  Pane& pane(Role role) const;

  /// A control that can be seen.
  template <class Control>
  Control& find(const QString& name = {}) const {
    for (Control* control : window.findChildren<Control*>(name)) {
      if (control->isVisible()) return *control;
    }
    fail("no control '{}' can be seen", name);
  }
  QString textOf(const QString& label) const { return find<QLabel>(label).text(); }
  QString notices() const { return window.notices().texts().join('\n'); }

  /// Waits until everything is drawn. Throws after two minutes.
  void settle();

  /// These do not wait.
  void press(QWidget& widget, QPointF place, Qt::KeyboardModifiers modifiers = {},
             Qt::MouseButton button = Qt::LeftButton);
  void move(QWidget& widget, QPointF place);
  void release(QWidget& widget, QPointF place, Qt::KeyboardModifiers modifiers = {},
               Qt::MouseButton button = Qt::LeftButton);
  void wheel(QWidget& widget, QPointF place, int notches);

  /// These settle afterwards, unless `waits` is false.
  void click(QWidget& widget, QPointF place, Qt::KeyboardModifiers modifiers = {});
  void click(const QString& button);
  void clickRow(const QString& view, int row, Qt::KeyboardModifiers modifiers = {});
  void drag(QWidget& widget, QPointF from, QPointF to);
  void keys(const QString& sequence);
  void type(const QString& field, const QString& words, bool enter = true);
  void choose(const QString& box, const QString& caption);
  /// Types or chooses a form's value, as its control needs.
  void enter(const QString& control, const QString& value);
  /// Brings the method up in its panel with its parameters. The open file `other` is each further input that
  /// needs no flag.
  void fillIn(Method method, const QString& other);
  /// An entry of a menu. Does nothing if it is disabled.
  void trigger(const QString& action);
  void drop(const QStringList& paths);
  /// Names a file in the file dialog that is open.
  void answerFileDialog(const QString& path);
  bool waits = true;

  /// Where a sample of the pane's plane lies in the pane.
  QPointF pixelOf(Role role, double row, double column) const;
  QPointF pixelOfBin(double row, double column) const;

 private:
  void finish();
};

}  // namespace fscope::ui
