#pragma once

#include <QObject>
#include <optional>

#include "core/engine/probes.h"
#include "ui/model/document.h"
#include "ui/model/logbook.h"
#include "ui/model/work_tracker.h"

namespace fscope::ui {

class Session;

/// Where a probe lies in the slice that is shown.
struct ProbePlace {
  LayerPlane plane;
  LayerPlane::Point from, to;  ///< In the layer's own samples.

  Range rows() const;
  Range columns() const;
  /// That of a pixel, along every axis.
  std::vector<Index> sample() const;
};

/// Nothing for a spot, and where the probe's plane or layer is not there.
std::optional<ProbePlace> placeOf(const Probe& probe, const Job& job, const ViewState& view);

/// A ruler's, in the unit that the window shows.
Span spanOf(const Probe& probe, const Job& job);

/// A spot's, if its axes are those of the transform.
std::optional<Frequency> frequencyOf(const Probe& probe, const Job& job);

/// Measures the current document's probes, and writes what they give into the logbook.
class Prober : public QObject {
  Q_OBJECT

 public:
  explicit Prober(Session& session);

  Logbook& logbook() { return logbook_; }
  const Logbook& logbook() const { return logbook_; }

  /// The current document's, or null.
  const Probe* chosen() const;
  /// Names it, and makes it the chosen one.
  void add(Probe probe);
  /// Finds the spot within `reach` of signed bins of the shown spectrum, adds it and records it.
  void addSpotNear(const std::vector<double>& bins, double reach);

  /// These act on the chosen probe, and throw with a reason for the user.
  void record();
  void remove();
  void rename(const QString& name);
  void setWidth(Index width);
  /// Makes a ruler that long, or gives a spot that period.
  void calibrate(double length, const std::string& unit);

 signals:
  /// A pixel of a stack was picked.
  void hasCourse();

 private:
  void write(const Reading& reading);
  void followBoxes();
  void followCalibration();

  Session& session_;
  Logbook logbook_;
  WorkTracker boxes_;
  Identity calibrated_;
  int calibratedId_ = 0;
};

}  // namespace fscope::ui
