#pragma once

#include <QWidget>

#include "ui/model/session.h"

namespace fscope::ui {

/// One row for the 3-D view: where the oblique slice lies, whether it clips, and the surfaces' levels.
class VolumeControls : public QWidget {
 public:
  explicit VolumeControls(Session& session);
};

}  // namespace fscope::ui
