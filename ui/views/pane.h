#pragma once

#include <QPointF>
#include <QSize>
#include <QString>
#include <QTimer>
#include <QWidget>
#include <memory>
#include <optional>
#include <vector>

#include "ui/model/session.h"
#include "ui/plots/picture_plot.h"
#include "ui/views/automatic_range.h"
#include "ui/views/planes.h"

namespace fscope::ui {

/// One picture of a document: it says what it needs from the engine, and shows what it gets.
class Pane : public PicturePlot {
  Q_OBJECT

 public:
  Pane(Session& session, Role role, Cut cut, QWidget* parent);

  Role role() const { return role_; }
  Cut cut() const { return cut_; }

  /// Null once that is closed, or has nothing more for this pane.
  Document* document() const;
  void setDocument(const Document& document) { documentId_ = document.id(); }

  /// Brings the scene up to date with the document.
  void sync();

  /// From now on it frames and orders what another pane of the same layer does, so one picture serves both.
  void follow(const Pane* leader) { leader_ = leader; }

  /// From now on its automatic range spans those of these panes too.
  void shareRangeWith(std::vector<const Pane*> siblings) { siblings_ = std::move(siblings); }
  /// Chooses the contrast from what it shows now.
  void resetRange() { range_.reset(); }

  /// A turned volume is drawn quickly while it changes, and in full a moment after that.
  bool isMoving() const { return restClock_.isActive(); }
  void setOnGpu(bool onGpu) { onGpu_ = onGpu; }

  /// The pictures that it should show now: its layer, and over a spectrum the mask.
  std::vector<PictureKey> keys() const;

  /// Those of them that it lacks.
  std::vector<PictureKey> missing() const;

  /// Takes a picture unless it is of other data or another plane. One that is only a moment out of date
  /// is shown, or a drag would show nothing.
  void receive(const std::shared_ptr<const MadePicture>& made);

  /// Shows why there is no picture, and asks no more for this content until retry().
  void refuse(const PictureKey& key, const QString& reason);
  void retry();

  /// Forgets its pictures.
  void clear();

  /// What it shows while it waits for its first picture.
  void setWaitingText(const QString& waiting) { waiting_ = waiting; }

  /// Null while there is none.
  const MadePicture* made() const { return picture_.get(); }

  /// Whether its picture is of the document as it is now.
  bool isCurrent() const;

  bool holds(const PictureKey& key) const;

  /// It lacks nothing, and has painted all that it holds.
  bool isDrawn() const { return !pictureIsNew_ && !maskIsNew_ && isPainted() && missing().empty(); }

  /// The middle of the strongest cell within a few pixels of a point if it stands out, else the point.
  QPointF peakNear(QPointF point) const;

  /// The picture's cell at a point, or null.
  const PictureCell* cellAt(QPointF point) const;
  /// The sample that it shows at a point. Through a camera there may be none.
  std::optional<std::vector<Index>> sampleShownAt(QPointF point) const;

 signals:
  /// Its pixels or their shading have changed.
  void shaded();
  /// It has stopped moving, and needs a finer picture.
  void rested();

 private:
  void buildScene();
  void describe(Scene& scene, const Document& document) const;
  void watchMovement();
  bool suits(const MadePicture& made, const Plane& plane) const;
  Shading currentShading(const Document& document, const Plane& plane);

  Session& session_;
  Role role_;
  Cut cut_;
  int documentId_ = 0;
  AutomaticRange range_;
  std::optional<Interval> ownRange_;
  std::vector<const Pane*> siblings_;
  const Pane* leader_ = nullptr;
  std::optional<QSize> shadedFor_;
  std::shared_ptr<const MadePicture> picture_;
  std::shared_ptr<const MadePicture> mask_;
  std::shared_ptr<const MadePicture> survey_;
  std::optional<PictureKey> lastView_;
  QTimer restClock_;
  bool onGpu_ = false;
  bool pictureIsNew_ = false;
  bool maskIsNew_ = false;
  AutomaticRange weightRange_;
  std::optional<PictureKey> refused_;
  Identity refusedMask_;
  QString refusal_;
  QString waiting_;
};

}  // namespace fscope::ui
