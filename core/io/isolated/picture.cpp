#include <climits>
#include <opencv2/imgcodecs.hpp>

#include "core/data/host_memory.h"
#include "core/io/base/limits.h"
#include "core/io/base/output_file.h"
#include "core/io/base/packed_bmp.h"
#include "core/io/base/samples.h"
#include "core/io/isolated/program.h"

// Everyday pictures, through OpenCV.
namespace fscope::io {
namespace {

void requirePicture(Index height, Index width, Index bitsPerPixel, Index fileBytes, Index ratio) {
  checkShape({height, width});
  requireExpansion(height * width * bitsPerPixel / 8, fileBytes, ratio);
  if (height * width > Index{1} << 30 || std::max(height, width) > Index{1} << 20) {
    fail("its {}x{} pixels are beyond the limits for this format, 2^20 a side and 2^30 in all", height,
         width);
  }
  requireHostMemory(height * width * ceilDiv(bitsPerPixel, 8), "the picture");
}

/// Follows the segments to the end mark. The decoder would fill what is missing with grey.
void checkJpeg(std::string_view bytes) {
  for (auto at = bytes.find('\xff', 2); at < bytes.size() - 1; at = bytes.find('\xff', at)) {
    const int marker = static_cast<unsigned char>(bytes[at + 1]);
    if (marker == 0xD9) return;
    const bool hasLength = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD8);
    if (marker >= 0xC0 && marker <= 0xC2) {
      // Even a blank block of 64 pixels takes a bit.
      requirePicture(numberAt<std::uint16_t>(bytes, at + 5, true),
                     numberAt<std::uint16_t>(bytes, at + 7, true), 8, std::ssize(bytes), 1024);
    }
    at += hasLength ? 2 + numberAt<std::uint16_t>(bytes, at + 2, true) : 1;
  }
  fail("the file is cut short: the JPEG has no end mark");
}

void checkPicture(std::string_view bytes) {
  using namespace std::string_view_literals;
  const Index size = std::ssize(bytes);
  if (bytes.starts_with("\xff\xd8\xff")) {
    checkJpeg(bytes);
  } else if (bytes.starts_with("\x89PNG\r\n\x1a\n")) {
    requirePicture(numberAt<std::uint32_t>(bytes, 20, true), numberAt<std::uint32_t>(bytes, 16, true),
                   numberAt<std::uint8_t>(bytes, 24), size, maxDeflateRatio);
  } else if (bytes.starts_with("BM")) {
    if (numberAt<std::uint32_t>(bytes, 14) < 40) return;
    requirePicture(std::abs(Index{numberAt<std::int32_t>(bytes, 22)}), numberAt<std::int32_t>(bytes, 18),
                   numberAt<std::uint16_t>(bytes, 28), size, 2);
  } else if (bytes.starts_with("RIFF") && hasAt(bytes, 8, "WEBP")) {
    if (const Index whole = Index{8} + numberAt<std::uint32_t>(bytes, 4); whole > size)
      failCutShort(whole, size);
  } else if (!bytes.starts_with("\0\0\0\x0cjP  \r\n\x87\n"sv)) {
    // OpenCV would try its other decoders, and GDAL's can be sent to the network.
    fail("it is not the picture that its extension promises: its first bytes are wrong");
  }
}

Decoded readPicture(const Source& source) {
  const InputFile file(source.path);
  if (file.size() > INT_MAX) fail("it is beyond the limit of 2 GiB for this format");
  std::string bytes = file.readAll(source.progress);
  if (auto packed = readPackedBmp(bytes)) return *std::move(packed);
  checkPicture(bytes);
  const cv::Mat picture =
      cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()), cv::IMREAD_UNCHANGED);
  const std::string messages = libraryMessages();
  if (picture.empty() || (contains(messages, "Corrupt JPEG") && !contains(messages, "extraneous"))) {
    const bool isTelling = messages.starts_with("libpng") || messages.starts_with("Corrupt");
    fail("the picture is cut short, damaged or of an unsupported kind{}",
         isTelling ? ": " + printable(trim(messages), 200) : "");
  }
  if (picture.depth() != CV_8U && picture.depth() != CV_16U) fail("its sample type is not supported");

  Decoded decoded{.shape = {picture.rows, picture.cols, picture.channels()},
                  .type = picture.depth() == CV_8U ? SampleType::UInt8 : SampleType::UInt16,
                  .channelAxis = 2,
                  .channelKind = picture.channels() < 3 ? ChannelKind::Grey : ChannelKind::Bgr};
  // OpenCV spreads grey with alpha over four channels.
  const bool isGreyWithAlpha =
      bytes.starts_with("\x89PNG") && hasAt(bytes, 25, "\4") && picture.channels() == 4;
  if (isGreyWithAlpha) {
    decoded.shape.back() = 2;
    decoded.channelKind = ChannelKind::Grey;
  }
  allocate(decoded);
  const Index width = sampleBytes(decoded.type);
  if (!isGreyWithAlpha) std::memcpy(decoded.samples.data(), picture.data, decoded.samples.bytes());
  for (Index pixel = 0; isGreyWithAlpha && pixel < decoded.samples.size() / 2; ++pixel) {
    std::memcpy(decoded.samples.data() + 2 * pixel * width, picture.data + (4 * pixel + 2) * width,
                2 * width);
  }
  // OpenCV stretches grey of 1, 2 or 4 bits to 255.
  if (bytes.starts_with("\x89PNG") && bytes[25] == 0 && bytes[24] < 8) {
    for (std::uint8_t& value : decoded.samples.values<std::uint8_t>()) value >>= 8 - bytes[24];
  }
  return decoded;
}

Notices writePng(const std::filesystem::path& path, const OutgoingArray& outgoing) {
  Array array = outgoing.fetchAll();
  const Shape shape = array.rank() == 1 ? Shape{1, array.size()} : array.shape();
  constexpr Index longestSide = 1000000;
  if (std::max(shape[0], shape[1]) > longestSide) fail("PNG holds a million pixels a side; use .npy or .tif");
  const int depth = array.type() == SampleType::UInt8 ? CV_8U : CV_16U;
  const cv::Mat picture(static_cast<int>(shape[0]), static_cast<int>(shape[1]), depth, array.data());
  std::vector<unsigned char> bytes;
  if (!cv::imencode(".png", picture, bytes))
    fail("cannot be encoded as PNG: {}", printable(libraryMessages()));
  OutputFile output(path);
  output.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  output.close();
  return {};
}

}  // namespace

const IsolatedCodec programCodec{readPicture, writePng};

}  // namespace fscope::io
