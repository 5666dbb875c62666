#pragma once

#include <QPoint>
#include <QResizeEvent>
#include <QShowEvent>
#include <QString>
#include <QTimer>
#include <QWidget>
#include <array>
#include <vector>

#include "ui/views/pane_input.h"
#include "ui/views/picture_feed.h"

namespace fscope::ui {

/// The pictures of the current document, arranged to be as large as they can.
class ViewGrid : public QWidget {
  Q_OBJECT

 public:
  explicit ViewGrid(Session& session, QWidget* parent = nullptr);

  PictureFeed& feed() { return feed_; }

  /// The panes that are shown.
  const std::vector<Pane*>& panes() const { return shown_; }

  /// The first of a role that is shown, or null.
  Pane* pane(Role role) const;

  /// The one that was last clicked if it is shown, else the spectrum. Null without a document.
  Pane* activePane();

  void zoomActivePane(double factor);

  /// Shows the active pane alone, or all again.
  void toggleMaximised();

  /// Chooses the role's contrast from what it shows now.
  void resetRange(Role role);

  /// Whether the pane is shown. It is up to date after this call.
  bool isShowing(const Pane* pane);

  /// Whether the panes are up to date with the session, but for pictures that are under way.
  bool isSettled() const { return !updateClock_.isActive(); }

 signals:
  void readoutChanged(const QString& readout);
  void activated(fscope::ui::Role role);
  void synced();
  void menuRequested(const QPoint& globalPlace);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  struct Slot {
    Pane* pane = nullptr;
    PaneInput* input = nullptr;
  };

  Slot& slotOf(Role role, int cut);
  void schedule() { updateClock_.start(); }
  void bringUpToDate();
  void arrange();

  Session& session_;
  PictureFeed feed_;
  QTimer updateClock_;
  std::array<AutomaticRange, allRoles.size()> ranges_;
  std::array<std::array<Slot, 3>, allRoles.size()> slots_;
  std::vector<Pane*> shown_;
  Pane* active_ = nullptr;
  bool maximised_ = false;
};

}  // namespace fscope::ui
