#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QString>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ui/panels/analysis_panel.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

/// Radial and angular profiles of one file or several, and the profile along a line.
class ProfilePanel : public AnalysisPanel {
 public:
  explicit ProfilePanel(Session& session);

 private:
  enum class Kind { Radial, Angular, Line };

  void measure() override;
  void clear(const QString& reason) override;
  void measureRings(const Document& document);
  void measureLine(const Document& document);
  void offerOverlays();
  void draw();
  Chart ringChart();
  void highlight(int index);
  void goTo(int index);
  Table table() const;
  Kind kind() const { return static_cast<Kind>(kind_->currentIndex()); }
  Method method() const;

  std::set<int> overlaid_;                            ///< Documents' ids.
  std::vector<std::pair<QString, Report>> profiles_;  ///< The current file's first.
  std::optional<Report> line_;
  std::string unit_;       ///< Of the plot.
  std::string valueUnit_;  ///< Empty unless all curves share it.
  QString remark_;
  CurvePlot* plot_ = named(new CurvePlot, "profilePlot");
  QComboBox* kind_ =
      choiceBox("profileKind", "Power by frequency, power by direction, or the magnitude along a line",
                {"Radial", "Angular", "Line"});
  QComboBox* against_ = choiceBox("profileAgainst", "The horizontal axis", {"by frequency", "by period"});
  QCheckBox* logarithmicX_ = named(new QCheckBox("Log x"), "profileLogX");
  QCheckBox* logarithmicY_ = named(new QCheckBox("Log y"), "profileLogY");
  QPushButton* overlay_ =
      named(new QPushButton("Overlay"), "profileOverlay", "Add the profiles of other open files");
  QCheckBox* regions_ = named(new QCheckBox("Named regions"), "profileRegions",
                              "Average over the boxes of the Named region tool");
  ValueField* sector_;
  QLabel* note_ = noteLabel("profileNote");
  QPushButton* csv_;
  QPushButton* figure_;
  QPushButton* command_;
};

}  // namespace fscope::ui
