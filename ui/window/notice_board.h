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
  /// Those in sight that need no answer.
  void dismissAll();
  /// The errors that concern no document and need no answer.
  void dismissErrors();
  /// Notices of other documents wait until theirs is current again.
  void showThoseOf(int documentId);
  void dismissThoseOf(int documentId);

  /// Of those that apply now, the oldest first.
  QStringList texts() const;

 private:
  struct Card {
    Notice notice;
    QWidget* widget;
  };

  QWidget* makeCard(const Notice& notice);
  void dismiss(const QWidget* widget);
  void dismissIf(const std::function<bool(const Notice&)>& goes);
  bool applies(const Notice& notice) const {
    return notice.documentId == 0 || notice.documentId == documentId_;
  }
  void showLatest();

  std::vector<Card> cards_;
  int documentId_ = 0;
};

}  // namespace fscope::ui
