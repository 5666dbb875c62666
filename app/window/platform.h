#pragma once

#include <memory>

#include "ui/window/application.h"

namespace fscope::ui {

/// Starts Qt on the platform that QT_QPA_PLATFORM names, or else off screen or on the display that there is.
/// Throws if there is none. If it cannot be used the program ends with a message and status 1.
std::unique_ptr<Application> startOnPlatform(char** arguments, bool offScreen);

}  // namespace fscope::ui
