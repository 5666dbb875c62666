#pragma once

#include <QPainterPath>
#include <QString>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ui/masks/gesture.h"
#include "ui/masks/spectrum_map.h"
#include "ui/model/tool.h"
#include "ui/plots/scene.h"
#include "ui/widgets/form.h"

namespace fscope::ui {

/// Each mask of Stage::Area specialises this in a file of its own, which masks.cpp includes. It has
///
///   static constexpr Tool tool;
///   static std::vector<QPainterPath> outline(const Kind&, const SpectrumMap&);
///   static std::optional<Gesture> grip(const Kind&, const MaskPress&, bool mayHoldInside);
///   static std::optional<Gesture> draw(const MaskPress&, const MaskStyle&, QPointF peak);
///   static std::string caption(const Kind&, const Job&);
///   static void adaptFields(Kind&, const Job&, FormFields&);
///   static std::vector<StepOffer> offers();
///
/// All may throw if the mask's unit does not suit the data.
template <class Kind>
struct MaskControls;

/// An entry of the menu that adds steps.
struct StepOffer {
  QString caption;
  std::function<Operation(const Job&)> make;
};

struct MaskPress : Press {
  SpectrumMap map;

  /// The bins that a pixel spans on the way from a point to the pressed one.
  double binsPerPixelFrom(QPointF from) const {
    const QPointF to(map.hasColumns() ? point.x() : from.x(), map.hasRows() ? point.y() : from.y());
    const double pixels = pixelsBetween(from, to);
    return pixels > 0 ? map.binsBetween(from, to) / pixels : pixel.width();
  }
};

inline std::string_view verbOf(const MaskStyle& style) { return style.keep ? "Keep" : "Remove"; }

}  // namespace fscope::ui
