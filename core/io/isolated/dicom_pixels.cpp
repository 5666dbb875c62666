#include <gdcmPixmapReader.h>

#include "core/data/host_memory.h"
#include "core/io/base/limits.h"
#include "core/io/base/samples.h"
#include "core/io/isolated/dicom_file.h"
#include "core/io/isolated/dicom_padding.h"
#include "core/io/isolated/dicom_source.h"

namespace fscope::io {
namespace {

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

void decodeDicomImage(const gdcm::Pixmap& image, const WatchedFile& file, Decoded& decoded) {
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

void refuseWhatGdcmMisreads(const gdcm::Pixmap& image) {
  const int bits = image.GetPixelFormat().GetBitsAllocated();
  const bool isColour = image.GetPixelFormat().GetSamplesPerPixel() > 1;
  if (image.GetTransferSyntax() == gdcm::TransferSyntax::RLELossless && isColour && bits > 8) {
    fail("run-length encoded colour of {} bits is not supported; save it uncompressed", bits);
  }
  if (image.GetTransferSyntax() == gdcm::TransferSyntax::ExplicitVRBigEndian && bits > 16) {
    fail("programs disagree on big-endian samples of {} bits; save it as little-endian", bits);
  }
}

/// Some encoders compress signed samples of fewer than 16 bits as unsigned ones.
void restoreSigns(const gdcm::DataSet& data, Decoded& decoded) {
  if (sampleBytes(decoded.type) != 2 || !dicomBytes(data, PixelRepresentation).starts_with('\1')) return;
  const int bits = numberAt<std::uint16_t>(dicomBytes(data, BitsStored), 0);
  if (bits < 1 || bits > 16) return;
  decoded.type = SampleType::Int16;
  const Array stored = decoded.samples;
  allocate(decoded);
  std::ranges::transform(stored.values<std::uint16_t>(), decoded.samples.values<std::int16_t>().begin(),
                         [=](int value) { return value >> (bits - 1) == 1 ? value - (1 << bits) : value; });
}

/// Values beyond the ends of the table take its first or its last entry.
void applyModalityTable(const gdcm::DataSet& data, Decoded& decoded) {
  const std::vector<gdcm::DataSet> tables = dicomItems(data, ModalityTables);
  if (tables.empty() || decoded.shape.back() != 1) return;
  const std::string_view descriptor = dicomBytes(tables[0], TableDescriptor);
  const std::string_view bytes = dicomBytes(tables[0], TableData);
  const auto declared = numberAt<std::uint16_t>(descriptor, 0);
  const Index count = declared == 0 ? 0x10000 : declared;
  const bool isSigned = dicomBytes(data, PixelRepresentation).starts_with('\1');
  const Index first =
      isSigned ? Index{numberAt<std::int16_t>(descriptor, 2)} : numberAt<std::uint16_t>(descriptor, 2);
  // Entries of 8 bits take one byte or two, as the writer pleases.
  const bool isNarrow = numberAt<std::uint16_t>(descriptor, 4) <= 8 && std::ssize(bytes) < 2 * count;
  if (std::ssize(bytes) < (isNarrow ? count : 2 * count))
    fail("the file is damaged: its modality lookup table has fewer than its {} entries", count);
  std::vector<std::uint16_t> table(count);
  for (Index entry = 0; entry < count; ++entry)
    table[entry] =
        isNarrow ? numberAt<std::uint8_t>(bytes, entry) : numberAt<std::uint16_t>(bytes, 2 * entry);
  const Array stored = decoded.samples.converted(SampleType::Int32);
  decoded.type = SampleType::UInt16;
  allocate(decoded);
  std::ranges::transform(stored.values<std::int32_t>(), decoded.samples.values<std::uint16_t>().begin(),
                         [&](Index value) { return table[std::clamp<Index>(value - first, 0, count - 1)]; });
}

Decoded readDicomFloats(const DicomHeader& header, WatchedFile& file, bool withMetadata) {
  gdcm::Reader reader;
  reader.SetStream(file.stream());
  const bool worked = reader.Read();
  file.check(worked, reader.GetFile());
  const std::string_view singles = dicomBytes(reader.GetFile().GetDataSet(), FloatPixelData);
  const std::string_view bytes =
      singles.empty() ? dicomBytes(reader.GetFile().GetDataSet(), DoublePixelData) : singles;
  Decoded decoded{.shape = {std::ssize(header.frames), header.rows, header.columns, 1},
                  .type = singles.empty() ? SampleType::Float64 : SampleType::Float32};
  file.check(checkedCount(decoded) * sampleBytes(decoded.type) == std::ssize(bytes));
  allocate(decoded);
  std::memcpy(decoded.samples.data(), bytes.data(), bytes.size());
  if (withMetadata) decoded.metadata = dicomMetadata(reader.GetFile().GetDataSet());
  return decoded;
}

}  // namespace

Decoded readDicomPixels(const DicomHeader& header, DicomPadding& padding, bool withMetadata) {
  WatchedFile file(header.path);
  requireHostMemory(2 * file.size(), "reading the file");
  if (header.hasFloats) return readDicomFloats(header, file, withMetadata);
  // An ImageReader would work out the geometry too, and abort where it dislikes it.
  gdcm::PixmapReader reader;
  reader.SetStream(file.stream());
  const bool worked = reader.Read();
  file.check(worked, reader.GetFile());
  const gdcm::Pixmap& image = reader.GetPixmap();
  const gdcm::PixelFormat& format = image.GetPixelFormat();
  const Index samples = format.GetSamplesPerPixel();
  const auto type = integerType(ceilDiv(format.GetBitsAllocated(), 8), format.GetPixelRepresentation() == 1);
  file.check(type && image.GetRows() == header.rows && image.GetColumns() == header.columns);
  Decoded decoded{.shape = {std::ssize(header.frames), header.rows, header.columns, samples},
                  .type = *type,
                  .channelAxis = 3,
                  .channelKind = ChannelKind::Rgb};
  refuseWhatGdcmMisreads(image);
  decodeDicomImage(image, file, decoded);
  const gdcm::DataSet& data = reader.GetFile().GetDataSet();
  restoreSigns(data, decoded);
  padding.add(data, decoded);
  applyModalityTable(data, decoded);
  if (withMetadata) decoded.metadata = dicomMetadata(data);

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
