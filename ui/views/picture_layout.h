#pragma once

#include <QRect>
#include <QSize>
#include <vector>

#include "ui/model/session.h"
#include "ui/views/planes.h"
#include "ui/views/tiling.h"

// Which pictures the window shows, and where.

namespace fscope::ui {

struct PictureSlot {
  int side = 0;  ///< 1 for the second of two files.
  Role role = Role::Spectrum;
  Cut cut = Cut::Own;

  auto operator<=>(const PictureSlot&) const = default;
};

struct Tile {
  PictureSlot slot;
  const Document* document;
  QRect area;
};

class PictureLayout {
 public:
  /// With `alone`, only that picture, if it is among them. Unless all are wanted, a result takes the place of
  /// the phase or the image, so that the first mask moves nothing.
  std::vector<Tile> layOut(const Session& session, QSize size, const std::optional<PictureSlot>& alone);

 private:
  std::vector<Tile> tilesOf(const Session& session, QSize size, const std::optional<PictureSlot>& alone,
                            bool withPhase);

  /// A small window needs both for each layout.
  Tiler tilerWithPhase_, tilerWithoutPhase_;
};

}  // namespace fscope::ui
