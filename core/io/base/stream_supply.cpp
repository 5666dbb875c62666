#include "core/io/base/stream_supply.h"

#include <mutex>

#include "core/data/host_room.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"

namespace fscope::io {
namespace {

class Unpacker {
 public:
  Unpacker(Shape shape, SampleType type, decltype(Supply::read) readNext)
      : shape_(std::move(shape)), type_(type), readNext_(std::move(readNext)) {}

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
    readNext_({done_, done_ + count}, samples_.data() + done_ * width, {});
    done_ += count;
  }

  Shape shape_;
  SampleType type_;
  decltype(Supply::read) readNext_;
  std::mutex mutex_;
  Array samples_;
  Index done_ = 0;
  std::optional<std::string> failure_;
};

}  // namespace

Supply supplyInOrder(const Shape& shape, SampleType type, decltype(Supply::read) readNext) {
  const auto unpacker = std::make_shared<Unpacker>(shape, type, std::move(readNext));
  return {.read =
              [unpacker](Range samples, std::byte* into, const Progress& progress) {
                unpacker->upTo(samples.end, progress).read(samples, into);
              },
          .whole = [=](const Progress& progress) { return unpacker->upTo(elementCount(shape), progress); }};
}

Supply supplyFrom(InputStream& stream, const Shape& shape, SampleType type, bool bigEndian) {
  const Index count = elementCount(shape), width = sampleBytes(type), offset = stream.position();
  if (stream.inflating()) {
    const std::shared_ptr<InputStream> rest = stream.handOver();
    return supplyInOrder(shape, type, [=](Range samples, std::byte* into, const Progress&) {
      rest->file().requireUnchanged();
      rest->read(into, samples.length() * width);
      if (bigEndian) swapBytes(into, samples.length(), type);
      if (samples.end == count) rest->finish();
    });
  }
  Supply supply;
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
