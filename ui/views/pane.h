#pragma once

#include <QPointF>
#include <QSize>
#include <QString>
#include <QWidget>
#include <memory>
#include <optional>
#include <vector>

#include "ui/model/session.h"
#include "ui/plots/picture_plot.h"
#include "ui/views/automatic_range.h"

namespace fscope::ui {

/// One picture of the current document: it says what it needs from the engine, and shows what it gets.
class Pane : public PicturePlot {
  Q_OBJECT

 public:
  /// `range` is shared by the panes of one role. See planeOf for `cut`.
  Pane(Session& session, Role role, int cut, AutomaticRange& range, QWidget* parent);

  Role role() const { return role_; }
  int cut() const { return cut_; }

  /// Brings the scene up to date with the document.
  void sync();

  /// From now on it frames and orders what another pane of the same layer does, so one picture serves both.
  void follow(const Pane* leader) { leader_ = leader; }

  /// The pictures that it should show now: its layer, and over a spectrum the mask.
  std::vector<PictureKey> keys(double pixelRatio) const;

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

 signals:
  /// Its pixels or their shading have changed.
  void shaded();

 private:
  void buildScene();
  bool suits(const MadePicture& made, const Plane& plane) const;
  Shading currentShading(const Document& document);

  Session& session_;
  Role role_;
  int cut_;
  AutomaticRange& range_;
  const Pane* leader_ = nullptr;
  QSize shadedFor_;
  std::shared_ptr<const MadePicture> picture_;
  std::shared_ptr<const MadePicture> mask_;
  bool pictureIsNew_ = false;
  bool maskIsNew_ = false;
  AutomaticRange weightRange_;
  std::optional<PictureKey> refused_;
  Identity refusedMask_;
  QString refusal_;
  QString waiting_;
};

/// A pane's pixels. A spectrum with more cells than `room` has pixels is shrunk so that no peak is lost.
Raster rasterOf(const MadePicture& made, const Shading& shading, QSize room);

/// The scene with other pictures, as Pane::keys asked for them.
Scene withPictures(Scene scene, const std::vector<MadePicture>& pictures);

}  // namespace fscope::ui
