#pragma once

#include <QEvent>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QObject>
#include <QPointF>
#include <QString>
#include <optional>

#include "ui/views/motion.h"
#include "ui/views/region_gesture.h"

namespace fscope::ui {

/// Turns the mouse and keys on a pane into edits of its document, and reads out what is under the pointer.
class PaneInput : public QObject {
  Q_OBJECT

 public:
  PaneInput(Session& session, Pane& pane);

  /// Asks again for the value under the pointer, if that is over the pane.
  void refreshReadout();

  void zoomBy(double factor, QPointF aboutPixel);

 signals:
  void pressed();
  void doubleClicked();
  void lineDrawn();
  void readoutChanged(const QString& readout);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  /// A press that has not been released.
  struct Drag {
    int id = 0;
    int revision = 0;
    QPointF start;
    ViewState before;
    bool hasMoved = false;
    Motion motion;
  };

  std::optional<Motion> toolMotionAt(QPointF pixel);
  std::optional<Gesture> gestureAt(QPointF pixel) const;
  void press(const QMouseEvent& event);
  void beginPan(const QMouseEvent& event, bool usesTool);
  void beginGesture(const Gesture& gesture, QPointF pixel);
  void pick(QPointF pixel, bool extend);
  void move(QPointF pixel);
  void release();
  bool handleKey(const QKeyEvent& event);
  bool isDragValid() const;
  void setViewport(const Viewport& viewport);

  Session& session_;
  Pane& pane_;
  std::optional<Drag> drag_;
  std::optional<QPointF> pointer_;
};

}  // namespace fscope::ui
