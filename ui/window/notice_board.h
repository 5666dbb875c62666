#pragma once

#include <QStringList>
#include <QWidget>
#include <vector>

#include "ui/model/session.h"

namespace fscope::ui {

/// Errors and notices above the pictures, each until it is dismissed. Only the latest few are in sight.
class NoticeBoard : public QWidget {
 public:
  NoticeBoard();

  /// A notice that is there already moves to the front.
  void post(const Notice& notice);
  void dismissAll();

  /// The oldest first.
  QStringList texts() const;

 private:
  struct Card {
    Notice notice;
    QWidget* widget;
  };

  QWidget* makeCard(const Notice& notice);
  void dismiss(const QWidget* widget);
  void showLatest();

  std::vector<Card> cards_;
};

}  // namespace fscope::ui
