#pragma once

#include <QObject>
#include <string>
#include <vector>

#include "ui/model/document.h"
#include "ui/model/logbook.h"
#include "ui/model/probe_place.h"
#include "ui/model/work_tracker.h"

namespace fscope::ui {

class Session;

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
