#include "core/io/modules/dicom_file.h"

#include <gdcmImageReader.h>
#include <gdcmSequenceOfItems.h>

#include <cmath>
#include <fstream>
#include <numeric>

#include "core/data/host_memory.h"
#include "core/io/base/limits.h"
#include "core/io/base/samples.h"

namespace fscope::io {
namespace {

/// Tags as the standard prints them, group first.
enum DicomTag : std::uint32_t {
  TransferSyntaxId = 0x0002'0010,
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
  RescaleIntercept = 0x0028'1052,
  RescaleSlope = 0x0028'1053,
  PixelMeasuresGroup = 0x0028'9110,
  RescaleGroup = 0x0028'9145,
  GridFrameOffsets = 0x3004'000C,
  DoseGridScaling = 0x3004'000E,
  SharedGroups = 0x5200'9229,
  PerFrameGroups = 0x5200'9230,
  PixelData = 0x7FE0'0010
};

/// Notes when GDCM asks for a value that ends beyond the file; it would go on with zeros. A short read of
/// a tag is how it finds the end of a whole file.
class WatchedFile : public std::filebuf {
 public:
  explicit WatchedFile(const std::filesystem::path& path) : size_(InputFile(path).size()) {
    open(path, std::ios::in | std::ios::binary);
  }

  Index size() const { return size_; }

  void check(bool worked) const {
    if (missing_ > 0) failCutShort(size_ + missing_, size_);
    if (!worked) fail("the DICOM file is cut short, damaged or of an unsupported kind");
  }

 protected:
  std::streamsize xsgetn(char* into, std::streamsize count) override {
    const std::streamsize got = std::filebuf::xsgetn(into, count);
    if (count > 4 || got > 0) missing_ = std::max<Index>(missing_, count - got);
    return got;
  }

