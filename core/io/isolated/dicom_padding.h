#pragma once

#include "core/io/base/codec.h"
#include "core/io/isolated/dicom_tags.h"

namespace fscope::io {

/// Where the frames of a series hold the values that their files declare to lie outside the scan.
class DicomPadding {
 public:
  /// `stored` has the values of one file as frames, rows, columns and channels, all files of one size.
  void add(const gdcm::DataSet& data, const Decoded& stored);

  /// Nothing if no pixel is padding. Else it names the largest rectangle that is free of it in every frame.
  Notices notices() const;

 private:
  Index columns_ = 0;
  std::vector<std::uint8_t> padded_;
};

}  // namespace fscope::io
