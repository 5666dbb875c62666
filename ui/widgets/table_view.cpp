#include "ui/widgets/table_view.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QKeyEvent>
#include <QKeySequence>
#include <QModelIndex>
#include <QSignalBlocker>
#include <QStringList>
#include <QTableWidgetItem>
#include <algorithm>

#include "ui/model/wording.h"

namespace fscope::ui {

TableView::TableView(const QString& name) {
  setObjectName(name);
  setEditTriggers(NoEditTriggers);
  setSelectionBehavior(SelectRows);
  setAlternatingRowColors(true);
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setMinimumHeight(60);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(0);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
  horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
}

void TableView::showTable(Table table) {
  table_ = std::move(table);
  const QSignalBlocker quiet(this);
  setColumnCount(static_cast<int>(table_.headers.size()));
  setRowCount(static_cast<int>(table_.rows.size()));
  QStringList headers;
  for (const std::string& header : table_.headers) headers << text(header);
  setHorizontalHeaderLabels(headers);
  for (int row = 0; row < rowCount(); ++row) {
    for (int column = 0; column < columnCount(); ++column) {
      const Table::Cell& cell = table_.rows[row][column];
      const auto* value = std::get_if<double>(&cell);
      auto* item =
          new QTableWidgetItem(text(value != nullptr ? number(*value, 5) : std::get<std::string>(cell)));
      item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
      setItem(row, column, item);
    }
  }
  fitColumns();
}

void TableView::fitColumns() {
  resizeColumnsToContents();
  const int spare = std::max(0, viewport()->width() - horizontalHeader()->length());
  for (int column = 0; column < columnCount(); ++column)
    setColumnWidth(column, columnWidth(column) + (spare + column) / columnCount());
}

void TableView::resizeEvent(QResizeEvent* event) {
  QTableWidget::resizeEvent(event);
  fitColumns();
}

std::vector<int> TableView::chosenRows() const {
  std::vector<int> rows;
  for (const QModelIndex& index : selectionModel()->selectedRows()) rows.push_back(index.row());
  return rows;
}

void TableView::chooseRows(const std::vector<int>& rows) {
  if (rows == chosenRows()) return;
  const QSignalBlocker quiet(this);
  clearSelection();
  for (const int row : rows)
    selectionModel()->select(model()->index(row, 0), QItemSelectionModel::Select | QItemSelectionModel::Rows);
  if (!rows.empty()) scrollTo(model()->index(rows.back(), 0));
}

bool TableView::event(QEvent* event) {
  const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
  if (!isKey || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy))
    return QTableWidget::event(event);
  Table chosen{table_.headers};
  for (const int row : chosenRows()) chosen.rows.push_back(table_.rows[row]);
  QApplication::clipboard()->setText(text(toCsv(chosen.rows.empty() ? table_ : chosen)));
  event->accept();
  return true;
}

}  // namespace fscope::ui
