#pragma once

#include <array>
#include <optional>

#include "core/io/base/codec.h"

namespace fscope::io {

using DicomVector = std::array<double, 3>;

struct DicomFrame {
  double slope = 1;
  double intercept = 0;
  /// Along the normal of the frame, in mm.
  std::optional<double> position;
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
  double instanceNumber = 0;
  Index rows = 0;
  Index columns = 0;
  DicomVector normal{0, 0, 1};
  AxisScale rowScale;
  AxisScale columnScale;
  /// Between frames, for when they have no positions.
  AxisScale frameScale;
  std::vector<DicomFrame> frames;
};

DicomHeader readDicomHeader(const std::filesystem::path& path);

/// The stored values, not rescaled, as frames, rows, columns and channels.
Decoded readDicomPixels(const DicomHeader& header);

}  // namespace fscope::io
