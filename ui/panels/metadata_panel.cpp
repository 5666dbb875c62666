#include "ui/panels/metadata_panel.h"

#include <QAbstractItemView>
#include <QStringList>

namespace fscope::ui {

MetadataPanel::MetadataPanel(Session& session) : AnalysisPanel(session, "Reading tags") {
  search_->setPlaceholderText("Search");
  search_->setClearButtonEnabled(true);
  note_->setAlignment(Qt::AlignTop);
  table_->setTextElideMode(Qt::ElideMiddle);
  table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  auto* controls = new QVBoxLayout;
  controls->addWidget(search_);
  controls->addWidget(note_, 1);
  controls->addLayout(
      rowOf({nullptr,
             pushButton("Copy", "copyMetadata", "Copy the chosen rows, or all", [this] { table_->copy(); }),
             csvButton("metadata", [this] { return found_; })}));
  arrange(table_, controls);
  setFocusProxy(search_);
  connect(search_, &QLineEdit::textChanged, this, &MetadataPanel::refresh);
}

void MetadataPanel::measure() {
  const Document* document = session_.current();
  const Identity wanted = Identity::of(document != nullptr ? document->id() : 0, search_->text());
  if (std::exchange(shown_, wanted) == wanted) return;
  const Metadata none;
  const Metadata& tags = document != nullptr ? document->file().metadata : none;
  const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
  std::vector<std::string> names, values;
  for (const auto& [name, value] : tags) {
    const QString both = say("{} {}", name, value);
    if (!std::ranges::all_of(words,
                             [&](const QString& word) { return both.contains(word, Qt::CaseInsensitive); }))
      continue;
    names.push_back(name);
    values.push_back(value);
  }
  found_ = {.columns = {{.title = "tag", .cells = names}, {.title = "value", .cells = values}}};
  table_->chooseRows({});
  table_->showTable(found_);
  note_->setText(document == nullptr ? "Open a file to see its tags."
                 : tags.empty()      ? "This file has no tags."
                                     : say("{} of {} tags", names.size(), tags.size()));
}

}  // namespace fscope::ui
