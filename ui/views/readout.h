#pragma once

#include <QPointF>
#include <QString>
#include <functional>

#include "ui/views/pane.h"

namespace fscope::ui {

/// Work that gives the line under the pictures for a point of a pane, with the true value there. Empty where
/// the pane shows nothing.
std::function<QString(Engine&, const Progress&)> readerAt(const Pane& pane, QPointF point);

}  // namespace fscope::ui
