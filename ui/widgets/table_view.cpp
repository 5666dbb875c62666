#include "ui/widgets/table_view.h"

#include <QAbstractTableModel>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QKeyEvent>
#include <QKeySequence>
#include <QModelIndex>
#include <QSignalBlocker>
#include <QVariant>
#include <algorithm>

#include "core/data/text.h"
#include "core/report/table_text.h"
#include "ui/model/quantities.h"
#include "ui/model/wording.h"

namespace fscope::ui {

class TableModel : public QAbstractTableModel {
 public:
  TableModel(QObject* parent, int digits, bool holdsWords)
      : QAbstractTableModel(parent), digits_(digits), holdsWords_(holdsWords) {}

  const Table& table() const { return table_; }

  void setTable(Table table) {
    beginResetModel();
    table_ = std::move(table);
    endResetModel();
  }

  int rowCount(const QModelIndex&) const override { return static_cast<int>(table_.rows()); }
  int columnCount(const QModelIndex&) const override { return static_cast<int>(table_.columns.size()); }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section >= std::ssize(table_.columns)) return {};
    const Column& column = table_.columns[section];
    if (role == Qt::TextAlignmentRole) return alignmentOf(column);
    if (role != Qt::DisplayRole) return {};
    return column.unit == "B" ? capitalised(column.title) : titleOf(column);
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const Column& column = table_.columns.at(index.column());
    if (role == Qt::TextAlignmentRole) return alignmentOf(column);
    if (role != Qt::DisplayRole || index.row() >= column.size()) return {};
    if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
      const double value = (*numbers)[index.row()];
      return text(std::isnan(value)          ? ""
                  : column.unit == "degrees" ? degrees(value, 2)
                                             : number(value, digits_));
    }
    const auto* counts = std::get_if<std::vector<Index>>(&column.cells);
    return text(counts != nullptr && column.unit == "B" ? formatBytes((*counts)[index.row()])
                                                        : column.textAt(index.row()));
  }

 private:
  QVariant alignmentOf(const Column& column) const {
    const bool isLeft = holdsWords_ && std::holds_alternative<std::vector<std::string>>(column.cells);
    return QVariant::fromValue((isLeft ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
  }

  int digits_;
  bool holdsWords_;
  Table table_;
};

TableView::TableView(const QString& name, int digits, bool holdsWords)
    : model_(new TableModel(this, digits, holdsWords)) {
  setModel(model_);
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
  horizontalHeader()->setResizeContentsPrecision(200);
  horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
}

void TableView::showTable(Table table) {
  std::vector<int> rows = chosenRows();
  std::erase_if(rows, [&](int row) { return row >= table.rows(); });
  const QSignalBlocker quiet(this);
  model_->setTable(std::move(table));
  chooseRows(rows);
  fitColumns();
}

void TableView::fitColumns() {
  resizeColumnsToContents();
  const int spare = std::max(0, viewport()->width() - horizontalHeader()->length());
  const int columns = model()->columnCount();
  for (int column = 0; column < columns; ++column)
    setColumnWidth(column, columnWidth(column) + (spare + column) / columns);
}

void TableView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fitColumns();
}

void TableView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
  QTableView::selectionChanged(selected, deselected);
  emit choiceChanged();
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

void TableView::copy() const {
  const Table& table = model_->table();
  QApplication::clipboard()->setText(text(toCsv(chosenRows().empty() ? table : table.subset(chosenRows()))));
}

bool TableView::event(QEvent* event) {
  const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
  if (!isKey || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy)) return QTableView::event(event);
  copy();
  event->accept();
  return true;
}

}  // namespace fscope::ui
