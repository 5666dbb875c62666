// The members of Array that deal with supplied samples.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

#include "core/data/array.h"
#include "core/data/host_room.h"
#include "core/data/mapping.h"

namespace fscope {
namespace {

/// Whole runs, unless one is too long itself.
Index samplesAtOnce(Index run, SampleType type) {
  const Index wanted = bytesAtOnce() / sampleBytes(type);
  return run > wanted ? wanted : wanted / run * run;
}

}  // namespace

class Array::Supplied {
 public:
  Supplied(Supply supply, Index size, SampleType type)
      : supply(std::move(supply)), size_(size), width_(sampleBytes(type)) {}

  void read(Range samples, std::byte* into, const Progress& progress) {
    const Index run = supply.run;
    for (Index next = samples.begin; next < samples.end;) {
      std::byte* target = into + (next - samples.begin) * width_;
      const Index start = next / run * run, end = samples.end == size_ ? size_ : samples.end / run * run;
      if (start == next && end > next) {
        supply.read({next, end}, target, progress);
        next = end;
        continue;
      }
      const Index count = std::min(start + run, samples.end) - next;
      std::memcpy(target, runAt(start, progress).get() + (next - start) * width_, count * width_);
      next += count;
    }
  }

  const Supply supply;
  std::mutex fetching;
  std::atomic<bool> isFetched = false;
  Array whole;

 private:
  /// The last is kept, since its other parts are likely to be wanted next.
  std::shared_ptr<std::byte> runAt(Index start, const Progress& progress) {
    const std::scoped_lock lock(keeping_);
    if (kept_ && keptStart_ == start) return kept_;
    kept_.reset();
    const Range range{start, std::min(start + supply.run, size_)};
    auto samples = allocateSamples(range.length() * width_, "one frame");
    supply.read(range, samples.get(), progress);
    keptStart_ = start;
    return kept_ = samples;
  }

