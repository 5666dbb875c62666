#pragma once

#include <map>
#include <memory>
#include <optional>

#include "core/data/calibration.h"
#include "core/data/vector3.h"

// Where an array lies, so that a result on the same grid is written to the same place.
namespace fscope {

/// What the three coordinates mean. Directions in different worlds cannot be compared.
enum class World {
  Plain,    ///< The file's own X, Y and Z.
  Patient,  ///< Towards the right, the front and the head, as in NIfTI.
  Sky       ///< Longitude and latitude in the plane of a projection, which only FITS cards describe.
};

std::span<const std::string_view> namesOf(World);

struct PlacedAxis {
  /// From one sample to the next, in Placement::unit. Zero for an axis with no direction, such as time.
  Vector3 step{};
  /// As the file gave it. Where the array's calibration has come to differ, that sets the step's length.
  AxisScale scale;
  /// How many samples regions have cut off the front.
  Index offset = 0;
  /// Which axis of the FileHeader this is, from 0 for the fastest, or -1 for none.
  int fileAxis = -1;
  /// It has length 1, and is not among the array's axes.
  bool squeezed = false;

  bool hasDirection() const { return step != Vector3{}; }
  bool operator==(const PlacedAxis&) const = default;
};

/// What one format says in its own terms, for the writer of that format alone.
struct FileHeader {
  std::string format;
  std::map<std::string, std::vector<double>> numbers;
  std::vector<std::string> lines;

  bool operator==(const FileHeader&) const = default;
};

/// Cheap to copy. The default says nothing.
struct Placement {
  /// The array's axes in its order, with the squeezed ones among them. Empty if nothing is known.
  std::vector<PlacedAxis> axes;
  World world = World::Plain;
  /// Of the steps and the origin. May be empty.
  std::string unit;
  /// The centre of the file's first sample, whatever regions have cut off since.
  std::optional<Vector3> origin;
  /// Of the values, such as "Jy/beam".
  std::string valueUnit;
  std::shared_ptr<const FileHeader> header;

  /// Whether it describes an array of that many axes. One that does not is ignored everywhere.
  bool fits(int rank) const;

  /// That axis of the array, which the placement must fit.
  const PlacedAxis& axis(int index) const;

  /// For an array whose axis i is axis `from[i]` of this one, or a new axis where that is -1. The axes that
  /// are not listed count as squeezed.
  Placement withAxes(const std::vector<int>& from) const;

  bool operator==(const Placement& other) const;
};

/// The step of an axis that now has the scale `now`, in `unit`. Numbers that do not convert stay as they are.
Vector3 currentStep(const Placement& placement, const PlacedAxis& axis, const AxisScale& now,
                    std::string_view unit);

}  // namespace fscope
