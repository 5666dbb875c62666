#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QString>
#include <optional>
#include <string>

#include "ui/panels/analysis_panel.h"

namespace fscope::ui {

/// The current file against another: ring or shell correlation, resolution and shift.
class ComparePanel : public AnalysisPanel {
 public:
  explicit ComparePanel(Session& session);

 private:
  void measure() override;
  void clear(const QString& reason) override;
  void showComparison(const Job& job, const Report& curve, const Report& shift);
  Derivation correlationOfShells() const;
  const Document* other() const { return session_.find(others_->currentData().toInt()); }

  const Document* mask() const { return session_.find(masks_->currentData().toInt()); }

  int chosenId_ = 0;  ///< The second file, once the user has chosen one.
  std::optional<Report> curve_;
  std::string unit_;  ///< Of the plot.
  CurvePlot* plot_ = named(new CurvePlot, "comparePlot");
  QComboBox* others_ = choiceBox("compareWith", "A second file of the same shape and spacing");
  QComboBox* masks_ =
      choiceBox("compareMask", "An open file that is 1 over the specimen and falls to 0 around it");
  QLabel* note_ = noteLabel("compareNote");
  QPushButton* correlation_;
  QPushButton* sharpened_;
  QPushButton* command_;
  QPushButton* csv_;
  QPushButton* figure_;
};

}  // namespace fscope::ui
