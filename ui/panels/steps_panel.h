#pragma once

#include <QCheckBox>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QString>
#include <QWidget>
#include <functional>

#include "ui/model/session.h"
#include "ui/views/picture_feed.h"
#include "ui/widgets/form.h"
#include "ui/widgets/section.h"

namespace fscope::ui {

/// What is applied to the current document, and what its masks leave of it.
class StepsPanel : public QWidget {
 public:
  StepsPanel(Session& session, PictureFeed& feed);

 private:
  void showSteps();
  void showReport();
  void editStep(const std::function<void()>& change, const QString& mergeKey);

  Session& session_;
  PictureFeed& feed_;
  QListWidget* list_ = named(new FittingList(8), "steps", "Untick a step to switch it off");
  QPushButton* add_ = named(new QPushButton("Add"), "addStep", "Add a step by its numbers");
  QPushButton* delete_;
  Operation edited_;  ///< A copy of the selected step, which the form's fields change.
  Form* form_;
  QCheckBox* removed_ = named(new QCheckBox("Removed"), "showRemoved",
                              "Show what the masks take away instead of the result (X)");
  QLabel* report_ = new ElidedLabel("filterReport");
};

/// Adds an entry for each kind of step, which appends one with values that suit the current document.
void fillStepMenu(QMenu& menu, Session& session);

}  // namespace fscope::ui
