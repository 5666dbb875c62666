#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QString>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "ui/panels/analysis_panel.h"
#include "ui/panels/map_controls.h"
#include "ui/widgets/form.h"
#include "ui/widgets/table_view.h"

namespace fscope::ui {

/// Any method on the current file: its parameters, and whatever its report holds.
class MethodPanel : public AnalysisPanel {
 public:
  /// `dismiss` is called once it has opened an image, which it would else go on to measure.
  MethodPanel(Session& session, const std::function<void()>& dismiss);

  /// All but the two on sizes, which are for SizesPanel.
  static bool shows(const Method& method);
  void showMethod(std::string_view name);

 private:
  void measure() override;
  void clear(const QString& reason) override;
  void showReport(const Report& report, const std::optional<Job>& job);
  void showChosenView();
  void chooseParents();
  /// Takes the method and the parameters that the document keeps, when it or the method is newly chosen.
  void recall(const Document& document);
  void remember();
  void takePointedValues(const Document& document);
  void choose(int index);
  void hideEvent(QHideEvent* event) override;
  Derivation& work() { return works_[methods_->currentIndex()]; }

  std::vector<Derivation> works_;  ///< For each method, so that each keeps its parameters.
  Report report_, shown_;          ///< As it came, and in the window's units.
  /// What was last pointed at in a document for a method's parameter. A typed value holds until that changes.
  std::map<std::tuple<int, std::string, std::string_view>, std::string> pointed_;
  int documentId_ = 0, methodIndex_ = -1;  ///< Of the last recall.
  QComboBox* methods_ = choiceBox("method", "What to measure or make");
  QComboBox* views_ = choiceBox("methodView", "Which of its curves or maps to show");
  QPushButton* spots_;
  QPushButton* box_;
  const Tool* boxTool_ = &regionTool;
  MapControls* map_;
  Form* form_;
  CurvePlot* plot_ = named(new CurvePlot, "methodPlot");
  TableView* table_ = new TableView("methodTable");
  QLabel* note_ = noteLabel("methodNote");
  QPushButton* open_;
  QPushButton* command_;
  QPushButton* csv_;
  QPushButton* figure_;
};

}  // namespace fscope::ui
