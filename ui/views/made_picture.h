#pragma once

#include <QRectF>
#include <QSize>

#include "core/engine/engine.h"
#include "ui/model/document.h"
#include "ui/plots/scene.h"

namespace fscope::ui {

/// Pictures of equal keys are equal.
struct PictureKey {
  int documentId = 0;
  Identity content;  ///< Of the request's layer.
  PictureRequest request;

  PictureKey(const Document& document, PictureRequest wanted)
      : documentId(document.id()),
        content(identityOf(document.job(), wanted.layer)),
        request(std::move(wanted)) {}

  bool operator==(const PictureKey&) const = default;

  /// Whether its values are those of the document as it is now.
  bool isOf(const Document* document) const {
    return document != nullptr && document->id() == documentId &&
           identityOf(document->job(), request.layer) == content;
  }
};

/// A picture that the engine made, and what was asked of it.
struct MadePicture {
  PictureKey key;
  Shape shape;  ///< Of the whole layer.
  Picture picture;

  /// In shares of the whole plane.
  QRectF cover() const;
};

MadePicture fulfil(const PictureKey& key, const Job& job, Engine& engine, const Progress& progress);

/// What a picture of this role needs of the engine: its layer, and over a spectrum the mask.
std::vector<PictureRequest> requestsFor(const Job& job, const ViewState& view, Role role,
                                        PictureRequest request);

/// A picture's pixels. A spectrum with more cells than `room` has pixels is shrunk so that no peak is lost.
Raster rasterOf(const MadePicture& made, const Shading& shading, std::optional<QSize> room = {});

/// Gives the scene that picture, or none, in the scene's shading.
void showIn(Scene& scene, const MadePicture* made, std::optional<QSize> room = {});

}  // namespace fscope::ui
