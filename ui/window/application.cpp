#include "ui/window/application.h"

#include <malloc.h>

#include <new>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {
int argumentCount = 1;  // Qt keeps a reference.
}  // namespace

Application::Application(char** arguments) : QApplication(argumentCount, arguments) {
  useNeutralNumbers();
  // Each frame takes and frees some megabytes of pictures, and fresh pages would cost as much as filling
  // them.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_TOP_PAD, 32 << 20);
}

bool Application::notify(QObject* receiver, QEvent* event) {
  try {
    return QApplication::notify(receiver, event);
  } catch (const std::bad_alloc&) {
    emit ranOutOfMemory();
    return true;
  }
}

}  // namespace fscope::ui
