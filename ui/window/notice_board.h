#pragma once

#include <QEvent>
#include <QStringList>
#include <QWidget>
#include <vector>

#include "ui/model/session.h"

namespace fscope::ui {

/// Errors and notices, each until it is dismissed. Only the latest few are in sight.
class NoticeBoard : public QWidget {
 public:
  /// It lies over the lower edge of `pictures`, which must have its parent already. So nothing moves when a
  /// notice comes or goes, and the titles stay in sight.
  explicit NoticeBoard(QWidget& pictures);

  /// A notice that is there already moves to the front.
  void post(const Notice& notice);
  /// Those that apply now and need no answer.
  void dismissAll();
  /// The errors that concern no document and need no answer.
  void dismissErrors();
  /// Notices of other documents wait until theirs is current again.
  void showThoseOf(int documentId);
  void dismissThoseOf(int documentId);
  void retract(const QString& text);

  /// Of those that apply now, the oldest first.
  QStringList texts() const;

 protected:
  bool eventFilter(QObject*, QEvent* event) override;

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
  void takePlace();

  const QWidget& pictures_;
  std::vector<Card> cards_;
  int documentId_ = 0;
};

}  // namespace fscope::ui
