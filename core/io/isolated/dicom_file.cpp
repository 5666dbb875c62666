#include "core/io/isolated/dicom_file.h"

#include <gdcmReader.h>
#include <gdcmSequenceOfItems.h>

#include <cmath>
#include <numeric>

#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"
#include "core/io/isolated/dicom_source.h"

namespace fscope::io {
namespace {

std::string dicomText(const gdcm::DataSet& data, DicomTag tag) {
  return std::string(trim(printable(dicomBytes(data, tag), 100)));
}

/// Empty unless there are at least `least` decimal strings.
std::vector<double> dicomNumbers(const gdcm::DataSet& data, DicomTag tag, std::size_t least = 1) {
  std::vector<double> numbers;
  for (const std::string_view word : splitWords(dicomBytes(data, tag), {"\\ \0", 3})) {
    const auto number = parseNumber(word);
    if (!number || !std::isfinite(*number)) return {};
    numbers.push_back(*number);
  }
  return numbers.size() >= least ? numbers : std::vector<double>();
}

double dicomNumber(const gdcm::DataSet& data, DicomTag tag, double otherwise) {
  const std::vector<double> numbers = dicomNumbers(data, tag);
  return numbers.empty() ? otherwise : numbers[0];
}

std::vector<gdcm::DataSet> dicomItems(const gdcm::DataSet& data, DicomTag tag) {
  std::vector<gdcm::DataSet> items;
  if (!data.FindDataElement(gdcm::Tag(tag))) return items;
  const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence =
      data.GetDataElement(gdcm::Tag(tag)).GetValueAsSQ();
  for (std::size_t number = 1; sequence != nullptr && number <= sequence->GetNumberOfItems(); ++number) {
    items.push_back(sequence->GetItem(number).GetNestedDataSet());
  }
  return items;
}

/// Enhanced files keep a value in a functional group of the frame, or in a shared one; others at the top.
struct FrameValues {
  const gdcm::DataSet& top;
  std::vector<const gdcm::DataSet*> groups;

  std::vector<double> numbers(DicomTag group, DicomTag tag, std::size_t least = 1) const {
    for (const gdcm::DataSet* holder : groups) {
      for (const gdcm::DataSet& item : dicomItems(*holder, group)) {
        if (auto found = dicomNumbers(item, tag, least); !found.empty()) return found;
      }
    }
    return dicomNumbers(top, tag, least);
  }

  double number(DicomTag group, DicomTag tag, double otherwise) const {
    const std::vector<double> found = numbers(group, tag);
    return found.empty() ? otherwise : found[0];
  }
};

void readGeometry(const FrameValues& values, DicomHeader& header) {
  std::vector<double> spacing = values.numbers(PixelMeasuresGroup, PixelSpacing, 2);
  if (spacing.empty()) spacing = dicomNumbers(values.top, ImagerPixelSpacing, 2);
  if (!spacing.empty()) {
    header.rowScale = makeScale(spacing[0], "mm");
    header.columnScale = makeScale(spacing[1], "mm");
  }
  header.frameScale = makeScale(std::abs(values.number(PixelMeasuresGroup, SpacingBetweenSlices, 0)), "mm");
  if (!header.frameScale.spacing) header.frameScale = makeScale(dicomNumber(values.top, FrameTime, 0), "ms");
  if (const auto axes = values.numbers(PlaneOrientationGroup, ImageOrientation, 6); !axes.empty()) {
    header.normal = {axes[1] * axes[5] - axes[2] * axes[4], axes[2] * axes[3] - axes[0] * axes[5],
                     axes[0] * axes[4] - axes[1] * axes[3]};
  }
}

void readFrames(const gdcm::DataSet& data, std::size_t count, DicomHeader& header) {
  const std::vector<gdcm::DataSet> shared = dicomItems(data, SharedGroups);
  const std::vector<gdcm::DataSet> perFrame = dicomItems(data, PerFrameGroups);
  const std::vector<double> offsets = dicomNumbers(data, GridFrameOffsets, count);
  for (std::size_t index = 0; index < count; ++index) {
    FrameValues values{data};
    if (index < perFrame.size()) values.groups.push_back(&perFrame[index]);
    if (!shared.empty()) values.groups.push_back(shared.data());
    if (index == 0) readGeometry(values, header);
    DicomFrame frame{values.number(RescaleGroup, RescaleSlope, dicomNumber(data, DoseGridScaling, 1)),
                     values.number(RescaleGroup, RescaleIntercept, 0)};
    if (frame.slope == 0) frame.slope = 1;
    const std::vector<double> corner = values.numbers(PlanePositionGroup, ImagePosition, 3);
    if (!corner.empty() && (count == 1 || index < perFrame.size())) {
      frame.position = std::inner_product(header.normal.begin(), header.normal.end(), corner.begin(), 0.0);
    }
    if (count > 1 && !offsets.empty()) frame.position = offsets[index];
    header.frames.push_back(frame);
  }
}

}  // namespace

DicomHeader readDicomHeader(const std::filesystem::path& path) {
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
                     dicomText(data, SeriesDescription),
                     dicomNumber(data, InstanceNumber, 0)};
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
