#include "ui/widgets/controls.h"

#include <QAbstractItemView>
#include <QObject>
#include <QPainter>
#include <QSignalBlocker>
#include <QSizePolicy>
#include <algorithm>

namespace fscope::ui {

QLabel* plainLabel(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  return label;
}

QLabel* noteLabel(const QString& name) {
  QLabel* label = named(plainLabel(), name);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setMinimumWidth(60);  // Or one long word would widen its panel.
  return label;
}

void showNote(QLabel& label, const QString& note) {
  label.setText(note);
  label.setVisible(!note.isEmpty());
}

ElidedLabel::ElidedLabel(const QString& name) {
  setObjectName(name);
  setTextFormat(Qt::PlainText);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ElidedLabel::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setPen(palette().color(foregroundRole()));
  painter.drawText(contentsRect(), static_cast<int>(alignment()),
                   fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

QComboBox* choiceBox(const QString& name, const QString& tip, const QStringList& captions) {
  auto* box = named(new QComboBox, name, tip);
  box->addItems(captions);
  box->setMinimumWidth(60);
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  return box;
}

void showChoices(QComboBox& box, const Choices& choices, const QVariant& current) {
  const QSignalBlocker quiet(box);
  Choices shown;
  for (int item = 0; item < box.count(); ++item) shown.emplace_back(box.itemText(item), box.itemData(item));
  if (shown != choices) {
    box.clear();
    for (const auto& [caption, value] : choices) box.addItem(caption, value);
  }
  box.setCurrentIndex(std::max(0, box.findData(current)));
}

QPushButton* pushButton(const QString& caption, const QString& name, const QString& tip,
                        const std::function<void()>& act) {
  auto* button = named(new QPushButton(caption), name, tip);
  button->setAutoDefault(true);  // Enter presses it while it has the focus; Space may be playing slices.
  button->setFocusPolicy(Qt::TabFocus);
  QObject::connect(button, &QPushButton::clicked, button, act);
  return button;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins({});
  row->setSpacing(6);
  for (QWidget* widget : widgets) {
    if (widget != nullptr)
      row->addWidget(widget);
    else
      row->addStretch();
  }
  return row;
}

QFormLayout* compactForm() {
  auto* form = new QFormLayout;
  form->setContentsMargins({});
  form->setVerticalSpacing(4);
  form->setHorizontalSpacing(8);
  form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  return form;
}

QScrollArea* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  area->setWidgetResizable(true);
  area->setWidget(content);
  return area;
}

QVBoxLayout* panelLayout(QWidget* panel) {
  auto* layout = new QVBoxLayout(panel);
  layout->setContentsMargins(8, 4, 8, 6);
  layout->setSpacing(5);
  return layout;
}

}  // namespace fscope::ui
