#pragma once

#include <QApplication>
#include <QEvent>
#include <QObject>

namespace fscope::ui {

/// An application that outlives a lack of memory in the handling of an event.
class Application : public QApplication {
  Q_OBJECT

 public:
  /// Of the arguments Qt sees only the program's name.
  explicit Application(char** arguments);

  bool notify(QObject* receiver, QEvent* event) override;

 signals:
  /// An event was dropped. It may have been a painting, so connect with a queue.
  void ranOutOfMemory();
};

}  // namespace fscope::ui
