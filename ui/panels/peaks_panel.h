#pragma once

#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QString>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ui/panels/analysis_panel.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

/// The strongest peaks, and what can be made of chosen ones: masks, a lattice, a calibration.
class PeaksPanel : public AnalysisPanel {
 public:
  explicit PeaksPanel(Session& session);

 private:
  void measure() override;
  void clear(const QString& reason) override;
  void showPeaks(const Job& job, const Report& report);
  Method method() const;
  void showChoice();

  /// The chosen rows, or all if none is.
  std::vector<int> rowsToUse() const;

  /// The first of those rows, and the next that lies in another direction.
  std::optional<std::pair<int, int>> latticeRows() const;

  /// Of those two, made finer where the other peaks need it.
  ExplainingLattice explainingLattice() const;

  void addSpots(bool keep);
  void addLattice();
  void calibrate(const std::string& typed);

  std::optional<Job> job_;
  std::vector<Peak> peaks_;
  Table found_;
  TableView* table_ = new TableView("peaksTable");
  QSpinBox* count_ = named(new QSpinBox, "peakCount", "The most peaks to list");
  QDoubleSpinBox* sensitivity_ =
      named(new QDoubleSpinBox, "peakSensitivity", "Above 1 weaker spots are listed, and perhaps noise");
  QLabel* note_ = noteLabel("peaksNote");
  QPushButton* remove_;
  QPushButton* keep_;
  QPushButton* lattice_;
  QPushButton* csv_;
  QPushButton* command_;
  ValueField* known_;
};

}  // namespace fscope::ui
