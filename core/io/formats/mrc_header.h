#pragma once

#include "core/io/base/bytes.h"
#include "core/io/base/codec.h"

// MRC2014 and CCP4, with the older headers and IMOD's additions.
namespace fscope::io::mrc {

inline constexpr Index headerBytes = 1024;
inline constexpr Index lineBytes = 80;
inline constexpr int imodStamp = 1146047817;

/// Positions in the header, in words of four bytes. The first seven start three words each.
enum Word : std::size_t {
  Lengths = 0,
  Starts = 4,
  Intervals = 7,
  CellLengths = 10,
  CellAngles = 13,
  CellAxes = 16,
  Origin = 49,
  Mode = 3,
  Least = 19,
  Greatest = 20,
  Mean = 21,
  SpaceGroup = 22,
  ExtendedBytes = 23,
  ExtendedType = 26,
  Version = 27,
  ImodStamp = 38,
  ImodFlags = 39,
  Mark = 52,
  MachineStamp = 53,
  Deviation = 54,
  LabelCount = 55,
  Labels = 56
};

enum ImodFlag { SignedBytes = 1, StandardOrigin = 4 };

using ModeType = std::pair<int, SampleType>;
inline constexpr ModeType modes[] = {{0, SampleType::Int8},
                                     {1, SampleType::Int16},
                                     {2, SampleType::Float32},
                                     {4, SampleType::Complex64},
                                     {6, SampleType::UInt16}};

/// Where a map lies.
struct Cell {
  /// Of the columns, rows and sections. `axes` says which of X (0), Y and Z each runs along.
  std::array<Index, 3> lengths{};
  std::array<Index, 3> starts{};
  std::array<int, 3> axes{0, 1, 2};
  /// Of X, Y and Z, in Å and degrees.
  std::array<Index, 3> intervals{1, 1, 1};
  Vector3 sides{};
  Vector3 angles{90, 90, 90};
  Vector3 origin{};
  Index group = 1;
  /// IMOD stores the negative of the first sample's position.
  bool negatesOrigin = false;
  /// The symmetry operators of a crystal.
  std::vector<std::string> symmetry;

  bool isVolumeStack() const { return group >= 401 && group <= 630; }

  /// Unit vectors along X, Y and Z, with X along the first coordinate and Y in the plane of the first two.
  /// Angles that make no cell count as right ones.
  std::array<Vector3, 3> directions() const;

  FileHeader asHeader() const;

  /// Mends what would not be safe to compute with.
  static Cell fromHeader(const FileHeader& header);
};

/// Extensions that say that the sections are separate images, whatever the header does.
bool namesImageStack(std::string_view extension);

}  // namespace fscope::io::mrc
