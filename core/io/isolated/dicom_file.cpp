#include "core/io/isolated/dicom_file.h"

#include <gdcmReader.h>

#include <chrono>
#include <cmath>
#include <numeric>

#include "core/io/base/foreign.h"
#include "core/io/base/input_file.h"
#include "core/io/base/limits.h"
#include "core/io/isolated/dicom_source.h"
#include "core/io/isolated/dicom_spacing.h"

namespace fscope::io {
namespace {

/// Reads "HHMMSS.FFFFFF", which may follow "YYYYMMDD" and be followed by a time zone.
std::optional<double> dicomSeconds(std::string text, bool hasDate) {
  std::erase(text, ':');
  text = text.substr(0, text.find_first_of("+-"));
  const std::size_t start = hasDate ? 8 : 0;
  if (text.size() < start + 6) return std::nullopt;
  const auto field = [&](std::size_t at, std::size_t length) {
    return parseNumber(text.substr(at, length)).value_or(NAN);
  };
  const std::chrono::year_month_day date(
      std::chrono::year(static_cast<int>(parseInteger(text.substr(0, 4)).value_or(0))),
      std::chrono::month(parseInteger(text.substr(4, 2)).value_or(0)),
      std::chrono::day(parseInteger(text.substr(6, 2)).value_or(0)));
  const double days =
      hasDate && date.ok() ? static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) : 0;
  const double seconds =
      ((days * 24 + field(start, 2)) * 60 + field(start + 2, 2)) * 60 + field(start + 4, 20);
  return std::isfinite(seconds) ? std::optional(seconds) : std::nullopt;
}

/// An enhanced file says of each frame when it was taken. Other files are numbered in that order.
void readFrameTime(const FrameValues& values, DicomFrame& frame) {
  const double instance = dicomNumber(values.top, InstanceNumber, 0);
  if (values.groups.empty()) {
    const std::vector<double> delay = dicomNumbers(values.top, TriggerTime);
    frame.time =
        delay.empty() ? dicomSeconds(dicomText(values.top, AcquisitionTime), false) : delay[0] / 1000;
    frame.sequence = {instance, dicomNumber(values.top, TemporalPosition, 0), frame.time.value_or(0)};
    return;
  }
  const gdcm::DataSet content = values.item(FrameContentGroup);
  const auto delay = dicomBinary<double>(values.item(CardiacGroup), CardiacTriggerDelay);
  frame.time = delay && std::isfinite(*delay)
                   ? *delay / 1000
                   : dicomSeconds(dicomText(content, FrameAcquisitionDateTime), true);
  frame.sequence = {
      static_cast<double>(dicomBinary<std::uint32_t>(content, TemporalPositionIndex).value_or(0)),
      frame.time.value_or(0), instance};
  constexpr std::size_t mostDimensions = 8;
  for (std::size_t dimension = 0; dimension < mostDimensions; ++dimension)
    frame.sequence.push_back(dicomBinary<std::uint32_t>(content, DimensionIndices, dimension).value_or(0));
}

/// A film gives one interval, or that before each frame.
AxisScale filmScale(const gdcm::DataSet& data) {
  const std::vector<double> gaps = dicomNumbers(data, FrameTimeVector, 2);
  if (gaps.empty()) return makeScale(dicomNumber(data, FrameTime, 0), "ms");
  const double mean =
      std::accumulate(gaps.begin() + 1, gaps.end(), 0.0) / static_cast<double>(gaps.size() - 1);
  const bool isEven = std::all_of(gaps.begin() + 1, gaps.end(),
                                  [&](double gap) { return std::abs(gap - mean) <= 0.05 * mean; });
  return withKind(makeScale(isEven ? mean : 0, "ms"), AxisKind::Time);
}

/// Along a row, down a column and the normal, of length 1. Nothing unless they make a plane.
std::optional<std::array<Vector3, 3>> orientationOf(const FrameValues& values) {
  const std::vector<double> cosines = values.numbers(PlaneOrientationGroup, ImageOrientation, 6);
  if (cosines.empty()) return std::nullopt;
  std::array<Vector3, 3> axes{{{cosines[0], cosines[1], cosines[2]}, {cosines[3], cosines[4], cosines[5]}}};
  axes[2] = cross(axes[0], axes[1]);
  if (!(norm(axes[2]) > 0.5 && norm(axes[2]) < 2)) return std::nullopt;
  for (Vector3& axis : axes) axis = scaled(axis, 1 / norm(axis));
  return axes;
}

/// Siemens tiles the slices of a volume into one picture, whose position is that of no slice.
void nameMosaic(const gdcm::DataSet& data, DicomHeader& header) {
  if (!contains(dicomBytes(data, ImageType), "MOSAIC")) return;
  header.alongRow = header.downColumn = {};
  const int count = dicomBinary<std::uint16_t>(data, SiemensMosaicCount).value_or(0);
  const auto side = static_cast<Index>(std::ceil(std::sqrt(count)));
  const bool isKnown = side > 0 && header.rows % side == 0 && header.columns % side == 0;
  header.notices.push_back(
      fmt::format("This is a mosaic: slices side by side in one picture, whose seams are no data. Convert it "
                  "to a volume with dcm2niix, or take one slice with --roi{}.",
                  isKnown ? fmt::format(" 0:{},0:{}", header.rows / side, header.columns / side) : ""));
}

void readGeometry(const FrameValues& values, DicomHeader& header) {
  readPixelSpacing(values, header);
  header.sliceScale = makeScale(std::abs(values.number(PixelMeasuresGroup, SpacingBetweenSlices, 0)), "mm");
  header.thickness = values.number(PixelMeasuresGroup, SliceThickness, 0);
  header.timeScale = filmScale(values.top);
  if (const auto axes = orientationOf(values)) {
    header.alongRow = (*axes)[0];
    header.downColumn = (*axes)[1];
    header.normal = (*axes)[2];
  }
  nameMosaic(values.top, header);
  for (const std::string& unit :
       {dicomText(values.top, RescaleType), dicomText(values.item(RescaleGroup), RescaleType),
        dicomText(values.top, DoseUnits)}) {
    const bool isUnspecified = unit.empty() || unit == "US" || unit == "normalized" || unit == "RELATIVE";
    if (!isUnspecified) header.valueUnit = unit == "GY" ? "Gy" : unit;
  }
}

void readFrames(const gdcm::DataSet& data, std::size_t count, DicomHeader& header) {
  const std::vector<gdcm::DataSet> shared = dicomItems(data, SharedGroups);
  const std::vector<gdcm::DataSet> perFrame = dicomItems(data, PerFrameGroups);
  const std::vector<double> offsets = dicomNumbers(data, GridFrameOffsets, count);
  const bool hasTable = !dicomItems(data, ModalityTables).empty();
  bool turns = false;
  header.placesFrames = true;
  for (std::size_t index = 0; index < count; ++index) {
    FrameValues values{data};
    if (index < perFrame.size()) values.groups.push_back(&perFrame[index]);
    if (!shared.empty()) values.groups.push_back(shared.data());
    if (index == 0) readGeometry(values, header);
    DicomFrame frame{values.number(RescaleGroup, RescaleSlope, dicomNumber(data, DoseGridScaling, 1)),
                     values.number(RescaleGroup, RescaleIntercept, 0)};
    if (hasTable) frame = {};
    if (frame.slope == 0) frame.slope = 1;
    readFrameTime(values, frame);
    const std::vector<double> corner = values.numbers(PlanePositionGroup, ImagePosition, 3);
    const bool isOwn = !corner.empty() && (count == 1 || index < perFrame.size());
    const bool isDose = count > 1 && !offsets.empty();
    if (isOwn || (isDose && !corner.empty())) {
      frame.corner =
          advanced({corner[0], corner[1], corner[2]}, header.normal, isOwn ? 0 : offsets[index] - offsets[0]);
      frame.position = dot(header.normal, *frame.corner);
    }
    if (isDose) frame.position = offsets[index];
    header.placesFrames = header.placesFrames && isOwn;
    if (const auto axes = orientationOf(values)) turns = turns || dot((*axes)[2], header.normal) < 0.999;
    header.frames.push_back(frame);
  }
  if (!turns) return;
  for (DicomFrame& frame : header.frames) frame = {frame.slope, frame.intercept};
  header.placesFrames = false;
  header.sliceScale = {};
  header.timeScale = {.kind = AxisKind::Frames};
  header.notices.emplace_back(
      "Its frames lie in different directions, so they are no volume and keep their order.");
}

/// GDCM does not know these transfer syntaxes, and would call the file damaged.
void refuseHighThroughput(const std::filesystem::path& path) {
  const std::string head = InputFile(path).peek(0, 1024);
  Notices none;
  for (const char* last : {"201", "202", "203"}) {
    if (contains(head, std::string("1.2.840.10008.1.2.4.") + last))
      nameDisguised(Disguised::HighThroughputJpeg2000, {}, none);
  }
}

}  // namespace

