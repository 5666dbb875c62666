#pragma once

#include <QEvent>
#include <QItemSelection>
#include <QResizeEvent>
#include <QString>
#include <QTableView>
#include <vector>

#include "core/report/table.h"

namespace fscope::ui {

class TableModel;

/// Shows a table in whole rows that can be chosen, and copies those as CSV.
class TableView : public QTableView {
  Q_OBJECT

 public:
  /// With `holdsWords`, columns of text stand at the left. Else they are taken for written numbers.
  explicit TableView(const QString& name, int digits = 5, bool holdsWords = false);

  /// Chosen rows stay chosen.
  void showTable(Table table);

  /// In the order in which they were chosen.
  std::vector<int> chosenRows() const;
  void chooseRows(const std::vector<int>& rows);

  /// Puts the chosen rows on the clipboard, or all if none is.
  void copy() const;

 signals:
  /// By the user.
  void choiceChanged();

 protected:
  bool event(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

 private:
  void fitColumns();

  TableModel* model_;
};

}  // namespace fscope::ui
