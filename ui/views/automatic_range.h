#pragma once

#include <optional>

#include "ui/views/made_picture.h"

namespace fscope::ui {

/// The range that suits one picture of a job.
Interval suitingRange(const Picture& picture, const Job& job, const Shading& shading);

/// The contrast that a pane chooses for itself. It follows what is shown, but holds still while the user
/// pans, zooms, turns or moves through an image's slices, unless that would leave the picture clipped or
/// flat.
class AutomaticRange {
 public:
  Interval of(const MadePicture& made, const Job& job, const Shading& shading);

  /// The next picture decides anew, even if it shows only a part of its plane.
  void reset() { basis_.reset(); }

 private:
  struct Basis {
    Identity content;
    Part part;
    bool logarithmic;
    std::optional<int> projectAxis;
    Casting casting;
    /// The place along the transformed axes of a spectrum, whose slices differ by decades.
    std::vector<Index> frequency;
    std::array<int, 2> axes;

    bool operator==(const Basis&) const = default;
  };

  std::optional<Basis> basis_;
  PictureRequest considered_;
  /// Of the whole plane as it was last seen, or 0. Pooling changes the values.
  int wholeWidth_ = 0;
  Interval sampled_;  ///< Of the last picture that was looked at in full.
  Interval range_;
};

}  // namespace fscope::ui
