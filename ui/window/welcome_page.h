#pragma once

#include <QAction>
#include <QWidget>

#include "ui/model/session.h"

namespace fscope::ui {

/// What an empty window offers: Open, and the examples.
QWidget* makeWelcomePage(Session& session, QAction& open);

}  // namespace fscope::ui
