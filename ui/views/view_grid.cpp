#include "ui/views/view_grid.h"

#include <QScopedValueRollback>
#include <QSizePolicy>

namespace fscope::ui {

ViewGrid::ViewGrid(Session& session, QWidget* parent) : QWidget(parent), session_(session), feed_(session) {
  setMinimumSize(240, 120);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  updateClock_.setSingleShot(true);
  connect(&updateClock_, &QTimer::timeout, this, &ViewGrid::bringUpToDate);
  for (const auto change : {&Session::recipeChanged, &Session::viewChanged, &Session::documentsChanged})
    connect(&session, change, this, &ViewGrid::schedule);
  connect(&session, &Session::refreshNeeded, this, [this] {
    feed_.renew();
    schedule();
  });
  connect(&feed_, &PictureFeed::changed, this, &ViewGrid::bringUpToDate);
  connect(&feed_, &PictureFeed::forecast, this, [this](const QString& needs) {
    for (const Cut cut : {Cut::Own, Cut::Volume}) paneFor({.cut = cut})->setWaitingText(needs);
    if (!needs.isEmpty()) schedule();
  });
}

Pane* ViewGrid::pane(Role role) const {
  const auto suits = [&](const Pane* each) {
    return each->role() == role && each->document() != nullptr && each->document() == session_.current();
  };
  const auto found = std::ranges::find_if(shown_, suits);
  if (found == shown_.end()) return nullptr;
  const auto active = std::find_if(found, shown_.end(), [&](const Pane* each) {
    return suits(each) && active_ && each->role() == active_->role && each->cut() == active_->cut;
  });
  return active != shown_.end() ? *active : *found;
}

Pane* ViewGrid::lastClicked() const {
  for (const Role role :
       {active_.value_or(PictureSlot()).role, Role::Spectrum, Role::Image, Role::Result, Role::Phase}) {
    if (Pane* found = pane(role)) return found;
  }
  return nullptr;
}

Pane* ViewGrid::activePane() {
  bringUpToDate();
  return lastClicked();
}

void ViewGrid::zoomActivePane(double factor) {
  if (const Pane* active = activePane())
    active->findChild<PaneInput*>()->zoomBy(factor, QRectF(active->framing().frame()).center());
}

void ViewGrid::toggleMaximised() {
  if (const Pane* active = activePane()) active_ = {0, active->role(), active->cut()};
  maximised_ = !maximised_;
  schedule();
}

void ViewGrid::resetRange(Role role) {
  for (Pane* shown : shown_) {
    if (shown->role() == role) shown->resetRange();
  }
  schedule();
}

bool ViewGrid::isSettled() const { return isUpToDate() && std::ranges::none_of(shown_, &Pane::isMoving); }

void ViewGrid::resizeEvent(QResizeEvent*) { bringUpToDate(); }

void ViewGrid::showEvent(QShowEvent*) { schedule(); }

Pane* ViewGrid::paneFor(const PictureSlot& slot) {
  if (panes_.contains(slot)) return panes_[slot];
  Pane* made = panes_[slot] = new Pane(session_, slot.role, slot.cut, this);
  const auto* input = new PaneInput(session_, *made);
  made->hide();
  made->setContextMenuPolicy(Qt::CustomContextMenu);
  connect(made, &QWidget::customContextMenuRequested, this,
          [this, made](const QPoint& place) { emit menuRequested(made->mapToGlobal(place)); });

  connect(made, &Pane::shaded, input, &PaneInput::refreshReadout);
  connect(input, &PaneInput::readoutChanged, this, &ViewGrid::readoutChanged);
  connect(input, &PaneInput::doubleClicked, this, &ViewGrid::toggleMaximised);
  connect(input, &PaneInput::pressed, this, [this, slot] {
    active_ = slot;
    emit activated(slot.role);
  });
  connect(input, &PaneInput::lineDrawn, this, &ViewGrid::lineDrawn);
  connect(made, &Pane::rested, this, &ViewGrid::schedule);
  return made;
}

void ViewGrid::bringUpToDate() {
  // What a pane tells may lead back here, while the list of panes is being walked.
  if (isWalking_) return schedule();
  updateClock_.stop();
  // Until it is shown the grid has no size, and pictures for a guessed one would be made in vain.
  if (!isVisible() && session_.current() != nullptr) return;
  syncPanes();
  feed_.fetch(shown_);
  emit synced();
}

void ViewGrid::syncPanes() {
  const QScopedValueRollback walking(isWalking_, true);
  arrange();
  for (Pane* shown : shown_) shown->sync();
  // The first of those that share a range has not seen what the others have chosen.
  for (Pane* shown : shown_) {
    if (shown->cut() < Cut::Third && shown->document()->view().orthogonal) shown->sync();
  }
}

void ViewGrid::arrange() {
  std::vector<Tile> tiles = pictureLayout_.layOut(session_, size(), maximised_ ? active_ : std::nullopt);
  maximised_ = maximised_ && !tiles.empty() && std::ranges::all_of(tiles, [&](const Tile& tile) {
                 return tile.slot.role == active_->role && tile.slot.cut == active_->cut;
               });
  std::ranges::sort(tiles, {}, &Tile::slot);
  const std::vector<Pane*> before = std::exchange(shown_, {});
  for (const Tile& tile : tiles) {
    Pane* placed = shown_.emplace_back(paneFor(tile.slot));
    placed->setDocument(*tile.document);
    placed->setGeometry(tile.area);
    placed->show();
  }
  for (Pane* placed : shown_) {
    std::vector<const Pane*> siblings;
    placed->follow(nullptr);
    for (const Pane* other : shown_) {
      if (other == placed || other->document() != placed->document()) continue;
      if (other->role() == placed->role() && placed->cut() < Cut::Volume) siblings.push_back(other);
      if (placed->role() == Role::Phase && other->role() == Role::Spectrum &&
          other->height() + 2 >= placed->height())
        placed->follow(other);
    }
    placed->shareRangeWith(siblings);
  }
  for (Pane* old : before) {
    if (std::ranges::count(shown_, old) > 0) continue;
    if (old->hasFocus() && lastClicked() != nullptr) lastClicked()->setFocus();
    old->hide();
    old->clear();
  }
}

}  // namespace fscope::ui
