#include "ui/views/view_grid.h"

#include <QSizePolicy>

#include "ui/views/planes.h"

namespace fscope::ui {
namespace {

struct Tile {
  Role role;
  int cut;
  QRectF area;  ///< In shares of the grid.
};

/// Appends a column of tiles that are equally high.
void stack(std::vector<Tile>& tiles, const std::vector<Role>& roles, double left, double width, int cut = 0) {
  const double height = 1.0 / static_cast<double>(roles.size());
  double top = 0;
  for (const Role role : roles) {
    tiles.push_back({role, cut, {left, top, width, height}});
    top += height;
  }
}

std::vector<Tile> tilesOf(std::vector<Role> roles, const ViewState& view, QSize size) {
  std::vector<Tile> tiles;
  const auto has = [&](Role role) { return std::ranges::count(roles, role) > 0; };
  if (view.orthogonal) {
    std::erase(roles, Role::Phase);
    for (int cut = 0; cut < 3; ++cut) stack(tiles, roles, cut / 3.0, 1 / 3.0, cut);
  } else if (view.rowAxis < 0 || roles.size() == 1) {
    stack(tiles, roles, 0, 1);
  } else if (roles.size() == 2) {
    tiles = {{roles[0], 0, {0, 0, 0.5, 1}}, {roles[1], 0, {0.5, 0, 0.5, 1}}};
  } else if (size.width() > 2.6 * size.height()) {
    // In a wide strip the spectrum stands in the middle, as high as the strip.
    stack(tiles,
          has(Role::Phase) && has(Role::Result) ? std::vector{Role::Image, Role::Phase}
                                                : std::vector{Role::Image},
          0, 0.3);
    stack(tiles, {Role::Spectrum}, 0.3, 0.38);
    stack(tiles, {has(Role::Result) ? Role::Result : Role::Phase}, 0.68, 0.32);
  } else if (roles.size() == 3) {
    stack(tiles, {Role::Image, has(Role::Result) ? Role::Result : Role::Phase}, 0, 0.41);
    stack(tiles, {Role::Spectrum}, 0.41, 0.59);
  } else {
    stack(tiles, {Role::Image, Role::Result}, 0, 0.46);
    tiles.push_back({Role::Spectrum, 0, {0.46, 0, 0.54, 0.62}});
    tiles.push_back({Role::Phase, 0, {0.46, 0.62, 0.54, 0.38}});
  }
  return tiles;
}

}  // namespace

ViewGrid::ViewGrid(Session& session, QWidget* parent) : QWidget(parent), session_(session), feed_(session) {
  setMinimumSize(240, 120);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  updateClock_.setSingleShot(true);
  connect(&updateClock_, &QTimer::timeout, this, &ViewGrid::bringUpToDate);
  for (const auto change : {&Session::recipeChanged, &Session::viewChanged, &Session::toolChanged})
    connect(&session, change, this, &ViewGrid::schedule);
  connect(&session, &Session::refreshNeeded, this, [this] {
    feed_.renew();
    schedule();
  });
  connect(&feed_, &PictureFeed::changed, this, &ViewGrid::bringUpToDate);
  connect(&feed_, &PictureFeed::forecast, this, [this](const QString& needs) {
    slotOf(Role::Spectrum, 0).pane->setWaitingText(needs);
    if (!needs.isEmpty()) schedule();
  });
}

Pane* ViewGrid::pane(Role role) const {
  const auto found = std::ranges::find(shown_, role, &Pane::role);
  return found == shown_.end() ? nullptr : *found;
}

Pane* ViewGrid::activePane() {
  bringUpToDate();
  return std::ranges::count(shown_, active_) > 0 ? active_ : pane(Role::Spectrum);
}

void ViewGrid::zoomActivePane(double factor) {
  if (const Pane* active = activePane())
    slotOf(active->role(), active->cut()).input->zoomBy(factor, QRectF(active->framing().frame()).center());
}

void ViewGrid::toggleMaximised() {
  active_ = activePane();
  maximised_ = !maximised_;
  schedule();
}

void ViewGrid::resetRange(Role role) {
  ranges_[static_cast<int>(role)].reset();
  schedule();
}

bool ViewGrid::isShowing(const Pane* pane) {
  bringUpToDate();
  return std::ranges::count(shown_, pane) > 0;
}

void ViewGrid::resizeEvent(QResizeEvent*) { bringUpToDate(); }

void ViewGrid::showEvent(QShowEvent*) { schedule(); }

ViewGrid::Slot& ViewGrid::slotOf(Role role, int cut) {
  Slot& slot = slots_[static_cast<int>(role)][cut];
  if (slot.pane != nullptr) return slot;
  Pane* made = new Pane(session_, role, cut, ranges_[static_cast<int>(role)], this);
  slot = {made, new PaneInput(session_, *made)};
  made->hide();
  made->setContextMenuPolicy(Qt::CustomContextMenu);
  connect(made, &QWidget::customContextMenuRequested, this,
          [this, made](const QPoint& place) { emit menuRequested(made->mapToGlobal(place)); });

  connect(made, &Pane::shaded, slot.input, &PaneInput::refreshReadout);
  connect(slot.input, &PaneInput::readoutChanged, this, &ViewGrid::readoutChanged);
  connect(slot.input, &PaneInput::doubleClicked, this, &ViewGrid::toggleMaximised);
  connect(slot.input, &PaneInput::pressed, this, [this, made] {
    active_ = made;
    emit activated(made->role());
  });
  return slot;
}

void ViewGrid::bringUpToDate() {
  updateClock_.stop();
  // Until it is shown the grid has no size, and pictures for a guessed one would be made in vain.
  if (!isVisible() && session_.current() != nullptr) return;
  arrange();
  for (Pane* shown : shown_) shown->sync();
  feed_.fetch(shown_);
  emit synced();
}

void ViewGrid::arrange() {
  std::vector<Tile> tiles;
  if (const Document* document = session_.current()) {
    std::vector<Role> roles;
    for (const Role role : allRoles) {
      // The result's place is made when a mask tool is picked, so that nothing moves under the first drag.
      const bool isWanted = role == Role::Result ? document->recipe().hasMasks() || session_.tool().drawsMasks
                                                 : role != Role::Phase || document->view().showPhase;
      if (isWanted && hasRole(document->job(), role)) roles.push_back(role);
    }
    tiles = tilesOf(roles, document->view(), size());
  }
  const auto alone = std::ranges::find_if(
      tiles, [&](const Tile& tile) { return slotOf(tile.role, tile.cut).pane == active_; });
  maximised_ = maximised_ && alone != tiles.end();
  if (maximised_) tiles = {{alone->role, alone->cut, {0, 0, 1, 1}}};
  std::ranges::stable_sort(tiles, {}, &Tile::role);

  const std::vector<Pane*> before = std::exchange(shown_, {});
  for (const Tile& tile : tiles) {
    Pane* placed = slotOf(tile.role, tile.cut).pane;
    placed->setGeometry(QTransform::fromScale(width(), height()).mapRect(tile.area).toRect());
    placed->show();
    shown_.push_back(placed);
  }
  if (Pane* phase = pane(Role::Phase)) phase->follow(pane(Role::Spectrum));
  for (Pane* old : before) {
    if (std::ranges::count(shown_, old) > 0) continue;
    old->hide();
    old->clear();
  }
}

}  // namespace fscope::ui
