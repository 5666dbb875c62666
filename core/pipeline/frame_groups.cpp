#include "core/pipeline/frame_groups.h"

#include "core/data/host_room.h"
#include "core/pipeline/frames.h"

namespace fscope {
namespace {

Index bytesOfFrame(const Array& data) { return data.bytes() / data.shape()[0]; }

std::variant<Demand::Source, Demand::Piece<std::byte>> reserveFrames(Demand& demand, const Array& data,
                                                                     Index groupLength) {
  if (groupLength == 0) return demand.source(data);
  return demand.buffer<std::byte>(groupLength * bytesOfFrame(data));
}

Index longestGroupOf(const Array& data) {
  return std::clamp<Index>(bytesAtOnce() / bytesOfFrame(data), 1, data.shape()[0]);
}

}  // namespace

FrameSource::FrameSource(Demand& demand, const Array& data, Index groupLength)
    : data_(data), groupLength_(groupLength), samples_(reserveFrames(demand, data, groupLength)) {}

FrameSource::Staged FrameSource::on(Workbench& bench, Region region) const {
  if (groupLength_ == 0) return {bench[whole()], std::move(region)};
  std::byte* room = bench[std::get<Demand::Piece<std::byte>>(samples_)];
  const Range frames = std::exchange(region[0], {0, region[0].length()});
  const Index frame = data_.size() / data_.shape()[0];
  bench.load(room, data_, {frames.begin * frame, frames.end * frame});
  return {room, std::move(region)};
}

FrameGroups::FrameGroups(Demand& demand, const Array& data, Region region, bool isApart)
    : source_(demand, data, isApart && isLongStack(data) ? longestGroupOf(data) : 0),
      region_(std::move(region)) {}

void FrameGroups::forEach(Workbench& bench,
                          const std::function<void(const Samples&, const Position&, bool)>& use) const {
  const Range all = region_[0];
  const bool isWhole = source_.groupLength() == 0;
  const Index step = isWhole ? all.length() : source_.groupLength();
  for (Index first = all.begin; first < all.end; first += step) {
    if (!isWhole)
      bench.progress().report("Frames",
                              static_cast<double>(first - all.begin) / static_cast<double>(all.length()));
    Region group = region_;
    group[0] = {first, std::min(first + step, all.end)};
    const FrameSource::Staged part = source_.on(bench, std::move(group));
    const Field<float> box = boxField<float>(part.samples, source_.data(), part.region);
    use(box.samples, box.extents, first == all.begin);
  }
}

}  // namespace fscope
