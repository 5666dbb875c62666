#pragma once

#include <QObject>
#include <QString>
#include <cmath>
#include <vector>

#include "core/recipe/job.h"
#include "core/report/table.h"
#include "ui/model/probe.h"

namespace fscope::ui {

/// What a probe gave. A number that it does not give is NaN.
struct Reading {
  QString source;  ///< The file's path, or else its name.
  QString file;
  QString place;  ///< Such as "result, z 12".
  Probe probe;
  std::string unit;  ///< Of the length and the period.
  double length = NAN, period = NAN, angle = NAN, elevation = NAN;
  double amplitude = NAN, contrast = NAN;
  double value = NAN, mean = NAN, deviation = NAN, count = NAN;

  /// "Ruler 1: length 4.2 nm, period 0.39 nm, angle 12°"
  QString summary() const;
};

/// A reading's numbers, in the order of the table.
struct ReadingNumber {
  const char* key;
  double Reading::* member;
};
std::span<const ReadingNumber> readingNumbers();

/// The results table. Its rows outlive their probes and their files.
class Logbook : public QObject {
  Q_OBJECT

 public:
  const std::vector<Reading>& readings() const { return readings_; }

  /// It takes the place of one of the same source, name and place.
  void add(const Reading& reading);
  void remove(const std::vector<int>& rows);
  void rename(const QString& source, const QString& from, const QString& to);
  bool hasName(const QString& source, const QString& name) const;
  /// Calls `change` for each reading of that source.
  void revise(const QString& source, const std::function<void(Reading&)>& change);

  /// Without the columns that no row fills.
  Table table() const;

 signals:
  void changed();

 private:
  std::vector<Reading> readings_;
};

}  // namespace fscope::ui
