#include "ui/views/picture_layout.h"

#include "ui/plots/scene_painter.h"

namespace fscope::ui {
namespace {

/// If a picture's longer side is below this, the phase gives way.
constexpr int crampedSide = 180;

/// A picture, and the one whose shape its tile has.
struct Wanted {
  PictureSlot slot;
  Role shapedAs;
  const Document* document;
};

std::vector<Wanted> picturesOf(const Document& document, int side, const Arrangement& arrangement,
                               bool withPhase) {
  const ViewState& view = document.view();
  const Cut cut = view.volume.isShown ? Cut::Volume : Cut::Own;
  const auto shows = [&](Role role) {
    return arrangement.wants(role) && hasPicture(document.job(), view, role, cut) &&
           (role != Role::Phase || withPhase);
  };
  std::vector<Wanted> pictures;
  for (const Role role : allRoles) {
    if (!shows(role)) continue;
    // While it is dragged, a first mask must not move the picture under the pointer.
    const bool isFirstDrag = document.isPreviewing() && !document.settledRecipe().hasMasks();
    const bool isCrowded = view.orthogonal || view.volume.isShown || !withPhase;
    const Role replaced = shows(Role::Phase) ? Role::Phase : Role::Image;
    const auto place = std::ranges::find(pictures, replaced, &Wanted::shapedAs);
    if (role == Role::Result && place != pictures.end() &&
        (isFirstDrag || (!arrangement.showsAll && (replaced == Role::Phase || isCrowded))))
      place->slot.role = role;
    else if (role != Role::Result || !isFirstDrag)
      pictures.push_back({{side, role, cut}, role == Role::Result ? Role::Image : role, &document});
  }
  if (pictures.empty()) pictures.push_back({{side, Role::Spectrum, cut}, Role::Spectrum, &document});
  return pictures;
}

/// Each picture of one file beside the other's, where both have as many.
std::vector<Wanted> picturesOfBoth(const Session& session) {
  std::array<const Document*, 2> both{session.current(), session.partner()};
  std::ranges::sort(both, {}, &Document::id);
  std::vector<Wanted> pictures =
      picturesOf(*both[0], 0, session.arrangement(), session.arrangement().showsAll);
  const std::vector<Wanted> others =
      picturesOf(*both[1], 1, session.arrangement(), session.arrangement().showsAll);
  for (Index at = 0; at < std::ssize(others); ++at)
    pictures.insert(pictures.begin() + std::min(2 * at + 1, std::ssize(pictures)), others[at]);
  return pictures;
}

void addShapes(const std::vector<Wanted>& pictures, Tiling::Wish& wish) {
  for (const Wanted& picture : pictures) {
    const Plane plane =
        planeOf(picture.document->job(), picture.document->view(), picture.shapedAs, picture.slot.cut);
    wish.aspects.push_back(plane.isCurve() ? 16 : plane.aspect);
    wish.margins = marginsOf({.plane = plane});
    if (plane.isCurve()) wish.large.reset();
  }
}

}  // namespace

std::vector<Tile> PictureLayout::tilesOf(const Session& session, QSize size,
                                         const std::optional<PictureSlot>& alone, bool withPhase) {
  const Document& document = *session.current();
  const Arrangement& arrangement = session.arrangement();
  const bool isOrthogonal = document.view().orthogonal && !document.view().volume.isShown;
  Tiling::Wish wish;
  std::vector<Wanted> pictures = session.isSideBySide()
                                     ? picturesOfBoth(session)
                                     : picturesOf(document, 0, arrangement, withPhase && !isOrthogonal);
  if (session.isSideBySide()) {
    wish.group = 2;
  } else if (isOrthogonal) {
    wish.group = 3;
    for (Wanted picture : std::exchange(pictures, {})) {
      for (const Cut cut : {Cut::Own, Cut::Second, Cut::Third}) {
        picture.slot.cut = cut;
        pictures.push_back(picture);
      }
    }
  } else {
    const auto placeOf = [&](Role role) {
      return std::ranges::find(pictures, role, [](const Wanted& each) { return each.slot.role; });
    };
    auto large = placeOf(arrangement.large.value_or(Role::Spectrum));
    if (large == pictures.end())
      large = placeOf(Role::Spectrum) != pictures.end() ? placeOf(Role::Spectrum) : pictures.begin();
    if (arrangement.large) wish.large = large - pictures.begin();
    if (document.view().volume.isShown) pictures.emplace_back(*large).slot.cut = Cut::Oblique;
  }
  const auto isAlone = [&](const Wanted& each) {
    return alone && each.slot.role == alone->role && each.slot.cut == alone->cut;
  };
  if (std::ranges::any_of(pictures, isAlone)) {
    std::erase_if(pictures, std::not_fn(isAlone));
    wish = {};
  }

  addShapes(pictures, wish);
  const Tiling& tiling = (withPhase ? tilerWithPhase_ : tilerWithoutPhase_).tile(wish, size);
  const bool mayDropPhase = !arrangement.showsAll && arrangement.large != Role::Phase && pictures.size() > 2;
  if (withPhase && mayDropPhase && tiling.leastSide < crampedSide)
    return tilesOf(session, size, alone, false);
  std::vector<Tile> tiles;
  tiles.reserve(pictures.size());
  for (std::size_t at = 0; at < pictures.size(); ++at)
    tiles.push_back({pictures[at].slot, pictures[at].document, tiling.tiles[at]});
  return tiles;
}

std::vector<Tile> PictureLayout::layOut(const Session& session, QSize size,
                                        const std::optional<PictureSlot>& alone) {
  return session.current() != nullptr ? tilesOf(session, size, alone, true) : std::vector<Tile>();
}

}  // namespace fscope::ui
