#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <QShowEvent>
#include <QString>
#include <QTimer>
#include <QWidget>
#include <functional>

#include "ui/views/view_grid.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/histogram.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

/// The part, colours and contrast of one role's pictures. It follows the picture that was last clicked.
class DisplayPanel : public QWidget {
 public:
  DisplayPanel(Session& session, ViewGrid& grid);

 protected:
  void showEvent(QShowEvent*) override { refresh(); }

 private:
  void refresh();
  void changeLook(const std::function<void(Look&)>& change);
  ValueField* makeEndField(const QString& name, double Interval::* end);

  Session& session_;
  ViewGrid& grid_;
  Role role_ = Role::Spectrum;
  /// Gathers the changes of a fast drag, since a histogram costs as much as a picture.
  QTimer refreshClock_;
  QComboBox* roles_ = choiceBox("displayRole", "The picture that these settings are for");
  QComboBox* parts_ = choiceBox("displayPart", "The part of complex values that is shown");
  QComboBox* maps_ = choiceBox("colourMap", "The colour map");
  QCheckBox* logarithmic_ =
      named(new QCheckBox("Log scale"), "logarithmic", "Spread the colours over decades");
  QCheckBox* weighted_ = named(new QCheckBox("Weight phase by magnitude"), "weightPhase",
                               "Darken the phase of weak bins, which is mostly noise");
  QCheckBox* centred_ = named(new QCheckBox("Phase origin at the centre"), "centredPhase",
                              "Measure phase from the middle sample instead of the first");
  Histogram* histogram_;
  ValueField* low_;
  ValueField* high_;
  QPushButton* automatic_;
};

}  // namespace fscope::ui
