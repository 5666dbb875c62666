#pragma once

#include <gdcmDataSet.h>

#include "core/io/base/bytes.h"
#include "core/io/io.h"

// The values of a DICOM data set. GDCM hands binary ones over in the host's byte order.
namespace fscope::io {

/// Tags as the standard prints them, group first.
enum DicomTag : std::uint32_t {
  StorageClassId = 0x0002'0002,
  ImageType = 0x0008'0008,
  AcquisitionTime = 0x0008'0032,
  SeriesDescription = 0x0008'103E,
  SliceThickness = 0x0018'0050,
  SpacingBetweenSlices = 0x0018'0088,
  TriggerTime = 0x0018'1060,
  FrameTime = 0x0018'1063,
  FrameTimeVector = 0x0018'1065,
  SourceToDetector = 0x0018'1110,
  SourceToPatient = 0x0018'1111,
  Magnification = 0x0018'1114,
  ImagerPixelSpacing = 0x0018'1164,
  ScannedPixelSpacing = 0x0018'2010,
  UltrasoundRegions = 0x0018'6011,
  RegionLeft = 0x0018'6018,
  RegionTop = 0x0018'601A,
  RegionRight = 0x0018'601C,
  RegionBottom = 0x0018'601E,
  RegionUnitX = 0x0018'6024,
  RegionUnitY = 0x0018'6026,
  RegionStepX = 0x0018'602C,
  RegionStepY = 0x0018'602E,
  FrameAcquisitionDateTime = 0x0018'9074,
  CardiacGroup = 0x0018'9118,
  DetectorPixelsGroup = 0x0028'9443,
  SiemensMosaicCount = 0x0019'100A,
  SeriesId = 0x0020'000E,
  SeriesNumber = 0x0020'0011,
  InstanceNumber = 0x0020'0013,
  ImagePosition = 0x0020'0032,
  ImageOrientation = 0x0020'0037,
  TemporalPosition = 0x0020'0100,
  FrameContentGroup = 0x0020'9111,
  PlanePositionGroup = 0x0020'9113,
  PlaneOrientationGroup = 0x0020'9116,
  TemporalPositionIndex = 0x0020'9128,
  CardiacTriggerDelay = 0x0020'9153,
  DimensionIndices = 0x0020'9157,
  NumberOfFrames = 0x0028'0008,
  Rows = 0x0028'0010,
  Columns = 0x0028'0011,
  PixelSpacing = 0x0028'0030,
  BitsStored = 0x0028'0101,
  PixelRepresentation = 0x0028'0103,
  PaddingValue = 0x0028'0120,
  PaddingLimit = 0x0028'0121,
  SpacingCalibrationType = 0x0028'0A02,
  RescaleIntercept = 0x0028'1052,
  RescaleSlope = 0x0028'1053,
  RescaleType = 0x0028'1054,
  ModalityTables = 0x0028'3000,
  TableDescriptor = 0x0028'3002,
  TableData = 0x0028'3006,
  PixelMeasuresGroup = 0x0028'9110,
  RescaleGroup = 0x0028'9145,
  ImagePlanePixelSpacing = 0x3002'0011,
  SourceToIsocentre = 0x3002'0022,
  SourceToImagePlane = 0x3002'0026,
  DoseUnits = 0x3004'0002,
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

std::string dicomText(const gdcm::DataSet& data, DicomTag tag);

/// Empty unless there are at least `least` decimal strings.
std::vector<double> dicomNumbers(const gdcm::DataSet& data, DicomTag tag, std::size_t least = 1);

double dicomNumber(const gdcm::DataSet& data, DicomTag tag, double otherwise);

/// One of an element's binary numbers.
template <class T>
std::optional<T> dicomBinary(const gdcm::DataSet& data, DicomTag tag, std::size_t index = 0) {
  const std::string_view bytes = dicomBytes(data, tag);
  if (bytes.size() / sizeof(T) <= index) return std::nullopt;
  return numberAt<T>(bytes, index * sizeof(T));
}

std::vector<gdcm::DataSet> dicomItems(const gdcm::DataSet& data, DicomTag tag);

/// Enhanced files keep a value in a functional group of the frame, or in a shared one; others at the top.
struct FrameValues {
  const gdcm::DataSet& top;
  std::vector<const gdcm::DataSet*> groups;

  /// The item of the nearest such group, or an empty one.
  gdcm::DataSet item(DicomTag group) const;

  std::vector<double> numbers(DicomTag group, DicomTag tag, std::size_t least = 1) const;
  double number(DicomTag group, DicomTag tag, double otherwise) const;
};

/// The public elements of text and numbers, with the first items of each sequence.
Metadata dicomMetadata(const gdcm::DataSet& data);

}  // namespace fscope::io
