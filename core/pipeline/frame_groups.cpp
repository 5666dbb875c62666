#include "core/pipeline/frame_groups.h"

#include "core/data/host_room.h"
#include "core/pipeline/frames.h"

namespace fscope {
namespace {

std::variant<Demand::Source, Demand::Piece<std::byte>> reserveGroups(Demand& demand, const Array& data,
                                                                     bool isApart) {
  if (!isApart || !isLongStack(data)) return demand.source(data);
  const Index frame = data.bytes() / data.shape()[0];
  return demand.buffer<std::byte>(std::clamp<Index>(bytesAtOnce() / frame, 1, data.shape()[0]) * frame);
}

}  // namespace

FrameGroups::FrameGroups(Demand& demand, const Array& data, Region region, bool isApart)
    : data_(data), region_(std::move(region)), samples_(reserveGroups(demand, data, isApart)) {}

void FrameGroups::forEach(Workbench& bench,
                          const std::function<void(const Samples&, const Position&, bool)>& use) const {
  const auto* room = std::get_if<Demand::Piece<std::byte>>(&samples_);
  if (room == nullptr) {
    const Field<float> box = boxField<float>(bench[std::get<Demand::Source>(samples_)], data_, region_);
    return use(box.samples, box.extents, true);
  }
  const Range all = region_[0];
  const Index frame = data_.size() / data_.shape()[0],
              step = room->count() / frame / sampleBytes(data_.type());
  for (Index first = all.begin; first < all.end; first += step) {
    bench.progress().report("Frames",
                            static_cast<double>(first - all.begin) / static_cast<double>(all.length()));
    Region part = region_;
    part[0] = {0, std::min(step, all.end - first)};
    bench.load(bench[*room], data_, {first * frame, (first + part[0].end) * frame});
    const Field<float> box = boxField<float>(bench[*room], data_, part);
    use(box.samples, box.extents, first == all.begin);
  }
}

}  // namespace fscope
