#include "app/window/platform.h"

#include <QMessageLogContext>
#include <QString>
#include <QStringList>
#include <QtGlobal>
#include <cstdio>
#include <cstdlib>

#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr const char* withoutDisplay = "use --screenshot OUT.png, or fscope on the command line";

void choosePlatform(bool offScreen) {
  if (!qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) return;
  const bool hasX = !qEnvironmentVariableIsEmpty("DISPLAY");
  if (offScreen) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");  // It remarks on each thing that it leaves out.
  } else if (!qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
    // By itself Qt 6.4 tries Wayland only if the session's type says so.
    if (qgetenv("XDG_SESSION_TYPE") != "wayland")
      qputenv("QT_QPA_PLATFORM", hasX ? "xcb;wayland" : "wayland");
  } else if (!hasX) {
    fail("there is no display; {}", withoutDisplay);
  }
}

/// Qt aborts after a fatal message, and gives no other sign that no platform has started.
void exitIfFatal(QtMsgType type, const QMessageLogContext& context, const QString& message) {
  if (type != QtFatalMsg) return fmt::print(stderr, "{}\n", qFormatLogMessage(type, context, message));
  QStringList tried;
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
    if (!qEnvironmentVariableIsEmpty(name)) tried << say("{}={}", name, qEnvironmentVariable(name));
  }
  fmt::print(stderr,
             "fourierscope: no window can be opened with {}. Check that the display is running and that Qt's "
             "plugin for it is installed (qt6-qpa-plugins for X, qt6-wayland for Wayland); or {}\n",
             tried.join(' '), withoutDisplay);
  std::_Exit(1);
}

}  // namespace

std::unique_ptr<Application> startOnPlatform(char** arguments, bool offScreen) {
  choosePlatform(offScreen);
  const QtMessageHandler before = qInstallMessageHandler(exitIfFatal);
  auto application = std::make_unique<Application>(arguments);
  qInstallMessageHandler(before);
  return application;
}

}  // namespace fscope::ui
