#include "core/io/isolated/dicom_spacing.h"

#include <cmath>

namespace fscope::io {
namespace {

void setPixelSpacing(DicomHeader& header, const std::vector<double>& millimetres) {
  header.rowScale = makeScale(millimetres[0], "mm");
  header.columnScale = makeScale(millimetres[1], "mm");
}

/// X-rays spread, so what they show is smaller than its shadow by a factor that the file may give.
void setDetectorSpacing(DicomHeader& header, const std::vector<double>& millimetres, std::string_view place,
                        double factor, std::string_view object) {
  setPixelSpacing(header, millimetres);
  const std::string remedy =
      std::isfinite(factor) && factor > 0
          ? fmt::format("For sizes {}, give --spacing {:.6g},{:.6g}mm.", object, millimetres[0] / factor,
                        millimetres[1] / factor)
          : fmt::format("For sizes {}, divide it by the magnification and give that with --spacing.", object);
  if (factor != 1)
    header.notices.push_back(fmt::format(
        "The spacing was measured {}, where things look larger than they are. {}", place, remedy));
}

/// The first region with lengths on both axes is the picture; others are traces in time, or other views.
void readUltrasoundSpacing(const gdcm::DataSet& data, DicomHeader& header) {
  constexpr int centimetres = 3;
  for (const gdcm::DataSet& region : dicomItems(data, UltrasoundRegions)) {
    if (dicomBinary<std::uint16_t>(region, RegionUnitX) != centimetres ||
        dicomBinary<std::uint16_t>(region, RegionUnitY) != centimetres)
      continue;
    const auto step = [&](DicomTag tag) {
      return 10 * std::abs(dicomBinary<double>(region, tag).value_or(0));
    };
    setPixelSpacing(header, {step(RegionStepY), step(RegionStepX)});
    const auto range = [&](DicomTag first, DicomTag last, Index length) {
      return Range{
          dicomBinary<std::uint32_t>(region, first).value_or(0),
          std::min(Index{1} + dicomBinary<std::uint32_t>(region, last).value_or(UINT32_MAX), length)};
    };
    const Range rows = range(RegionTop, RegionBottom, header.rows);
    const Range columns = range(RegionLeft, RegionRight, header.columns);
    if (rows.length() > 0 && columns.length() > 0 &&
        rows.length() * columns.length() < header.rows * header.columns) {
      header.notices.push_back(
          fmt::format("The spacing holds for one ultrasound region; leave out the rest of the screen with "
                      "--roi {}:{},{}:{}.",
                      rows.begin, rows.end, columns.begin, columns.end));
    }
    return;
  }
}

}  // namespace

void readPixelSpacing(const FrameValues& values, DicomHeader& header) {
  const gdcm::DataSet& data = values.top;
  const std::vector<double> stated = values.numbers(PixelMeasuresGroup, PixelSpacing, 2);
  const std::vector<double> detector = values.numbers(DetectorPixelsGroup, ImagerPixelSpacing, 2);
  const std::vector<double> film = dicomNumbers(data, ScannedPixelSpacing, 2);
  const std::vector<double> plane = dicomNumbers(data, ImagePlanePixelSpacing, 2);
  const auto ratio = [&](DicomTag far, DicomTag near) {
    return dicomNumber(data, far, 0) / dicomNumber(data, near, NAN);
  };
  const double magnification = dicomNumber(data, Magnification, ratio(SourceToDetector, SourceToPatient));
  // A stated spacing that only repeats the detector's has not been corrected.
  const bool isCorrected =
      (stated != detector && stated != film) || !dicomText(data, SpacingCalibrationType).empty();
  if (!stated.empty() && isCorrected) return setPixelSpacing(header, stated);
  if (!detector.empty())
    return setDetectorSpacing(header, detector, "at the detector", magnification, "in the patient");
  if (!plane.empty()) {
    return setDetectorSpacing(header, plane, "in the plane of the detector",
                              ratio(SourceToImagePlane, SourceToIsocentre), "at the isocentre");
  }
  if (!film.empty())
    return setDetectorSpacing(header, film, "on the scanned film, as at a detector", magnification,
                              "in the patient");
  readUltrasoundSpacing(data, header);
}

}  // namespace fscope::io
