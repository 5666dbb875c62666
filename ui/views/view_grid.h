#pragma once

#include <QPoint>
#include <QResizeEvent>
#include <QShowEvent>
#include <QString>
#include <QTimer>
#include <QWidget>
#include <map>
#include <optional>
#include <vector>

#include "ui/views/pane_input.h"
#include "ui/views/picture_feed.h"
#include "ui/views/picture_layout.h"

namespace fscope::ui {

/// The pictures of the current document, or of two, arranged to be as large as they can.
class ViewGrid : public QWidget {
  Q_OBJECT

 public:
  explicit ViewGrid(Session& session, QWidget* parent = nullptr);

  PictureFeed& feed() { return feed_; }

  /// The panes that are shown.
  const std::vector<Pane*>& panes() const { return shown_; }

  /// The current document's of a role, or null if none is shown. Of several, the one last clicked or the
  /// first.
  Pane* pane(Role role) const;

  /// The one that was last clicked if it is shown, else the spectrum. Null without a document.
  Pane* lastClicked() const;
  /// The same, brought up to date.
  Pane* activePane();

  void zoomActivePane(double factor);

  /// Shows the active pane alone, or all again.
  void toggleMaximised();

  /// Chooses the role's contrast from what it shows now.
  void resetRange(Role role);

  /// Whether the panes are up to date with the session, but for pictures that are under way.
  bool isUpToDate() const { return !updateClock_.isActive(); }
  /// And no volume waits to be drawn in full.
  bool isSettled() const;

 signals:
  void readoutChanged(const QString& readout);
  void activated(fscope::ui::Role role);
  void synced();
  void lineDrawn();
  void menuRequested(const QPoint& globalPlace);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  Pane* paneFor(const PictureSlot& slot);
  void schedule() { updateClock_.start(); }
  void bringUpToDate();
  void syncPanes();
  void arrange();

  Session& session_;
  PictureFeed feed_;
  PictureLayout pictureLayout_;
  QTimer updateClock_;
  std::map<PictureSlot, Pane*> panes_;
  std::vector<Pane*> shown_;
  std::optional<PictureSlot> active_;
  bool maximised_ = false;
  bool isWalking_ = false;
};

}  // namespace fscope::ui
