#include "ui/widgets/section.h"

#include <QFont>
#include <QSizePolicy>
#include <QToolButton>
#include <QVBoxLayout>
#include <algorithm>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"

namespace fscope::ui {

Section::Section(const QString& title, QWidget* content)
    : unfolding_(named(new QAction(title, this), title.toLower() + "Section")) {
  unfolding_->setCheckable(true);
  unfolding_->setChecked(true);
  auto* heading = named(new QToolButton, title.toLower() + "Heading", "Fold or unfold");
  QFont bold = heading->font();
  bold.setBold(true);
  heading->setFont(bold);
  heading->setText(title);
  heading->setIconSize({12, 12});
  heading->setAutoRaise(true);
  heading->setFocusPolicy(Qt::TabFocus);
  heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  heading->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  const auto show = [heading, content](bool isOpen) {
    heading->setIcon(drawnIcon(isOpen ? Icon::Unfolded : Icon::Folded));
    content->setVisible(isOpen);
  };
  connect(heading, &QToolButton::clicked, unfolding_, &QAction::toggle);
  connect(unfolding_, &QAction::toggled, this, show);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(heading);
  layout->addWidget(content);
  content->layout()->setContentsMargins(8, 1, 6, 4);
  content->layout()->setSpacing(3);
  show(true);
}

FittingList::FittingList(int mostRows) : mostRows_(mostRows) {
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFocusPolicy(Qt::TabFocus);
  for (const auto change : {&QAbstractItemModel::rowsInserted, &QAbstractItemModel::rowsRemoved})
    connect(model(), change, this, [this] { updateGeometry(); });
}

QSize FittingList::sizeHint() const {
  return {40, std::clamp(count(), 1, mostRows_) * std::max(sizeHintForRow(0), fontMetrics().height()) +
                  2 * frameWidth()};
}

}  // namespace fscope::ui
