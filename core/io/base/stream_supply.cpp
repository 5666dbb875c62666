#include "core/io/base/stream_supply.h"

#include <mutex>

#include "core/data/host_room.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"

namespace fscope::io {
namespace {

class Unpacker {
 public:
  Unpacker(InputStream& stream, Shape shape, SampleType type, bool bigEndian)
      : stream_(stream.handOver()), shape_(std::move(shape)), type_(type), bigEndian_(bigEndian) {}

  /// All samples, of which at least so many are there.
  Array upTo(Index count, const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    if (failure_) throw Error(*failure_);
    if (samples_.empty()) samples_ = Array(shape_, type_);
    while (done_ < count) {
      progress.report(readingStage, static_cast<double>(done_) / static_cast<double>(count));
      try {
        unpackPiece();
      } catch (const Error& error) {
        failure_ = error.what();
        throw;
      }
    }
    return samples_;
  }

 private:
  void unpackPiece() {
    const Index width = sampleBytes(type_), count = std::min(pieceBytes / width, samples_.size() - done_);
    stream_->file().requireUnchanged();
    stream_->read(samples_.data() + done_ * width, count * width);
    if (bigEndian_) swapBytes(samples_.data() + done_ * width, count, type_);
    done_ += count;
    if (done_ == samples_.size()) stream_->finish();
  }

  std::unique_ptr<InputStream> stream_;
  Shape shape_;
  SampleType type_;
  bool bigEndian_;
  std::mutex mutex_;
  Array samples_;
  Index done_ = 0;
  std::optional<std::string> failure_;
};

}  // namespace

Supply supplyFrom(InputStream& stream, const Shape& shape, SampleType type, bool bigEndian) {
  const Index count = elementCount(shape), width = sampleBytes(type), offset = stream.position();
  Supply supply;
  if (stream.inflating()) {
    const auto unpacker = std::make_shared<Unpacker>(stream, shape, type, bigEndian);
    supply.read = [unpacker](Range samples, std::byte* into, const Progress& progress) {
      unpacker->upTo(samples.end, progress).read(samples, into);
    };
    supply.whole = [=](const Progress& progress) { return unpacker->upTo(count, progress); };
    return supply;
  }
  const InputFile file = stream.file();
  supply.read = [=](Range samples, std::byte* into, const Progress& progress) {
    file.requireUnchanged();
    file.readLarge(offset + samples.begin * width, into, samples.length() * width, progress);
    if (bigEndian) swapBytes(into, samples.length(), type);
  };
  if (bigEndian || offset % width != 0) return supply;
  supply.whole = [=](const Progress&) {
    file.requireUnchanged();
    return belongsInMemory(count * width) ? Array() : Array(shape, type, file.map(offset, count * width));
  };
  return supply;
}

}  // namespace fscope::io
