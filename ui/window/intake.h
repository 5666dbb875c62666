#pragma once

#include <QMimeData>
#include <vector>

#include "ui/model/session.h"

// What the user opens, drops or pastes.
namespace fscope::ui {

/// A workspace is restored, a recipe is applied to the data among the paths or else to the current
/// document, and anything else is opened as data.
void openPaths(Session& session, const std::vector<Path>& paths);

bool canTake(const QMimeData& offer);

/// Opens the offer's files or its picture, or says that it has neither.
void take(Session& session, const QMimeData& offer);

}  // namespace fscope::ui
