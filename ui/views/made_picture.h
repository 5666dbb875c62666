#pragma once

#include <QRectF>

#include "ui/model/document.h"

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

}  // namespace fscope::ui
