#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QString>
#include <array>
#include <vector>

#include "ui/panels/analysis_panel.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

/// What was measured by hand: the results table, and the chosen probe with its profile or its course.
class MeasurePanel : public AnalysisPanel {
 public:
  explicit MeasurePanel(Session& session);

 private:
  void measure() override;
  void clear(const QString& reason) override;
  void showProbes();
  void showResults();
  void showCurves(const std::vector<Report>& curves);
  ValueField* makeField(const QString& name, const QString& tip, const ValueField::Receiver& act);

  std::vector<Report> curves_;
  TableView* table_ = new TableView("results", 5, true);
  std::array<CurvePlot*, 2> plots_{named(new CurvePlot, "probePlot"), named(new CurvePlot, "probeSpectrum")};
  QWidget* curveBox_ = new QWidget;
  QLabel* note_ = noteLabel("probeNote");
  QComboBox* probes_ = choiceBox("probe", "What is on this file's pictures");
  ValueField* name_;
  ValueField* width_;
  ValueField* known_;
  QPushButton* record_;
  QPushButton* remove_;
  QPushButton* csv_;
  QPushButton* figure_;
  std::vector<QPushButton*> tableButtons_;
};

}  // namespace fscope::ui
