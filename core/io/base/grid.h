#pragma once

#include "core/io/base/codec.h"

// An array's placement as the writers need it.
namespace fscope::io {

struct GridAxis {
  Index length = 1;
  /// The array's, or the file's for a squeezed axis.
  AxisScale scale;
  PlacedAxis placed;
  /// In the grid's unit, for the present spacing. Zero if it has no direction.
  Vector3 step{};

  bool hasDirection() const { return step != Vector3{}; }
  bool keepsSpacing() const { return hasSameSpacing(scale, placed.scale); }
};

struct Grid {
  /// Fastest first, with the squeezed ones.
  std::vector<GridAxis> axes;
  /// Of the first sample that the array has.
  Vector3 origin{};
  /// How far regions have moved it.
  Vector3 shift{};

  bool hasDirections() const;
};

/// In `unit`. A placement that does not fit the shape, and one on the sky, give no directions.
Grid gridOf(const Shape& shape, const Calibration& calibration, const Placement& placement,
            std::string_view unit);

/// The header that a file of this format left, or null.
const FileHeader* headerOf(const Placement& placement, int rank, std::string_view format);

/// A header may come from a damaged record, so what is missing is 0 and whole numbers fit 32 bits.
double headerNumber(const FileHeader& header, const std::string& name, int index = 0);
int headerInteger(const FileHeader& header, const std::string& name, int index = 0);

/// Whether it says more than that the axes run along X, Y and Z from zero.
bool saysWhereItLies(const Placement& placement);

/// What a file is about to lose, as phrases such as "the origin".
class Losses {
 public:
  void add(std::string_view phrase);

  /// Adds what only another format's header can say.
  void addForeignHeader(const Placement& placement, std::string_view format);

  /// Nothing, or one sentence.
  Notices notices(std::string_view format) const;

 private:
  std::vector<std::string> phrases_;
};

}  // namespace fscope::io
