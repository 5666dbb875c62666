#pragma once

#include <QAction>
#include <QListWidget>
#include <QSize>
#include <QString>
#include <QWidget>

// The parts of the side bar, each of which is as tall as its content.

namespace fscope::ui {

/// Content under a heading that folds it away.
class Section : public QWidget {
 public:
  Section(const QString& title, QWidget* content);

  /// Checked while it is open.
  QAction* unfolding() const { return unfolding_; }

 private:
  QAction* unfolding_;
};

/// It scrolls once it has more than `mostRows`.
class FittingList : public QListWidget {
 public:
  explicit FittingList(int mostRows);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override { return sizeHint(); }

 private:
  int mostRows_;
};

}  // namespace fscope::ui
