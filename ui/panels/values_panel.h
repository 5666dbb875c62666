#pragma once

#include <QLabel>
#include <QPushButton>
#include <QString>

#include "ui/panels/analysis_panel.h"
#include "ui/views/view_grid.h"
#include "ui/widgets/table_view.h"

namespace fscope::ui {

/// The true values in the middle of the picture that was last clicked, as a grid.
class ValuesPanel : public AnalysisPanel {
 public:
  ValuesPanel(Session& session, const ViewGrid& grid);

 private:
  void measure() override;
  void clear(const QString& reason) override;
  void showValues(const Table& values, const QString& note);

  const ViewGrid& grid_;
  Table values_;
  TableView* table_ = new TableView("valuesTable", 10);
  QLabel* note_ = noteLabel("valuesNote");
  QPushButton* copy_;
  QPushButton* csv_;
};

}  // namespace fscope::ui
