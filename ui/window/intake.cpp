#include "ui/window/intake.h"

#include <QImage>
#include <QRgba64>
#include <QUrl>

#include "core/data/text.h"
#include "core/recipe/recipe_json.h"
#include "ui/model/wording.h"
#include "ui/model/workspace.h"

namespace fscope::ui {
namespace {

std::vector<Path> localPaths(const QMimeData& offer) {
  std::vector<Path> paths;
  for (const QUrl& url : offer.urls()) {
    if (url.isLocalFile()) paths.push_back(localPath(url));
  }
  return paths;
}

/// Luma, on the scale of the picture's own depth.
Array arrayOf(const QImage& picture) {
  const bool isDeep = picture.depth() > 32 || picture.format() == QImage::Format_Grayscale16;
  const QImage wide = picture.convertToFormat(QImage::Format_RGBA64);
  if (wide.isNull()) throw std::bad_alloc();
  Array array({wide.height(), wide.width()}, SampleType::Float32);
  float* sample = array.values<float>().data();
  for (int row = 0; row < wide.height(); ++row) {
    for (const QRgba64 pixel :
         std::span(reinterpret_cast<const QRgba64*>(wide.constScanLine(row)), wide.width())) {
      *sample++ = static_cast<float>((0.299 * pixel.red() + 0.587 * pixel.green() + 0.114 * pixel.blue()) /
                                     (isDeep ? 1 : 257));
    }
  }
  return array.squeezed();
}

}  // namespace

void openPaths(Session& session, const std::vector<Path>& paths) {
  emit session.movedOn();
  std::vector<Path> data;
  std::optional<Recipe> recipe;
  for (const Path& path : paths) {
    const std::string extension = lowerCase(path.extension().native());
    if (extension == workspaceExtension) {
      if (session.attempt([&] { restoreWorkspace(loadWorkspace(path), session); }))
        emit session.opener().opened(absolutePath(path));
    } else if (extension == ".json" && path.filename() != "zarr.json") {
      session.attempt([&] { recipe = loadRecipe(path, allMethods()); });
    } else {
      data.push_back(path);
    }
  }
  for (const Path& path : data) session.opener().openFile(path, recipe);
  if (!recipe || !data.empty()) return;
  if (session.current() != nullptr)
    session.opener().applyRecipe(*session.current(), *recipe);
  else
    session.reportError("A recipe needs data: open a file first.");
}

bool canTake(const QMimeData& offer) { return offer.hasImage() || !localPaths(offer).empty(); }

void take(Session& session, const QMimeData& offer) {
  if (const std::vector<Path> paths = localPaths(offer); !paths.empty()) return openPaths(session, paths);
  session.attempt([&] {
    const auto picture = offer.imageData().value<QImage>();
    if (picture.isNull()) fail("There is neither a picture nor a file to paste.");
    session.opener().adopt(arrayOf(picture), "Pasted picture");
  });
}

}  // namespace fscope::ui