  Index size_;
  Index width_;
  std::mutex keeping_;
  std::shared_ptr<std::byte> kept_;
  Index keptStart_ = 0;
};

Array::Array(Shape shape, SampleType type, Supply supply) : Array(std::move(shape), type, nullptr) {
  supplied_ = std::make_shared<Supplied>(std::move(supply), size(), type);
}

std::shared_ptr<std::byte> Array::samplesAtHand() const {
  return isSupplied() && supplied_->isFetched ? supplied_->whole.samplesAtHand() : samples_;
}

std::byte* Array::fetch(const Progress& progress) const {
  if (!isSupplied()) return samples_.get();
  if (supplied_->isFetched) return supplied_->whole.data();
  const std::scoped_lock lock(supplied_->fetching);
  if (supplied_->isFetched) return supplied_->whole.data();
  Array whole = supplied_->supply.whole ? supplied_->supply.whole(progress) : Array();
  if (whole.empty()) {
    whole = Array(shape_, type_);
    const Index run = supplied_->supply.run, step = roundUp(samplesAtOnce(run, type_), run);
    for (Index first = 0; first < size(); first += step) {
      progress.report("Reading", static_cast<double>(first) / static_cast<double>(size()));
      supplied_->read({first, std::min(first + step, size())}, whole.data() + first * sampleBytes(type_),
                      {progress.stop});
    }
  }
  std::byte* samples = whole.fetch(progress);
  supplied_->whole = whole;
  supplied_->isFetched = true;
  return samples;
}

const Array* Array::fetched() const {
  return isSupplied() && supplied_->isFetched ? &supplied_->whole : nullptr;
}

bool Array::isOnDisk() const {
  const auto samples = samplesAtHand();
  return samples ? isMapped(samples.get()) : !belongsInMemory(bytes());
}

void Array::read(Range samples, std::byte* into, const Progress& progress) const {
  const auto all = samplesAtHand();
  if (!all) return supplied_->read(samples, into, progress);
  std::memcpy(into, all.get() + samples.begin * sampleBytes(type_), samples.length() * sampleBytes(type_));
  requireSound(all.get());
}

void Array::forEachPiece(std::string_view stage, const Progress& progress,
                         const std::function<void(const Array&)>& use) const {
  const auto all = samplesAtHand();
  const Index step = samplesAtOnce(all ? 1 : supplied_->supply.run, type_), width = sampleBytes(type_);
  std::shared_ptr<std::byte> buffer, spare;
  for (Index first = 0; first < size(); first += step) {
    progress.report(stage, static_cast<double>(first) / static_cast<double>(size()));
    const Range range{first, std::min(first + step, size())};
    buffer.swap(spare);
    if (!all && !buffer) buffer = allocateSamples(range.length() * width, "a piece");
    if (!all) supplied_->read(range, buffer.get(), {progress.stop});
    use(Array({range.length()}, type_,
              all ? std::shared_ptr<std::byte>(all, all.get() + first * width) : buffer));
    requireSound(all.get());
  }
}

Array Array::transformed(Shape shape, SampleType type, Index unit,
                         const std::function<Array(const Array&)>& change) const {
  if (!isSupplied()) return change(*this).reshaped(std::move(shape));
  const Index made = elementCount(shape) / (size() / unit);
  const auto read = [=, *this](Range samples, std::byte* into, const Progress& progress) {
    const Index step = ceilDiv(samplesAtOnce(supplied_->supply.run, type_), unit), end = samples.end / made;
    for (Index first = samples.begin / made; first < end; first += step) {
      Array part({std::min(step, end - first) * unit}, type_);
      this->read({first * unit, first * unit + part.size()}, part.data(), progress);
      const Array changed = change(part);
      changed.read({0, changed.size()}, into + (first * made - samples.begin) * sampleBytes(type));
    }
  };
  return {std::move(shape), type, Supply{made, read}};
}

Array Array::guarded(const std::function<void(const std::function<void()>&)>& guard) const {
  if (!isSupplied()) return *this;
  Supply supply{supplied_->supply.run};
  supply.read = [guard, *this](Range samples, std::byte* into, const Progress& progress) {
    guard([&] { read(samples, into, progress); });
  };
  supply.whole = [guard, *this](const Progress& progress) {
    guard([&] { fetch(progress); });
    return *this;
  };
  Array result = *this;
  result.gathering_.reset();
  result.supplied_ = std::make_shared<Supplied>(std::move(supply), size(), type_);
  return result;
}

Array Array::suppliedPart(const Shape& shape, const std::vector<Range>& box) const {
  const std::vector<Index> strides = denseStrides(shape_);
  const Index width = sampleBytes(type_);
  if (std::equal(shape.begin() + 1, shape.end(), shape_.begin() + 1)) {
    const auto read = [*this, start = box[0].begin * strides[0]](Range samples, std::byte* into,
                                                                 const Progress& progress) {
      this->read({start + samples.begin, start + samples.end}, into, progress);
    };
    return {shape, type_, Supply{1, read}};
  }
  // Row by row, each plane is cut from the rows that it lies in.
  const Range rows = box[rank() - 2], columns = box.back();
  const auto read = [=, *this](Range samples, std::byte* into, const Progress& progress) {
    const Index pitch = shape_.back(),
                most = std::clamp<Index>(bytesAtOnce() / width / pitch, 1, rows.length());
    Array band({most, pitch}, type_);
    for (Index row = samples.begin / columns.length(), end = samples.end / columns.length(); row < end;) {
      Index start = 0, rest = row;
      for (int axis = rank() - 2; axis >= 0; rest /= shape[axis--])
        start += (box[axis].begin + rest % shape[axis]) * strides[axis];
      const Index count = std::min({most, end - row, rows.length() - row % rows.length()});
      this->read({start, start + count * pitch}, band.data(), progress);
      for (Index line = 0; line < count; ++line, ++row, into += columns.length() * width)
        std::memcpy(into, band.data() + (line * pitch + columns.begin) * width, columns.length() * width);
    }
  };
  return {shape, type_, Supply{columns.length(), read}};
}

}  // namespace fscope
