#include "ui/views/pane.h"

#include <QPoint>
#include <QSizeF>

#include "ui/views/marks.h"
#include "ui/views/planes.h"

namespace fscope::ui {
namespace {

constexpr QSize anyRoom(1 << 20, 1 << 20);

void showIn(Scene& scene, const MadePicture* made, QSize room) {
  scene.picture = made != nullptr ? rasterOf(*made, scene.shading, room) : Raster{};
  scene.curve.clear();
  if (made == nullptr || !scene.plane.isCurve()) return;
  for (const PictureCell& cell : made->picture.cells)
    scene.curve.push_back(partOf(cell, scene.shading.part, made->picture.scale));
}

/// The plots' axes end at about 1e-280 and 1e250, and a power may not even be a double.
bool canDraw(const Picture& picture, Part part) {
  const double unit = unitOf(picture, part);
  return unit > 1e-240 && unit < 1e240;
}

bool showsMask(const Job& job, Role role) {
  return role == Role::Spectrum && job.canInvert() && job.recipe().hasMasks() &&
         job.shapeOf(Layer::Mask) == job.shapeOf(Layer::Spectrum);
}

}  // namespace

Raster rasterOf(const MadePicture& made, const Shading& shading, QSize room) {
  const Layer layer = made.key.request.layer;
  const bool shrinks =
      made.picture.complex && (made.picture.width > room.width() || made.picture.height > room.height());
  const Picture small = shrinks ? shrunk(made.picture, room.width(), room.height()) : Picture{};
  const Picture& picture = shrinks ? small : made.picture;
  QImage image(picture.width, picture.height,
               layer == Layer::Mask ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
  if (picture.cells.empty()) return {};
  if (image.isNull()) throw std::bad_alloc();
  auto* pixels = reinterpret_cast<std::uint32_t*>(image.bits());
  if (layer == Layer::Mask)
    shadeMask(picture, pixels);
  else
    shade(picture, shading, pixels);
  return {image, made.cover()};
}

Pane::Pane(Session& session, Role role, int cut, AutomaticRange& range, QWidget* parent)
    : PicturePlot(parent), session_(session), role_(role), cut_(cut), range_(range) {}

void Pane::sync() {
  try {
    buildScene();
  } catch (const std::bad_alloc&) {
    // Or the old pixels would stay.
    refuse({*session_.current(), {.layer = scene().plane.layer}}, sentence(outOfMemoryText));
    buildScene();
  }
}

void Pane::buildScene() {
  const Document& document = *session_.current();
  const Job& job = document.job();
  const ViewState& view = document.view();
  Scene next = scene();
  next.plane = planeOf(job, view, role_, cut_);
  next.viewport = view.*viewportOf(job, role_);
  next.leaderSize = leader_ != nullptr ? std::optional(leader_->size()) : std::nullopt;
  next.title = titleOf(job, view, role_);
  next.marks = marksOf(document, role_, next.plane);
  next.scaleBar = view.scaleBar;
  const bool awaitsMask = role_ == Role::Result && !job.recipe().hasMasks();
  if (picture_ && (awaitsMask || !suits(*picture_, next.plane))) picture_.reset();
  if (mask_ && (!showsMask(job, role_) || !suits(*mask_, next.plane))) mask_.reset();
  if (refused_ && (refused_->request.layer != next.plane.layer || !refused_->isOf(&document)))
    refused_.reset();
  next.message = awaitsMask ? "Draw a mask on the spectrum"
                 : refused_ ? refusal_
                 : picture_ ? QString()
                            : waiting_;

  const Shading shading = currentShading(document);
  const bool isTooExtreme = picture_ && !canDraw(picture_->picture, shading.part);
  if (isTooExtreme) next.message = "These values are too large or too small to draw.";
  const QSize room =
      leader_ != nullptr ? (framingOf(next, size()).frame().size() * devicePixelRatio()) : anyRoom;
  const bool isResized = std::exchange(shadedFor_, room) != room;
  const bool reshade = std::exchange(pictureIsNew_, false) || isResized || shading != next.shading ||
                       (!picture_ && !next.picture.image.isNull());
  next.shading = shading;
  if (reshade) showIn(next, isTooExtreme ? nullptr : picture_.get(), room);
  const bool hasNewPixels = reshade || maskIsNew_;
  if (std::exchange(maskIsNew_, false) || !mask_)
    next.veil = mask_ ? rasterOf(*mask_, {}, anyRoom) : Raster{};
  setScene(std::move(next));
  if (hasNewPixels || missing().empty())
    repaintScene();
  else
    repaintSoon();
  if (reshade) emit shaded();
}

Shading Pane::currentShading(const Document& document) {
  const Job& job = document.job();
  const ViewState& view = document.view();
  Shading shading = shadingOf(job, view, role_);
  shading.range = {1, 10};
  if (!picture_) return shading;
  const auto& chosen = view.look(role_).range;
  if (chosen && (!shading.logarithmic || chosen->low > 0)) {
    shading.range = *chosen;
  } else if (pictureIsNew_ || isCurrent() || shading.logarithmic != scene().shading.logarithmic) {
    shading.range = range_.of(*picture_, job, view, role_, shading);
  } else {
    shading.range = scene().shading.range;
  }
  if (role_ == Role::Phase && view.weightPhase) {
    shading.weight =
        weightRange_.of(*picture_, job, view, role_, {.part = Part::Magnitude, .logarithmic = true});
  }
  return shading;
}

std::vector<PictureKey> Pane::keys(double pixelRatio) const {
  const Document& document = *session_.current();
  if (role_ == Role::Result && !document.recipe().hasMasks()) return {};
  PictureRequest request = framingOf(scene(), scene().leaderSize.value_or(size())).request(pixelRatio);
  request.centredPhase =
      document.view().centredPhase && isSpectral(role_) && hasRole(document.job(), Role::Phase);
  std::vector<PictureKey> wanted{{document, request}};
  if (showsMask(document.job(), role_)) {
    request.layer = Layer::Mask;
    request.centredPhase = false;
    wanted.emplace_back(document, request);
  }
  return wanted;
}

std::vector<PictureKey> Pane::missing() const {
  if (refused_) return {};
  std::vector<PictureKey> wanted = keys(devicePixelRatio());
  std::erase_if(wanted, [&](const PictureKey& key) { return holds(key) || key.content == refusedMask_; });
  return wanted;
}

bool Pane::holds(const PictureKey& key) const {
  return (picture_ && picture_->key == key) || (mask_ && mask_->key == key);
}

void Pane::retry() {
  refused_.reset();
  refusedMask_ = {};
}

bool Pane::suits(const MadePicture& made, const Plane& plane) const {
  const PictureKey& key = made.key;
  return key.documentId == session_.current()->id() && key.request.rowAxis == plane.row.axis &&
         key.request.columnAxis == plane.column.axis &&
         (key.request.layer == plane.layer || key.request.layer == Layer::Mask);
}

void Pane::receive(const std::shared_ptr<const MadePicture>& made) {
  if (session_.current() == nullptr || !suits(*made, scene().plane)) return;
  const bool isMask = made->key.request.layer == Layer::Mask;
  (isMask ? mask_ : picture_) = made;
  (isMask ? maskIsNew_ : pictureIsNew_) = true;
}

void Pane::refuse(const PictureKey& key, const QString& reason) {
  if (!key.isOf(session_.current())) return;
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
}

bool Pane::isCurrent() const {
  return picture_ && picture_->key.request.layer == scene().plane.layer &&
         picture_->key.isOf(session_.current());
}

Scene withPictures(Scene scene, const std::vector<MadePicture>& pictures) {
  for (const MadePicture& made : pictures) {
    if (made.key.request.layer == Layer::Mask)
      scene.veil = rasterOf(made, {}, anyRoom);
    else
      showIn(scene, &made, anyRoom);
  }
  return scene;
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
