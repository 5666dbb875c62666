#include "ui/panels/display_panel.h"

#include <QGuiApplication>

#include "ui/model/quantities.h"
#include "ui/model/typed_numbers.h"
#include "ui/views/planes.h"

namespace fscope::ui {

DisplayPanel::DisplayPanel(Session& session, ViewGrid& grid)
    : session_(session),
      grid_(grid),
      histogram_(
          new Histogram([this](Interval range) { changeLook([&](Look& look) { look.range = range; }); })),
      low_(makeEndField("rangeLow", &Interval::low)),
      high_(makeEndField("rangeHigh", &Interval::high)),
      automatic_(
          pushButton("Auto", "autoContrast", "Choose the contrast from what the picture shows now", [this] {
            changeLook([](Look& look) { look.range.reset(); });
            grid_.resetRange(role_);
          })) {
  QVBoxLayout* layout = panelLayout(this);
  layout->addLayout(rowOf({roles_, parts_}));
  layout->addWidget(histogram_);
  layout->addLayout(rowOf({low_, high_, automatic_}));
  layout->addLayout(rowOf({maps_, logarithmic_}));
  layout->addWidget(weighted_);
  layout->addWidget(centred_);
  const auto showRole = [this](Role role) {
    role_ = role;
    refresh();
  };
  connect(roles_, &QComboBox::activated, this,
          [this, showRole] { showRole(static_cast<Role>(roles_->currentData().toInt())); });
  connect(&grid, &ViewGrid::activated, this, showRole);
  connect(parts_, &QComboBox::activated, this, [this] {
    changeLook([&](Look& look) {
      look.part = static_cast<Part>(parts_->currentData().toInt());
      look.range.reset();
    });
  });
  connect(maps_, &QComboBox::activated, this, [this](int map) {
    // Phase has one colour map, in whichever picture it is shown.
    const Role owner = static_cast<Part>(parts_->currentData().toInt()) == Part::Phase ? Role::Phase : role_;
    session_.changeView([&](ViewState& view) { view.look(owner).map = static_cast<ColourMap>(map); });
  });
  connect(logarithmic_, &QCheckBox::clicked, this, [this](bool on) {
    changeLook([&](Look& look) {
      look.logarithmic = on;
      look.range.reset();
    });
  });
  connect(weighted_, &QCheckBox::clicked, this,
          [this](bool on) { session_.changeView([&](ViewState& view) { view.weightPhase = on; }); });
  connect(centred_, &QCheckBox::clicked, this,
          [this](bool on) { session_.changeView([&](ViewState& view) { view.centredPhase = on; }); });
  refreshClock_.setSingleShot(true);
  connect(&refreshClock_, &QTimer::timeout, this, &DisplayPanel::refresh);
  connect(&grid, &ViewGrid::synced, this, [this] {
    const bool isOnPicture = QGuiApplication::mouseButtons() != Qt::NoButton && grid_.underMouse();
    if (session_.isIdle() && !isOnPicture)
      refreshClock_.start(0);
    else if (!refreshClock_.isActive())
      refreshClock_.start(100);
  });
}

ValueField* DisplayPanel::makeEndField(const QString& name, double Interval::* end) {
  return new ValueField(name, "The value at this end of the colour bar",
                        [this, end](const std::string& typed) {
                          const Pane* pane = grid_.pane(role_);
                          if (pane == nullptr) return;
                          session_.attempt([&] {
                            Interval range = pane->scene().shading.range;
                            range.*end = readNumber(typed);
                            if (range.low >= range.high)
                              fail("the range must run from a lower value to a higher one");
                            if (range.low <= 0 && pane->scene().shading.logarithmic)
                              fail("a logarithmic range must be positive");
                            changeLook([&](Look& look) { look.range = range; });
                          });
                        });
}

void DisplayPanel::changeLook(const std::function<void(Look&)>& change) {
  session_.changeView([&](ViewState& view) { change(view.look(role_)); });
}

void DisplayPanel::refresh() {
  const Document* document = session_.current();
  if (grid_.pane(role_) == nullptr)
    role_ = grid_.lastClicked() != nullptr ? grid_.lastClicked()->role() : Role::Spectrum;
  const Pane* pane = grid_.pane(role_);
  setEnabled(document != nullptr && pane != nullptr);
  if (!isVisible()) return;
  // A surface is lit, and not coloured by value.
  const MadePicture* made =
      isEnabled() && pane->scene().plane.casting != Casting::Surface ? pane->made() : nullptr;
  const Shading shading = isEnabled() ? pane->scene().shading : Shading{};
  histogram_->showPicture(made != nullptr ? &made->picture : nullptr, shading);
  low_->showValue(made != nullptr ? text(number(shading.range.low)) : QString());
  high_->showValue(made != nullptr ? text(number(shading.range.high)) : QString());
  if (!isEnabled()) return;

  constexpr const char* roleNames[] = {"Image", "Spectrum", "Phase", "Result"};
  Choices roles;
  for (const Role role : allRoles) {
    if (grid_.pane(role) != nullptr)
      roles.emplace_back(roleNames[static_cast<int>(role)], static_cast<int>(role));
  }
  Choices parts;
  for (const Part part : partsFor(document->job(), document->view(), role_))
    parts.emplace_back(titleOf(part), static_cast<int>(part));
  const ViewState& view = document->view();
  const Shading look = shadingOf(document->job(), view, role_);
  showChoices(*roles_, roles, static_cast<int>(role_));
  showChoices(*parts_, parts, static_cast<int>(view.look(role_).part));
  showChoices(*maps_, choicesOf<ColourMap>(), static_cast<int>(look.map));
  parts_->setEnabled(parts.size() > 1);
  logarithmic_->setChecked(look.logarithmic);
  logarithmic_->setEnabled(allowsLogarithm(static_cast<Part>(parts_->currentData().toInt())));
  weighted_->setChecked(view.weightPhase);
  centred_->setChecked(view.centredPhase);
  for (QCheckBox* box : {weighted_, centred_}) box->setEnabled(hasRole(document->job(), Role::Phase));
}

}  // namespace fscope::ui
