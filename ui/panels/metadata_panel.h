#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QString>

#include "ui/panels/analysis_panel.h"
#include "ui/widgets/table_view.h"

namespace fscope::ui {

/// The tags of the current file, as far as they hold the words that are searched for.
class MetadataPanel : public AnalysisPanel {
 public:
  explicit MetadataPanel(Session& session);

 private:
  void measure() override;
  void clear(const QString&) override { shown_ = {}; }

  Identity shown_;
  Table found_;
  TableView* table_ = new TableView("metadataTable", 5, true);
  QLineEdit* search_ = named(new QLineEdit, "metadataSearch", "Words that a tag's name or value must hold");
  QLabel* note_ = noteLabel("metadataNote");
};

}  // namespace fscope::ui
