#pragma once

#include <QEvent>
#include <QResizeEvent>
#include <QString>
#include <QTableWidget>
#include <vector>

#include "core/analysis/table.h"

namespace fscope::ui {

/// Shows a table in whole rows that can be chosen, and copies those as CSV.
class TableView : public QTableWidget {
 public:
  explicit TableView(const QString& name);

  void showTable(Table table);
  const Table& table() const { return table_; }

  /// In the order in which they were chosen.
  std::vector<int> chosenRows() const;
  void chooseRows(const std::vector<int>& rows);

 protected:
  bool event(QEvent* event) override;

  void resizeEvent(QResizeEvent* event) override;

 private:
  void fitColumns();
  Table table_;
};

}  // namespace fscope::ui