 private:
  Index size_;
  Index missing_ = 0;
};

std::string_view dicomBytes(const gdcm::DataSet& data, DicomTag tag) {
  const gdcm::ByteValue* value =
      data.FindDataElement(gdcm::Tag(tag)) ? data.GetDataElement(gdcm::Tag(tag)).GetByteValue() : nullptr;
  if (value == nullptr || value->GetLength() == 0U) return {};
  return {value->GetPointer(), value->GetLength()};
}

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

/// A deflated file is read through a filter that hides its end.
void checkDeflatedDicom(const std::filesystem::path& path) {
  const InputFile file(path);
  constexpr Index metaBegin = 144;
  Stream stream(file, {}, metaBegin + numberAt<std::uint32_t>(file.peek(0, metaBegin), metaBegin - 4));
  stream.startInflating(true);
  stream.finish();
}

/// Full-range YCbCr, as in JPEG.
void convertYbrToRgb(std::span<std::uint8_t> samples, Index planeStep, Index frameSamples) {
  const auto level = [](double value) {
    return static_cast<std::uint8_t>(std::clamp(value + 0.5, 0.0, 255.0));
  };
  for (Index frame = 0; frame < std::ssize(samples); frame += frameSamples) {
    for (Index pixel = 0; pixel < frameSamples / 3; ++pixel) {
      std::uint8_t* first = &samples[frame + (planeStep == 1 ? 3 * pixel : pixel)];
      const double luma = first[0];
      const double blue = first[planeStep] - 128;
      const double red = first[2 * planeStep] - 128;
      first[0] = level(luma + 1.402 * red);
      first[planeStep] = level(luma - 0.344136 * blue - 0.714136 * red);
      first[2 * planeStep] = level(luma + 1.772 * blue);
    }
  }
}

void decodeDicomImage(const gdcm::Image& image, const WatchedFile& file, Decoded& decoded) {
  const Index count = checkedCount(decoded);
  const int bits = image.GetPixelFormat().GetBitsAllocated();
  const gdcm::ByteValue* plain = image.GetDataElement().GetByteValue();
  const bool isSubsampled =
      image.GetPhotometricInterpretation() == gdcm::PhotometricInterpretation::YBR_FULL_422;
  const Index needed = (isSubsampled ? count / 3 * 2 : count) * bits / 8;
  if (plain != nullptr && needed > plain->GetLength()) {
    fail("the file is cut short or damaged: its pixels take {} bytes, but it has {}", needed,
         std::uint32_t{plain->GetLength()});
  }
  requireExpansion(needed, file.size(), maxCompressionRatio);
  if (count * sampleBytes(decoded.type) > UINT32_MAX)
    fail("it is beyond the limit of 4 GiB for one DICOM file");
  allocate(decoded);
  if (bits == 1 && plain != nullptr && plain->GetLength() >= ceilDiv(count, 8)) {
    const std::span values = decoded.samples.values<std::uint8_t>();
    for (Index index = 0; index < count; ++index)
      values[index] = plain->GetPointer()[index / 8] >> index % 8 & 1;
    return;
  }
  file.check(static_cast<Index>(image.GetBufferLength()) == decoded.samples.bytes() &&
             image.GetBuffer(reinterpret_cast<char*>(decoded.samples.data())));
}

void applyDicomPalette(const gdcm::LookupTable& table, const WatchedFile& file, Decoded& decoded) {
  const Array indices = decoded.samples;
  decoded.shape.back() = 3;
  allocate(decoded);
  file.check(table.Decode(reinterpret_cast<char*>(decoded.samples.data()), decoded.samples.bytes(),
                          reinterpret_cast<const char*>(indices.data()), indices.bytes()));
}

}  // namespace

DicomHeader readDicomHeader(const std::filesystem::path& path) {
  WatchedFile file(path);
  std::istream stream(&file);
  gdcm::Reader reader;
  reader.SetStream(stream);
  file.check(reader.ReadUpToTag(gdcm::Tag(PixelData), {gdcm::Tag(PixelData)}));
  const gdcm::DataSet& data = reader.GetFile().GetDataSet();
  const gdcm::DataSet& meta = reader.GetFile().GetHeader();
  if (dicomText(meta, TransferSyntaxId) == "1.2.840.10008.1.2.1.99") checkDeflatedDicom(path);
  DicomHeader header{path,
                     !dicomBytes(data, Rows).empty(),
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

Decoded readDicomPixels(const DicomHeader& header) {
  WatchedFile file(header.path);
  requireHostMemory(2 * file.size(), "reading the file");
  std::istream stream(&file);
  gdcm::ImageReader reader;
  reader.SetStream(stream);
  file.check(reader.Read());
  const gdcm::Image& image = reader.GetImage();
  const gdcm::PixelFormat& format = image.GetPixelFormat();
  const Index samples = format.GetSamplesPerPixel();
  const auto type = integerType(ceilDiv(format.GetBitsAllocated(), 8), format.GetPixelRepresentation() == 1);
  file.check(type && image.GetRows() == header.rows && image.GetColumns() == header.columns);
  Decoded decoded{.shape = {std::ssize(header.frames), header.rows, header.columns, samples},
                  .type = *type,
                  .channelAxis = 3,
                  .channelKind = ChannelKind::Rgb};
  decodeDicomImage(image, file, decoded);

  using Meaning = gdcm::PhotometricInterpretation;
  const Meaning::PIType meaning = image.GetPhotometricInterpretation();
  const bool isPlanar = samples > 1 && image.GetPlanarConfiguration() == 1;
  const Index pixels = header.rows * header.columns;
  if (meaning == Meaning::PALETTE_COLOR && samples == 1) applyDicomPalette(image.GetLUT(), file, decoded);
  if ((meaning == Meaning::YBR_FULL || meaning == Meaning::YBR_FULL_422) && samples == 3 &&
      *type == SampleType::UInt8) {
    convertYbrToRgb(decoded.samples.values<std::uint8_t>(), isPlanar ? pixels : 1, 3 * pixels);
  }
  if (isPlanar) {
    decoded.shape = {decoded.shape[0], samples, header.rows, header.columns};
    decoded.channelAxis = 1;
    decoded.axisOrder = {0, 2, 3, 1};
    reorderAxes(decoded, {});
  }
  return decoded;
}

}  // namespace fscope::io
