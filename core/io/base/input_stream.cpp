#include "core/io/base/input_stream.h"

#include <zlib.h>

#include "core/data/host_memory.h"
#include "core/io/base/limits.h"
#include "core/io/base/tasks.h"

namespace fscope::io {
namespace {
constexpr Index streamBufferBytes = Index{64} << 10;
}

InputStream::InputStream(const InputFile& file, Progress progress, Index start)
    : file_(file), progress_(std::move(progress)), filled_(start) {
  file.require(start, 0);
}

InputStream::~InputStream() {
  if (inflater_) inflateEnd(inflater_.get());
}

std::unique_ptr<InputStream> InputStream::handOver() {
  auto next = std::make_unique<InputStream>(file_, Progress(), position());
  next->inflater_ = std::move(inflater_);
  next->compressedBytes_ = compressedBytes_;
  next->ended_ = ended_;
  return next;
}

void InputStream::startInflating(bool bare) {
  constexpr int eitherHeader = 32;
  compressedBytes_ = file_.size() - position();
  inflater_ = std::make_unique<z_stream>();
  if (inflateInit2(inflater_.get(), bare ? -MAX_WBITS : MAX_WBITS + eitherHeader) != Z_OK) {
    throw std::bad_alloc();
  }
}

void InputStream::inflateIfGzip() {
  if (isGzip(file_.peek(position(), 3))) startInflating();
}

void InputStream::require(Index bytes) const {
  if (inflating() && bytes >= 0) {
    requireExpansion(bytes, compressedBytes_, maxDeflateRatio);
  } else {
    file_.require(position(), bytes);
  }
}

bool InputStream::refill() {
  if (used_ < std::ssize(buffer_)) return true;
  buffer_ = file_.peek(filled_, streamBufferBytes);
  used_ = 0;
  filled_ += std::ssize(buffer_);
  if (filled_ % pieceBytes <= streamBufferBytes && !buffer_.empty()) {
    progress_.report(readingStage, static_cast<double>(filled_) / static_cast<double>(file_.size()));
  }
  return !buffer_.empty();
}

Index InputStream::inflateSome(std::byte* into, Index bytes) {
  progress_.check();
  const bool hasInput = refill();
  inflater_->next_in = reinterpret_cast<Bytef*>(buffer_.data() + used_);
  inflater_->avail_in = static_cast<uInt>(std::ssize(buffer_) - used_);
  inflater_->next_out = reinterpret_cast<Bytef*>(into);
  inflater_->avail_out = static_cast<uInt>(std::min(bytes, pieceBytes));
  const int status = inflate(inflater_.get(), Z_NO_FLUSH);
  used_ = std::ssize(buffer_) - inflater_->avail_in;
  if (status == Z_STREAM_END) {
    // Parallel compressors write many gzip members, one after the other.
    ended_ = !isGzip(file_.peek(position(), 3));
    inflateReset(inflater_.get());
  } else if (status == Z_BUF_ERROR && !hasInput) {
    fail("the file is cut short: its compressed data end too soon");
  } else if (status != Z_OK) {
    fail("the compressed data are damaged: {}", inflater_->msg != nullptr ? inflater_->msg : zError(status));
  }
  return reinterpret_cast<std::byte*>(inflater_->next_out) - into;
}

Index InputStream::readSome(std::byte* into, Index bytes) {
  Index done = 0;
  while (done < bytes && (inflating() ? !ended_ : refill())) {
    if (inflating()) {
      done += inflateSome(into + done, bytes - done);
      continue;
    }
    const Index count = std::min(bytes - done, std::ssize(buffer_) - used_);
    std::memcpy(into + done, buffer_.data() + used_, count);
    used_ += count;
    done += count;
  }
  return done;
}

void InputStream::read(std::byte* into, Index bytes) {
  require(bytes);
  if (!inflating() && bytes > streamBufferBytes) {
    file_.readLarge(position(), into, bytes, progress_);
    skip(bytes);
  } else if (const Index got = readSome(into, bytes); got < bytes) {
    fail("the file is cut short: {} bytes of its data are missing", bytes - got);
  }
}

std::string InputStream::read(Index bytes) {
  require(bytes);
  requireHostMemory(bytes, "a part of the file");
  std::string text(bytes, '\0');
  read(reinterpret_cast<std::byte*>(text.data()), bytes);
  return text;
}

void InputStream::skip(Index bytes) {
  require(bytes);
  if (inflating()) {
    for (; bytes > 0; bytes -= streamBufferBytes) read(std::min(bytes, streamBufferBytes));
  } else if (bytes <= std::ssize(buffer_) - used_) {
    used_ += bytes;
  } else {
    filled_ = position() + bytes;
    buffer_.clear();
    used_ = 0;
  }
}

void InputStream::drain(const std::function<void(std::string_view)>& use) {
  const Index start = position();
  std::string piece(streamBufferBytes, '\0');
  Index total = 0;
  while (const Index got = readSome(reinterpret_cast<std::byte*>(piece.data()), streamBufferBytes)) {
    total += got;
    if (total > maxUnannouncedBytes && total / maxUnannouncedRatio > position() - start) {
      fail("its compressed data expand beyond the limit of {} times past {} MiB; unpack it first",
           maxUnannouncedRatio, maxUnannouncedBytes >> 20);
    }
    use({piece.data(), static_cast<std::size_t>(got)});
  }
}

std::string InputStream::readRest() {
  std::string text;
  drain([&](std::string_view piece) {
    if (text.size() + piece.size() > text.capacity()) {
      requireHostMemory(2 * std::ssize(text), "the content of the file");
    }
    text += piece;
  });
  return text;
}

std::optional<std::string> InputStream::readLine() {
  std::string line;
  for (std::byte next{}; next != std::byte{'\n'}; line += static_cast<char>(next)) {
    if (std::ssize(line) > maxHeaderBytes) fail("a line of the header is beyond the limit of 1 MiB");
    if (readSome(&next, 1) == 1) continue;
    if (line.empty()) return std::nullopt;
    break;
  }
  line.erase(line.find_last_not_of("\r\n") + 1);
  return line;
}

void InputStream::finish() {
  if (inflating()) drain([](std::string_view) {});
}

}  // namespace fscope::io
