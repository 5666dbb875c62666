#pragma once

#include <gdcmFile.h>

#include <filesystem>
#include <fstream>

#include "core/data/index.h"

namespace fscope::io {

/// Tags as the standard prints them, group first.
enum DicomTag : std::uint32_t {
  StorageClassId = 0x0002'0002,
  SeriesDescription = 0x0008'103E,
  SpacingBetweenSlices = 0x0018'0088,
  FrameTime = 0x0018'1063,
  ImagerPixelSpacing = 0x0018'1164,
  SeriesId = 0x0020'000E,
  SeriesNumber = 0x0020'0011,
  InstanceNumber = 0x0020'0013,
  ImagePosition = 0x0020'0032,
  ImageOrientation = 0x0020'0037,
  PlanePositionGroup = 0x0020'9113,
  PlaneOrientationGroup = 0x0020'9116,
  NumberOfFrames = 0x0028'0008,
  Rows = 0x0028'0010,
  Columns = 0x0028'0011,
  PixelSpacing = 0x0028'0030,
  BitsStored = 0x0028'0101,
  PixelRepresentation = 0x0028'0103,
  RescaleIntercept = 0x0028'1052,
  RescaleSlope = 0x0028'1053,
  PixelMeasuresGroup = 0x0028'9110,
  RescaleGroup = 0x0028'9145,
  GridFrameOffsets = 0x3004'000C,
  DoseGridScaling = 0x3004'000E,
  SharedGroups = 0x5200'9229,
  PerFrameGroups = 0x5200'9230,
  FloatPixelData = 0x7FE0'0008,
  DoublePixelData = 0x7FE0'0009,
  PixelData = 0x7FE0'0010
};

/// The value of an element, or nothing.
std::string_view dicomBytes(const gdcm::DataSet& data, DicomTag tag);

/// A file for GDCM to read. Notes when it asks for a value that ends beyond the file, since it would go on
/// with zeros.
class WatchedFile : private std::filebuf {
 public:
  explicit WatchedFile(const std::filesystem::path& path);

  std::istream& stream() { return stream_; }
  Index size() const { return size_; }

  /// Throws unless a step `worked` and the file was found whole.
  void check(bool worked) const;

  /// As check(), after GDCM has parsed the file into `parsed`.
  void check(bool worked, const gdcm::File& parsed);

 private:
  std::streamsize xsgetn(char* into, std::streamsize count) override;
  pos_type seekoff(off_type offset, std::ios::seekdir origin, std::ios::openmode mode) override;

  std::filesystem::path path_;
  Index size_;
  Index missing_ = 0;
  std::istream stream_{this};
};

}  // namespace fscope::io
