#pragma once

#include <optional>

#include "core/io/base/codec.h"

namespace fscope::io {

struct DicomFrame {
  double slope = 1;
  double intercept = 0;
  /// The centre of its first pixel, in mm towards the patient's left, back and head.
  std::optional<Vector3> corner;
  /// Along the normal of the frame, in mm.
  std::optional<double> position;
  /// In seconds from any start.
  std::optional<double> time;
  /// Orders the frames at one position, and those with none.
  std::vector<double> sequence;
};

/// What a DICOM file says before its pixels.
struct DicomHeader {
  std::filesystem::path path;
  /// False for a directory, a report and the like.
  bool isImage = false;
  /// As parametric maps have.
  bool hasFloats = false;
  std::string seriesId;
  std::string seriesNumber;
  std::string seriesDescription;
  Index rows = 0;
  Index columns = 0;
  /// The directions along a row and down a column, or zero where they are unknown or would mislead.
  Vector3 alongRow{};
  Vector3 downColumn{};
  Vector3 normal{0, 0, 1};
  AxisScale rowScale;
  AxisScale columnScale;
  /// Between slices, and between frames in time, for when they have no positions and times of their own.
  AxisScale sliceScale;
  AxisScale timeScale;
  double thickness = 0;
  std::string valueUnit;
  /// Each frame gives its own position, so it can be sorted among those of other files.
  bool placesFrames = false;
  std::vector<DicomFrame> frames;
  Notices notices;
};

DicomHeader readDicomHeader(const std::filesystem::path& path);

class DicomPadding;

/// The values as frames, rows, columns and channels: through a modality lookup table, but not rescaled.
/// Tells `padding` of them, and gives their metadata on request.
Decoded readDicomPixels(const DicomHeader& header, DicomPadding& padding, bool withMetadata);

}  // namespace fscope::io
