#pragma once

#include "core/io/isolated/dicom_file.h"

namespace fscope::io {

using DicomSeries = std::vector<DicomHeader>;

/// How the frames of a series make up volumes of slices.
struct DicomStack {
  Index volumes = 1;
  Index slices = 1;
  /// For each frame of each file, in their order: its place among all.
  std::vector<Index> places;
  /// Of the volumes, slices, rows and columns.
  Calibration calibration;
  Placement placement;
  Notices notices;
};

/// Orders the frames by position, else by number. Where every position occurs equally often they are volumes
/// in time. A single file whose positions only rise or only fall keeps its order.
DicomStack stackFrames(const DicomSeries& series);

}  // namespace fscope::io
