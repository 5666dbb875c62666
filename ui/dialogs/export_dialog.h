#pragma once

#include <QWidget>

#include "ui/model/session.h"

namespace fscope::ui {

/// Asks what to export of the current document, and where, and starts the export.
void askToExport(QWidget* parent, Session& session);

/// A path beside the document's own file for what an output describes.
Path suggestedOutputPath(const Document& document, const Output& output);

}  // namespace fscope::ui
