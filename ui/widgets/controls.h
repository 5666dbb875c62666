#pragma once

#include <QComboBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QPaintEvent>
#include <QPushButton>
#include <QScrollArea>
#include <QSize>
#include <QString>
#include <QStringList>
#include <QVBoxLayout>
#include <QVariant>
#include <QWidget>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "ui/model/wording.h"

// Small widgets in the window's manner. A name is what tests and accessibility tools find a control by.
namespace fscope::ui {

template <class Control>
Control* named(Control* control, const QString& name, const QString& tip = {}) {
  control->setObjectName(name);
  control->setToolTip(tip);
  return control;
}

/// Shows its text as it is, even if that looks like markup.
QLabel* plainLabel(const QString& text = {});

/// A plain label that wraps, and whose text can be copied.
QLabel* noteLabel(const QString& name);

/// Sets the text, and hides the label while there is none.
void showNote(QLabel& label, const QString& note);

/// One plain line that shortens its text instead of widening the window.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const QString& name);
  QSize minimumSizeHint() const override { return {0, fontMetrics().height()}; }

 protected:
  void paintEvent(QPaintEvent* event) override;
};

/// Captions with their values.
using Choices = std::vector<std::pair<QString, QVariant>>;

/// Every value of an enumeration, under the names that files and flags use.
template <class Enum>
Choices choicesOf() {
  Choices choices;
  for (const std::string_view name : namesOf(Enum{}))
    choices.emplace_back(text(name), static_cast<int>(choices.size()));
  return choices;
}

/// A box that may be narrower than its longest entry.
QComboBox* choiceBox(const QString& name, const QString& tip, const QStringList& captions = {});

/// Changes nothing that is right already, so an open list stays open.
void showChoices(QComboBox& box, const Choices& choices, const QVariant& current);

QPushButton* pushButton(const QString& caption, const QString& name, const QString& tip,
                        const std::function<void()>& act);

/// Side by side. A null widget is a gap that stretches.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets);

QFormLayout* compactForm();

/// In a small window the content scrolls, instead of setting the window's least size.
QScrollArea* scrolling(QWidget* content);

/// The margins and spacing of a panel.
QVBoxLayout* panelLayout(QWidget* panel);

}  // namespace fscope::ui
