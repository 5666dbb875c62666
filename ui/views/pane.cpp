#include "ui/views/pane.h"

#include <QPoint>
#include <QSizeF>

#include "ui/views/marks.h"
#include "ui/views/probe_marks.h"
#include "ui/views/turning.h"

namespace fscope::ui {
namespace {

/// The plots' axes end at about 1e-280 and 1e250, and a power may not even be a double.
bool canDraw(const Picture& picture, Part part) {
  const double unit = unitOf(picture, part);
  return unit > 1e-240 && unit < 1e240;
}

bool isSurvey(const PictureRequest& request) { return request.camera && request == surveyFor(request); }

}  // namespace

Pane::Pane(Session& session, Role role, Cut cut, QWidget* parent)
    : PicturePlot(parent), session_(session), role_(role), cut_(cut) {
  restClock_.setSingleShot(true);
  restClock_.setInterval(150);
  connect(&restClock_, &QTimer::timeout, this, &Pane::rested);
}

Document* Pane::document() const {
  Document* own = session_.find(documentId_);
  return own != nullptr && hasPicture(own->job(), own->view(), role_, cut_) ? own : nullptr;
}

void Pane::sync() {
  try {
    buildScene();
  } catch (const std::bad_alloc&) {
    // Or the old pixels would stay.
    refuse({*document(), {.layer = scene().plane.layer}}, sentence(outOfMemoryText));
    buildScene();
  }
}

void Pane::describe(Scene& scene, const Document& document) const {
  const Job& job = document.job();
  const ViewState& view = document.view();
  scene.viewport = view.*viewportOf(job, view, role_);
  scene.leaderRoom = leader_ != nullptr ? std::optional(leader_->room()) : std::nullopt;
  scene.overlay = overlayOn(document, role_, scene.plane);
  scene.overlayOpacity = scene.overlay ? document.findings().overlayOpacity : 1;
  scene.title = scene.overlay ? scene.overlay->title() : titleOf(job, view, role_, scene.plane);
  if (session_.isSideBySide()) scene.title = say("{}: {}", document.origin().name, scene.title);
  scene.isHighlighted = session_.isSideBySide() && &document == session_.current();
  scene.caption = captionOf(job, scene.plane);
  scene.marks = marksOf(document, role_, scene.plane);
  scene.scaleBar = view.scaleBar;
}

void Pane::buildScene() {
  const Document& own = *document();
  const Job& job = own.job();
  Scene next = scene();
  next.plane = planeOf(job, own.view(), role_, cut_);
  for (auto* held : {&picture_, &mask_, &survey_}) {
    if (*held && !suits(**held, next.plane)) held->reset();
  }
  if (requestsFor(job, own.view(), role_, {}).size() == 1) mask_.reset();
  if (survey_ && next.plane.casting == Casting::Surface)
    next.plane.camera->level = surfaceLevel(survey_->picture, own.view().volume.level(role_));
  describe(next, own);
  if (refused_ && (refused_->request.layer != next.plane.layer || !refused_->isOf(&own))) refused_.reset();
  next.message = refused_ ? refusal_ : picture_ ? QString() : waiting_;

  const Shading shading = currentShading(own, next.plane);
  const bool isTooExtreme = picture_ && !canDraw(picture_->picture, shading.part);
  if (isTooExtreme) next.message = "These values are too large or too small to draw.";
  const auto room = leader_ != nullptr
                        ? std::optional(framingOf(next, size()).frame().size() * devicePixelRatio())
                        : std::nullopt;
  const bool isResized = std::exchange(shadedFor_, room) != room;
  const bool reshade = std::exchange(pictureIsNew_, false) || isResized || shading != next.shading ||
                       (!picture_ && !next.picture.image.isNull());
  next.shading = shading;
  if (reshade) showIn(next, isTooExtreme ? nullptr : picture_.get(), room);
  const bool hasNewPixels = reshade || maskIsNew_;
  if (std::exchange(maskIsNew_, false) || !mask_) next.veil = mask_ ? rasterOf(*mask_, {}) : Raster{};
  setScene(std::move(next));
  watchMovement();
  if (hasNewPixels || missing().empty())
    repaintScene();
  else
    repaintSoon();
  if (reshade) emit shaded();
}

void Pane::watchMovement() {
  if (!scene().plane.isTurnedVolume()) return;
  const PictureKey now(*document(), framing().request(devicePixelRatio()));
  if (std::exchange(lastView_, now) != now) restClock_.start();
}

Shading Pane::currentShading(const Document& document, const Plane& plane) {
  const Job& job = document.job();
  const ViewState& view = document.view();
  ownRange_.reset();
  if (plane.casting == Casting::Surface) return {};
  Shading shading = shadingOf(job, view, role_);
  shading.range = {1, 10};
  if (!picture_) return shading;
  if (const auto chosen = view.look(role_).rangeOnScale(shading.logarithmic)) {
    shading.range = *chosen;
  } else if (pictureIsNew_ || isCurrent() || shading.logarithmic != scene().shading.logarithmic) {
    shading.range = ownRange_.emplace(range_.of(*picture_, job, shading));
    for (const Pane* sibling : siblings_) {
      const Shading& theirs = sibling->scene().shading;
      if (sibling->ownRange_ && theirs.part == shading.part && theirs.logarithmic == shading.logarithmic)
        shading.range = {std::min(shading.range.low, sibling->ownRange_->low),
                         std::max(shading.range.high, sibling->ownRange_->high)};
    }
  } else {
    shading.range = scene().shading.range;
  }
  if (role_ == Role::Phase && view.weightPhase)
    shading.weight = weightRange_.of(*picture_, job, {.part = Part::Magnitude, .logarithmic = true});
  return shading;
}

std::vector<PictureKey> Pane::keys() const {
  const Document& own = *document();
  const Framing full(scene().plane, scene().viewport, {{}, scene().leaderRoom.value_or(room())});
  std::vector<PictureKey> wanted;
  for (const PictureRequest& request :
       requestsFor(own.job(), own.view(), role_, full.request(devicePixelRatio())))
    wanted.emplace_back(own, request);
  // The veil is only a tint under sharp outlines, and is made anew for each frame of a drag.
  constexpr int finestVeil = 512;
  if (PictureRequest& last = wanted.back().request;
      last.layer == Layer::Mask && std::min(last.width, last.height) > finestVeil) {
    last.width /= 2;
    last.height /= 2;
  }
  if (!scene().plane.isTurnedVolume()) return wanted;
  PictureKey& turned = wanted.front();
  if ((isMoving() || !picture_) && !holds(turned)) turned.request = quickVersion(turned.request, onGpu_);
  if (scene().plane.casting != Casting::Surface) return wanted;
  const PictureKey survey(own, surveyFor(turned.request));
  return survey_ ? std::vector{survey, turned} : std::vector{survey};
}

std::vector<PictureKey> Pane::missing() const {
  if (refused_) return {};
  std::vector<PictureKey> wanted = keys();
  std::erase_if(wanted, [&](const PictureKey& key) { return holds(key) || key.content == refusedMask_; });
  return wanted;
}

bool Pane::holds(const PictureKey& key) const {
  return std::ranges::any_of(std::array{picture_.get(), mask_.get(), survey_.get()},
                             [&](const MadePicture* held) { return held != nullptr && held->key == key; });
}

void Pane::retry() {
  refused_.reset();
  refusedMask_ = {};
}

bool Pane::suits(const MadePicture& made, const Plane& plane) const {
  const PictureKey& key = made.key;
  // Other castings give other kinds of value, which this one's colours would misstate.
  const bool isCastAlike = key.request.layer == Layer::Mask || isSurvey(key.request) ||
                           (key.request.casting == plane.casting && key.request.ofPower == plane.ofPower);
  return isCastAlike && key.documentId == documentId_ && key.request.rowAxis == plane.row.axis &&
         key.request.columnAxis == plane.column.axis &&
         (key.request.layer == plane.layer || key.request.layer == Layer::Mask);
}

void Pane::receive(const std::shared_ptr<const MadePicture>& made) {
  if (!suits(*made, scene().plane)) return;
  if (isSurvey(made->key.request)) {
    survey_ = made;
    return;
  }
  const bool isMask = made->key.request.layer == Layer::Mask;
  (isMask ? mask_ : picture_) = made;
  (isMask ? maskIsNew_ : pictureIsNew_) = true;
}

void Pane::refuse(const PictureKey& key, const QString& reason) {
  if (!key.isOf(document())) return;
  if (key.request.layer == Layer::Mask) {
    refusedMask_ = key.content;
    mask_.reset();
  }
  if (key.request.layer != scene().plane.layer) return;
  refused_ = key;
  refusal_ = reason;
  clear();
}

void Pane::clear() {
  picture_.reset();
  mask_.reset();
  survey_.reset();
  restClock_.stop();
}

bool Pane::isCurrent() const {
  return picture_ && picture_->key.request.layer == scene().plane.layer && picture_->key.isOf(document());
}

const PictureCell* Pane::cellAt(QPointF point) const {
  if (!isCurrent()) return nullptr;
  const Picture& picture = picture_->picture;
  const auto cellOf = [](double position, Range range, int cells) {
    return static_cast<int>(std::floor((position + 0.5 - static_cast<double>(range.begin)) * cells /
                                       static_cast<double>(range.length())));
  };
  const QPoint cell(cellOf(point.x(), picture.request.columns, picture.width),
                    cellOf(point.y(), picture.request.rows, picture.height));
  return QRect(0, 0, picture.width, picture.height).contains(cell)
             ? &picture.cells[cell.y() * picture.width + cell.x()]
             : nullptr;
}

std::optional<std::vector<Index>> Pane::sampleShownAt(QPointF point) const {
  if (!scene().plane.camera) return sampleAt(scene().plane, point);
  const PictureCell* cell = cellAt(point);
  return cell != nullptr ? sampleSeen(scene().plane, picture_->shape, {point.x(), point.y(), cell->phase})
                         : std::nullopt;
}

QPointF Pane::peakNear(QPointF point) const {
  if (!isCurrent()) return point;
  const Picture& picture = picture_->picture;
  const PictureRequest& request = picture_->key.request;
  const double cellWidth = static_cast<double>(request.columns.length()) / picture.width;
  const double cellHeight = static_cast<double>(request.rows.length()) / picture.height;
  const QTransform toPoints(cellWidth, 0, 0, cellHeight,
                            static_cast<double>(request.columns.begin) + (cellWidth - 1) / 2,
                            static_cast<double>(request.rows.begin) + (cellHeight - 1) / 2);
  const QTransform toPixels = toPoints * framing().transform();
  const QPointF pixel = framing().transform().map(point);
  const QRectF around = toPixels.inverted().mapRect(QRectF(pixel - QPointF(7, 7), QSizeF(14, 14)));
  const QRect cells = QRect(around.topLeft().toPoint(), around.bottomRight().toPoint()) &
                      QRect(0, 0, picture.width, picture.height);
  if (cells.isEmpty()) return point;
  std::vector<std::pair<float, int>> found;
  for (int row = cells.top(); row <= cells.bottom(); ++row) {
    for (int column = cells.left(); column <= cells.right(); ++column) {
      found.emplace_back(std::abs(picture.cells[row * picture.width + column].value),
                         row * picture.width + column);
    }
  }
  std::ranges::sort(found);
  const auto [strongest, cell] = found.back();
  const bool standsOut = strongest > 4 * found[found.size() / 2].first;
  return standsOut ? toPoints.map(QPointF(QPoint(cell % picture.width, cell / picture.width))) : point;
}

}  // namespace fscope::ui
