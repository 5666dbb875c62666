#include <QAction>
#include <QComboBox>
#include <QLayout>
#include <QMenu>
#include <QObject>
#include <QResizeEvent>
#include <QString>
#include <QToolBar>
#include <QToolButton>
#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "core/data/axes.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/window/main_window.h"
#include "ui/window/menus.h"

namespace fscope::ui {
namespace {

/// Names as many of its tools as there is room for, from the first, and shows only icons for the rest.
class FittingToolBar : public QToolBar {
 public:
  std::vector<QToolButton*> tools;

 protected:
  void resizeEvent(QResizeEvent* event) override {
    for (QToolButton* tool : tools) tool->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    for (auto tool = tools.rbegin(); tool != tools.rend() && sizeHint().width() > width(); ++tool)
      (*tool)->setToolButtonStyle(Qt::ToolButtonIconOnly);
    QToolBar::resizeEvent(event);
  }
};

/// The ways to choose axes, with the text that parseAxes reads as their values.
Choices axisChoices(const Calibration& calibration) {
  const auto rank = static_cast<int>(calibration.size());
  Choices choices;
  for (int count = rank; count > 0; --count) {
    for (unsigned members = 1; members < 1U << rank; ++members) {
      std::vector<int> axes;
      for (int axis = 0; axis < rank; ++axis) {
        if ((members >> (rank - 1 - axis) & 1) != 0) axes.push_back(axis);
      }
      if (std::ssize(axes) != count) continue;
      const std::string names = axesLabel(calibration, axes);
      const char* meaning = rank == 1          ? ""
                            : names == "x"     ? " (rows)"
                            : names == "y"     ? " (columns)"
                            : rank == 2        ? ""
                            : names == "y,x"   ? " (frames)"
                            : names == "z,y,x" ? " (volume)"
                                               : "";
      choices.emplace_back(say("Axes {}{}", names, meaning), text(formatAxes(axes, rank)));
    }
  }
  return choices;
}

void changeTransform(Session& session, const std::function<void(TransformStep&)>& change) {
  session.changeRecipe([&](Recipe& recipe) {
    auto step = recipe.findOr<TransformStep>();
    change(step);
    recipe.add(step);
  });
}

void addTransformBoxes(Session& session, QToolBar& bar) {
  QComboBox* basis = choiceBox("basis", "The transform");
  QComboBox* axes = choiceBox(
      "axes", "The axes that are transformed. Along the others, each slice is transformed on its own.");
  for (QComboBox* box : {basis, axes}) {
    box->setFocusPolicy(Qt::TabFocus);
    box->setFixedWidth(
        box->fontMetrics().horizontalAdvance(box == basis ? "Cosine, blocks" : "Axes z,y,x (volume)") + 34);
    bar.addWidget(box);
  }
  // The value of a basis is its block's side: -1 for Fourier, and 0 for the cosine transform of the whole.
  const auto refresh = [&session, basis, axes] {
    const Document* document = session.current();
    for (QComboBox* box : {basis, axes})
      box->setEnabled(document != nullptr && !document->job().data().spectrum);
    const Transform transform =
        document != nullptr ? document->job().transform() : Transform{.sourceShape = {1, 1}, .axes = {0, 1}};
    const auto block = static_cast<int>(transform.block > 0 ? transform.block : 8);
    const auto rank = static_cast<int>(transform.sourceShape.size());
    showChoices(*basis, {{"Fourier", -1}, {"Cosine", 0}, {"Cosine, blocks", block}},
                transform.basis == Basis::Fourier ? -1 : static_cast<int>(transform.block));
    showChoices(*axes, axisChoices(document != nullptr ? document->job().calibration() : Calibration(rank)),
                text(formatAxes(transform.axes, rank)));
  };
  QObject::connect(&session, &Session::recipeChanged, &bar, refresh);
  QObject::connect(basis, &QComboBox::activated, &bar, [&session, basis] {
    changeTransform(session, [block = basis->currentData().toInt()](TransformStep& step) {
      step.basis = block < 0 ? Basis::Fourier : Basis::Cosine;
      step.block = std::max(0, block);
      step.overlap = step.overlap && step.block > 0;
    });
  });
  QObject::connect(axes, &QComboBox::activated, &bar, [&session, axes] {
    changeTransform(session, [&](TransformStep& step) {
      step.axes = parseAxes(axes->currentData().toString().toStdString());
    });
  });
  refresh();
}

void addKeepBox(Session& session, QToolBar& bar) {
  QComboBox* box =
      choiceBox("toolKeeps", "Whether the next mask removes or keeps what it covers", {"Remove", "Keep"});
  box->setFocusPolicy(Qt::TabFocus);
  box->setEnabled(false);
  bar.addWidget(box);
  QObject::connect(box, &QComboBox::activated, &session,
                   [&session](int keeps) { session.setToolKeeps(keeps == 1); });
  QObject::connect(&session, &Session::toolChanged, box, [&session, box] {
    box->setEnabled(session.tool().drawsMasks);
    box->setCurrentIndex(session.toolKeeps() ? 1 : 0);
  });
}

}  // namespace

void addToolBar(MainWindow& window, Commands& commands) {
  FittingToolBar& bar = *named(new FittingToolBar, "toolBar");
  window.addToolBar(&bar);
  bar.setMovable(false);
  bar.setIconSize({18, 18});
  bar.layout()->setSpacing(2);
  bar.toggleViewAction()->setVisible(false);
  const auto addButton = [&](QAction* action, Qt::ToolButtonStyle style) {
    auto* button = named(new QToolButton, action->objectName() + "Button");
    button->setDefaultAction(action);
    button->setToolButtonStyle(style);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    button->setMinimumSize(28, 26);
    bar.addWidget(button);
    return button;
  };
  for (const auto& [name, icon] : {std::pair("open", Icon::Open), std::pair("export", Icon::Export)}) {
    commands[name]->setIcon(drawnIcon(icon));
    commands[name]->setIconText(commands[name]->iconText().remove(u'…'));
    addButton(commands[name], Qt::ToolButtonTextBesideIcon);
  }
  bar.addSeparator();
  addTransformBoxes(window.session(), bar);
  bar.addSeparator();
  for (const QString name : {"window", "periodic", "detrend", "pad"}) {
    QToolButton* button = addButton(commands[name], Qt::ToolButtonTextOnly);
    auto* variants = window.findChild<QMenu*>(name + "Menu");
    if (variants == nullptr || variants->actions().size() < 2) continue;
    button->setMenu(variants);
    button->setPopupMode(QToolButton::MenuButtonPopup);
  }
  bar.addSeparator();
  for (QAction* tool : window.findChild<QMenu*>("tools")->actions()) {
    QToolButton* button = addButton(tool, Qt::ToolButtonIconOnly);
    const bool comesFirst =
        tool == commands["region"] || tool == commands["pick"] || tool == commands["ruler"];
    if (tool != commands["pan"]) bar.tools.insert(comesFirst ? bar.tools.begin() : bar.tools.end(), button);
  }
  addKeepBox(window.session(), bar);
}

}  // namespace fscope::ui
