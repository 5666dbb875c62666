#pragma once

#include <QMargins>
#include <QRect>
#include <QSize>
#include <optional>
#include <vector>

namespace fscope::ui {

/// Places for pictures that make them as large as they can be.
struct Tiling {
  struct Wish {
    /// Of each picture: width over height, or nothing if it fills any room.
    std::vector<std::optional<double>> aspects;
    std::optional<std::size_t> large;  ///< It gets what the others can spare.
    int group = 1;                     ///< So many in a row belong side by side.
    QMargins margins;                  ///< Around each picture.

    bool operator==(const Wish&) const = default;
  };

  /// No picture is made smaller than this for the sake of the large one.
  static constexpr int usefulSide = 250;

  std::vector<QRect> tiles;
  int leastSide = 0;  ///< The longer side of the smallest picture.

  static Tiling of(const Wish& wish, QSize size);
};

/// Keeps its last answer, since a tiling is the best of some 400 and most updates move no picture.
class Tiler {
 public:
  const Tiling& tile(const Tiling::Wish& wish, QSize size);

 private:
  Tiling::Wish wish_;
  QSize size_;
  Tiling tiling_;
};

}  // namespace fscope::ui
