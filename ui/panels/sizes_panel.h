#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QString>
#include <optional>
#include <vector>

#include "ui/panels/analysis_panel.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

/// What transforms of some shapes need and how long they take, without any data.
class SizesPanel : public AnalysisPanel {
 public:
  explicit SizesPanel(Session& session);

 private:
  struct Row {
    Report plan;
    std::optional<double> seconds;

    const Shape& shape() const { return plan.get<Shape>("shape"); }
  };

  void measure() override;
  void clear(const QString& reason) override;
  ValueField* makeField(const QString& name, const QString& tip, const QString& placeholder);
  /// A method on sizes, with the kind of transform that the controls describe.
  Method described(std::string_view name) const;
  std::vector<Measurement> plans() const;
  void takeCurrentFile();
  void timeShapes();
  void showRows();
  void showAdvice();
  Table exactTable() const;

  std::vector<Row> rows_;
  int generation_ = 0;  ///< Counts changes of the rows, so that a late timing finds none of another's.
  TableView* table_ = new TableView("sizesTable");
  ValueField* shapes_;
  ValueField* axes_;
  ValueField* card_;
  QComboBox* kind_ = choiceBox("sizesKind", "The data and the transform", {"real", "complex", "cosine"});
  QComboBox* precision_ = choiceBox("sizesPrecision", "The precision", {"single", "double"});
  QLabel* note_ = noteLabel("sizesNote");
  QPushButton* current_;
  QPushButton* time_;
  QPushButton* csv_;
};

}  // namespace fscope::ui