DicomHeader readDicomHeader(const std::filesystem::path& path) {
  refuseHighThroughput(path);
  WatchedFile file(path);
  gdcm::Reader reader;
  reader.SetStream(file.stream());
  const bool worked = reader.ReadUpToTag(gdcm::Tag(PixelData), {gdcm::Tag(PixelData)});
  file.check(worked, reader.GetFile());
  const gdcm::DataSet& data = reader.GetFile().GetDataSet();
  const gdcm::DataSet& meta = reader.GetFile().GetHeader();
  DicomHeader header{path,
                     !dicomBytes(data, Rows).empty(),
                     !dicomBytes(data, FloatPixelData).empty() || !dicomBytes(data, DoublePixelData).empty(),
                     dicomText(data, SeriesId),
                     dicomText(data, SeriesNumber),
                     dicomText(data, SeriesDescription)};
  if (!header.isImage) {
    // An image that has lost its end must not pass for a report, or its series would lack a slice.
    const auto kind = gdcm::MediaStorage::GetMSType(dicomText(meta, StorageClassId).c_str());
    file.check(!data.IsEmpty() && (kind == gdcm::MediaStorage::MS_END || !gdcm::MediaStorage::IsImage(kind)));
    return header;
  }
  header.rows = numberAt<std::uint16_t>(dicomBytes(data, Rows), 0);
  header.columns = numberAt<std::uint16_t>(dicomBytes(data, Columns), 0);
  const double frames = std::max(dicomNumber(data, NumberOfFrames, 1), 1.0);
  if (frames > static_cast<double>(std::min(maxEntries, file.size()))) {
    fail("the file is cut short or damaged: it cannot hold the {} frames that it claims", frames);
  }
  readFrames(data, static_cast<std::size_t>(frames), header);
  return header;
}

}  // namespace fscope::io
