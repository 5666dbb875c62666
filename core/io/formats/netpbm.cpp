#include "core/io/base/limits.h"
#include "core/io/base/samples.h"
#include "core/io/formats/formats.h"

// PBM, PGM and PPM. OpenCV would stretch the values of a plain file whose maximum is not 255.
namespace fscope::io {
namespace {

bool isNetpbmSpace(char letter) { return contains(" \t\r\n\v\f", {&letter, 1}); }

/// Reads a number, with the comments before it and the one space after it. A plain bitmap's digits need
/// no spaces between them.
Index readNetpbmNumber(InputStream& stream, bool oneDigit = false) {
  char letter = stream.number<char>(false);
  for (; isNetpbmSpace(letter) || letter == '#'; letter = stream.number<char>(false)) {
    if (letter == '#') stream.readLine();
  }
  Index number = 0;
  while (!isNetpbmSpace(letter)) {
    if (letter < '0' || letter > '9' || number > maxElements)
      fail("the file is damaged: a number was expected");
    number = 10 * number + (letter - '0');
    if (oneDigit || stream.readSome(reinterpret_cast<std::byte*>(&letter), 1) == 0) break;
    if (letter == '#' && stream.readLine()) break;
  }
  return number;
}

/// In a bitmap 1 is black. It becomes 0, so that brighter is larger as in the other kinds.
void readPlainNetpbm(InputStream& stream, Decoded& decoded, Index greatest, bool isBitmap) {
  stream.require(checkedCount(decoded));
  allocate(decoded);
  const Index width = sampleBytes(decoded.type);
  for (Index index = 0; index < decoded.samples.size(); ++index) {
    Index value = readNetpbmNumber(stream, isBitmap);
    if (value > greatest) fail("the file is damaged: {} is above its maximum of {}", value, greatest);
    if (isBitmap) value = 1 - value;
    std::memcpy(decoded.samples.data() + index * width, &value, width);
  }
}

void readPackedBitmap(InputStream& stream, Decoded& decoded) {
  const Index width = decoded.shape[1];
  const Index rows = checkedCount(decoded) / width;
  stream.require(rows * ceilDiv(width, 8));
  allocate(decoded);
  std::uint8_t* next = decoded.samples.values<std::uint8_t>().data();
  for (Index row = 0; row < rows; ++row) {
    const std::string bits = stream.read(ceilDiv(width, 8));
    for (Index column = 0; column < width; ++column) *next++ = ~bits[column / 8] >> (7 - column % 8) & 1;
  }
}

}  // namespace

bool isNetpbm(std::string_view head) {
  if (head.size() < 4 || head[0] != 'P' || head[1] < '1' || head[1] > '6' || !isNetpbmSpace(head[2]))
    return false;
  const std::string_view rest = trim(head.substr(2));
  return rest.find_first_of("#0123456789") == 0;
}

Decoded readNetpbm(const Source& source) {
  const InputFile file(source.path);
  if (!isNetpbm(file.peek(0, 64))) fail("it is not a PBM, PGM or PPM file: its first bytes are wrong");
  InputStream stream(file, source.progress);
  const int kind = stream.read(2)[1] - '0';
  const bool isBitmap = kind % 3 == 1;
  const Index width = readNetpbmNumber(stream);
  const Index height = readNetpbmNumber(stream);
  const Index greatest = isBitmap ? 1 : readNetpbmNumber(stream);
  if (greatest < 1 || greatest > 65535) fail("its maximum {} is not from 1 to 65535", greatest);
  Decoded decoded{.shape = {height, width, kind % 3 == 0 ? 3 : 1},
                  .type = greatest > 255 ? SampleType::UInt16 : SampleType::UInt8,
                  .channelAxis = 2,
                  .channelKind = ChannelKind::Rgb};
  const Index start = stream.position();
  if (kind <= 3) {
    readPlainNetpbm(stream, decoded, greatest, isBitmap);
  } else if (isBitmap) {
    readPackedBitmap(stream, decoded);
  } else {
    readSamples(stream, decoded, true);
  }
  // The stream does not move over samples that stay in the file.
  const Index end = kind > 4 ? start + checkedCount(decoded) * sampleBytes(decoded.type) : stream.position();
  if (isNetpbm(file.peek(end, 64))) {
    decoded.notices.emplace_back("The file holds several pictures; the first was read.");
  }
  return decoded;
}

}  // namespace fscope::io
