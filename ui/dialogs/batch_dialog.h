#pragma once

#include <QWidget>

#include "ui/model/session.h"

namespace fscope::ui {

/// Asks for files, and then for the folder where the recipe's outputs and tables go.
void askToProcessFiles(QWidget* parent, Session& session, const Recipe& recipe, const Path& start);

}  // namespace fscope::ui
