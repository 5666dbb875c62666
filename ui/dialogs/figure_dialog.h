#pragma once

#include <QWidget>
#include <functional>

#include "ui/model/session.h"
#include "ui/plots/figure.h"
#include "ui/plots/scene.h"

namespace fscope::ui {

/// Hands a figure in that style to `use`, later. Of previews only the newest need be made.
using FigureOrder = std::function<void(const FigureStyle& style,
                                       const std::function<void(const Figure&)>& use, bool isPreview)>;

/// Shows a preview of the figure of a plane with the choices that shape it, and saves or copies it. It
/// changes `style`, which must outlast it.
void askForFigure(QWidget* parent, Session& session, const Plane& plane, FigureStyle& style,
                  const Path& suggestion, const FigureOrder& order);

}  // namespace fscope::ui
