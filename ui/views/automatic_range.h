#pragma once

#include <optional>

#include "ui/views/made_picture.h"

namespace fscope::ui {

/// The contrast that the pictures of one role choose for themselves. It follows their content, and holds
/// still while the user pans, zooms or moves through slices.
class AutomaticRange {
 public:
  Interval of(const MadePicture& made, const Job& job, const ViewState& view, Role role,
              const Shading& shading);

  /// The next picture decides anew, even if it shows only a part of its plane.
  void reset() { basis_.reset(); }

 private:
  struct Basis {
    Identity content;
    Part part;
    bool logarithmic;
    bool projected;
    bool operator==(const Basis&) const = default;
  };

  std::optional<Basis> basis_;
  bool sawWholePlane_ = false;
  Interval range_;
};

}  // namespace fscope::ui
