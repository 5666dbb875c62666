#include "ui/window/application.h"

#include <new>

#include "ui/model/wording.h"

namespace fscope::ui {
namespace {
int argumentCount = 1;  // Qt keeps a reference.
}  // namespace

Application::Application(char** arguments) : QApplication(argumentCount, arguments) { useNeutralNumbers(); }

bool Application::notify(QObject* receiver, QEvent* event) {
  try {
    return QApplication::notify(receiver, event);
  } catch (const std::bad_alloc&) {
    emit ranOutOfMemory();
    return true;
  }
}

}  // namespace fscope::ui
