#include "ui/panels/map_controls.h"

#include <QFormLayout>

#include "ui/model/overlay.h"
#include "ui/model/quantities.h"
#include "ui/model/typed_numbers.h"

namespace fscope::ui {

MapControls::MapControls(Session& session)
    : session_(session),
      low_(new ValueField("mapLow", "The value of the first colour. Nothing makes the range automatic",
                          [this](const std::string& typed) { setLimit(typed, &Interval::low); })),
      high_(new ValueField("mapHigh", "The value of the last colour. Nothing makes the range automatic",
                           [this](const std::string& typed) { setLimit(typed, &Interval::high); })) {
  opacity_->setRange(0, 100);
  opacity_->setValue(75);
  QFormLayout* form = compactForm();
  form->addRow("Opacity", opacity_);
  form->addRow("From", low_);
  form->addRow("To", high_);
  setLayout(form);
  setFixedWidth(24 * fontMetrics().averageCharWidth());
  connect(opacity_, &QSlider::valueChanged, this, &MapControls::apply);
}

void MapControls::showMap(const Report::Map* map) {
  setVisible(map != nullptr);
  if (map == nullptr && !overlay_) return;
  overlay_.reset();
  if (map != nullptr) {
    overlay_ = std::make_shared<const Overlay>(
        *map, ranges_.contains(map->title) ? std::optional(ranges_.at(map->title)) : std::nullopt);
    low_->showValue(text(number(overlay_->shading.range.low, 3)));
    high_->showValue(text(number(overlay_->shading.range.high, 3)));
  }
  apply();
}

void MapControls::setLimit(const std::string& typed, double Interval::* end) {
  if (!overlay_) return;
  const Report::Map map = overlay_->map;
  session_.attempt([&] {
    if (typed.empty()) {
      ranges_.erase(map.title);
      return;
    }
    Interval range = overlay_->shading.range;
    range.*end = readNumber(typed);
    // Zero stays in the middle of the colours.
    if (map.kind == Report::Map::Kind::Signed) range = {-std::abs(range.*end), std::abs(range.*end)};
    if (!(range.low < range.high)) fail("the range must rise from its first value to its last");
    ranges_[map.title] = range;
  });
  showMap(&map);
}

void MapControls::makeRoom(bool forMap) {
  Arrangement arrangement = session_.arrangement();
  if (forMap && !before_) {
    before_ = arrangement;
    arrangement.wants(Role::Image) = true;
    arrangement.wants(Role::Phase) = false;
    arrangement.large = Role::Image;
  } else if (!forMap && before_) {
    if (arrangement.large == Role::Image) arrangement.large = before_->large;
    arrangement.wants(Role::Phase) = arrangement.wants(Role::Phase) || before_->wants(Role::Phase);
    before_.reset();
  }
  if (arrangement != session_.arrangement()) session_.setArrangement(arrangement);
}

void MapControls::apply() {
  if (overlay_) makeRoom(true);
  if (session_.current() == nullptr) return;
  session_.current()->changeFindings([&](Findings& findings) {
    findings.overlay = overlay_;
    findings.overlayOpacity = opacity_->value() / 100.0;
  });
}

}  // namespace fscope::ui
