#include "core/io/base/output_file.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <future>

#include "core/io/base/tasks.h"

namespace fscope::io {

void failWriting() { fail("cannot be written: {}", systemReason()); }

void failIfStorageFailed() {
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO) failWriting();
}

// No O_TRUNC: the file is new and empty, and on ext4 a truncation makes close() flush to the disk.
OutputFile::OutputFile(const std::filesystem::path& path, bool gzip)
    : descriptor_(open(path.c_str(), O_WRONLY | O_CLOEXEC)) {
  if (descriptor_.number() < 0) failWriting();
  if (!gzip) return;
  constexpr int gzipHeader = 16;
  deflater_ = std::make_unique<z_stream>();
  if (deflateInit2(deflater_.get(), Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + gzipHeader, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

OutputFile::~OutputFile() {
  if (deflater_) deflateEnd(deflater_.get());
}

void OutputFile::skip(Index bytes) {
  if (lseek(descriptor_.number(), bytes, SEEK_CUR) < 0) failWriting();
}

// Without it, ext4 also holds up a rename over an earlier file until it has sent all data to the disk.
void OutputFile::reserve(Index bytes) {
  if (deflater_ || bytes < pieceBytes) return;
  const Index position = lseek(descriptor_.number(), 0, SEEK_CUR);
  if (fallocate(descriptor_.number(), FALLOC_FL_KEEP_SIZE, 0, position + bytes) != 0) failIfStorageFailed();
}

void OutputFile::writePlain(std::string_view bytes) {
  while (!bytes.empty()) {
    const Index written = ::write(descriptor_.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) failWriting();
    bytes.remove_prefix(std::max<Index>(written, 0));
  }
}

void OutputFile::writeDeflated(std::string_view bytes, int flush) {
  std::string packed(std::size_t{256} << 10, '\0');
  deflater_->next_in = reinterpret_cast<const Bytef*>(bytes.data());
  deflater_->avail_in = static_cast<uInt>(bytes.size());
  do {
    deflater_->next_out = reinterpret_cast<Bytef*>(packed.data());
    deflater_->avail_out = static_cast<uInt>(packed.size());
    deflate(deflater_.get(), flush);
    writePlain({packed.data(), packed.size() - deflater_->avail_out});
  } while (deflater_->avail_out == 0);
}

void OutputFile::write(std::string_view bytes) {
  if (!deflater_) return writePlain(bytes);
  for (std::size_t begin = 0; begin < bytes.size(); begin += pieceBytes) {
    writeDeflated(bytes.substr(begin, pieceBytes), Z_NO_FLUSH);
  }
}

void OutputFile::write(const Array& array, const Progress& progress,
                       const std::function<void(const Array&)>& see) {
  reserve(array.bytes());
  const auto writePiece = [this](const Array& piece, const std::function<void(Index bytes)>& between) {
    const std::string_view bytes(reinterpret_cast<const char*>(piece.data()), piece.bytes());
    for (Index begin = 0; begin < piece.bytes(); begin += pieceBytes) {
      between(begin);
      write(bytes.substr(begin, pieceBytes));
    }
  };
  Index done = 0;
  const auto report = [&](Index more) {
    progress.report(writingStage, static_cast<double>(done + more) / static_cast<double>(array.bytes()));
  };
  // A supplied piece is written while the next is made.
  std::future<void> writing;
  array.forEachPiece(writingStage, {progress.stop}, [&](const Array& piece) {
    if (see) see(piece);
    if (writing.valid()) writing.get();
    report(0);
    if (array.isSupplied())
      writing = std::async(writePiece, piece, [&](Index) { progress.check(); });
    else
      writePiece(piece, report);
    done += piece.bytes();
  });
  if (writing.valid()) writing.get();
}

void OutputFile::close() {
  if (deflater_) writeDeflated({}, Z_FINISH);
  if (!descriptor_.close()) failWriting();
}

}  // namespace fscope::io
