#pragma once

#include <QPointF>
#include <QSizeF>
#include <optional>
#include <string>
#include <vector>

#include "core/recipe/job.h"
#include "ui/plots/plane.h"

namespace fscope::ui {

/// Between the points of a spectrum's plane and the frequencies that masks are written in.
/// Through a camera the points are those that it sees, and ellipses are those around what it sees of a ball.
/// Members that take a unit throw if it does not suit the data.
class SpectrumMap {
 public:
  SpectrumMap(Job job, Plane plane);

  const Job& job() const { return job_; }

  /// Whether the plane's axes are transformed ones.
  bool hasRows() const { return row_ >= 0; }
  bool hasColumns() const { return column_ >= 0; }
  /// Whether the transformed axis at that place in their list is one of the plane's.
  bool spans(int at) const { return at == row_ || at == column_; }

  /// It is not seen through a camera.
  bool isSlice() const { return !plane_.camera; }
  /// Whether frequencies have a place in it. Through a camera, all three axes must be transformed for that.
  bool showsFrequencies() const;

  /// Whether the plane is that of the last two transformed axes, in which angles are measured.
  bool showsAngles() const;

  /// Whether each frequency has a mirror image that masks act on too.
  bool isMirrored() const;

  /// Zero frequency.
  QPointF centre() const;

  /// Signed bins for each transformed axis; off the plane, those of its slice.
  std::vector<double> binsAt(QPointF point) const;
  std::vector<double> cyclesPerPixelAt(QPointF point) const;

  QPointF pointOf(const std::vector<double>& bins) const;

  /// Where a spot is marked, or with `sign` -1 its mirror image. Nothing if there is none near the plane.
  std::optional<QPointF> markOf(const std::vector<double>& bins, double sign) const;

  double binsBetween(QPointF first, QPointF second) const;

  /// How many bins lie between a frequency and the plane.
  double depthOf(const std::vector<double>& bins) const;

  /// The distance from zero frequency, in cycles per unit.
  double radiusAt(QPointF point, const std::string& unit) const;

  /// The half axes, in bins, of the ellipse in which the plane cuts the sphere of this radius. Along an
  /// axis that is not transformed the ellipse has no end. Nothing if the plane misses the sphere.
  std::optional<QSizeF> ringOf(double radius, const std::string& unit) const;

  /// The same for a ball whose radius is in bins, around `bins`.
  std::optional<QSizeF> discOf(const std::vector<double>& bins, double radius) const;

  /// The unit in which a ring is round on the screen: "px" unless the pixels are not square.
  std::string roundUnit() const;

  double angleAt(QPointF point) const { return job_.frequencyOfBin(binsAt(point)).angle; }

  /// A step from the centre in this direction that is long enough to leave the plane.
  QPointF rayOf(double degrees) const;

 private:
  QSizeF unbounded(double across, double down) const;
  /// These need a camera.
  Vector3 seen(const std::vector<double>& bins) const;
  QSizeF seenSize(const std::vector<double>& halfAxes) const;

  Job job_;
  Plane plane_;
  // The places of the plane's axes among the transformed ones, or -1.
  int row_ = -1;
  int column_ = -1;
};

/// The opposite frequency.
std::vector<double> mirrored(std::vector<double> bins);

}  // namespace fscope::ui
