#include "ui/views/made_picture.h"

#include <QTransform>

#include "ui/views/planes.h"
#include "ui/views/turning.h"

namespace fscope::ui {

QRectF MadePicture::cover() const {
  const PictureRequest& request = key.request;
  const auto columns = static_cast<double>(request.camera ? request.camera->side : shape[request.columnAxis]);
  const auto rows =
      request.camera ? columns : static_cast<double>(request.rowAxis < 0 ? 1 : shape[request.rowAxis]);
  return QTransform::fromScale(1 / columns, 1 / rows)
      .mapRect(
          QRectF(request.columns.begin, request.rows.begin, request.columns.length(), request.rows.length()));
}

MadePicture fulfil(const PictureKey& key, const Job& job, Engine& engine, const Progress& progress) {
  return {key, job.shapeOf(key.request.layer), engine.picture(job, key.request, progress)};
}

std::vector<PictureRequest> requestsFor(const Job& job, const ViewState& view, Role role,
                                        PictureRequest request) {
  if (request.camera) return {fullVersion(request)};
  request.centredPhase = view.centredPhase && isSpectral(role) && hasRole(job, Role::Phase);
  std::vector<PictureRequest> requests{request};
  if (role == Role::Spectrum && job.canInvert() && job.recipe().hasMasks() &&
      job.shapeOf(Layer::Mask) == job.shapeOf(Layer::Spectrum)) {
    request.layer = Layer::Mask;
    request.centredPhase = request.ofPower = false;
    request.casting = Casting::Maximum;
    requests.push_back(request);
  }
  return requests;
}

Raster rasterOf(const MadePicture& made, const Shading& shading, std::optional<QSize> room) {
  const Layer layer = made.key.request.layer;
  const bool shrinks = room && made.picture.complex &&
                       (made.picture.width > room->width() || made.picture.height > room->height());
  const Picture small = shrinks ? shrunk(made.picture, room->width(), room->height()) : Picture{};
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

void showIn(Scene& scene, const MadePicture* made, std::optional<QSize> room) {
  scene.picture = made != nullptr ? rasterOf(*made, scene.shading, room) : Raster{};
  scene.values.clear();
  if (made == nullptr) return;
  const Picture& picture = made->picture;
  const PictureRequest& request = made->key.request;
  const bool areSamples =
      !request.camera && scene.picture.image.size() == QSize(static_cast<int>(request.columns.length()),
                                                             static_cast<int>(request.rows.length()));
  constexpr std::size_t mostNumbers = 4096;
  if (!scene.plane.isCurve() && (!areSamples || picture.cells.size() > mostNumbers)) return;
  for (const PictureCell& cell : picture.cells)
    scene.values.push_back(partOf(cell, scene.shading.part, picture.scale));
}

}  // namespace fscope::ui
