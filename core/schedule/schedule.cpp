#include "core/schedule/schedule.h"

#include <algorithm>
#include <bit>

#include "core/data/fast_lengths.h"
#include "core/data/host_room.h"
#include "core/data/text.h"
#include "core/schedule/passes.h"

namespace fscope {
namespace {

/// A guess at cuFFT's work area, for a card that cannot be asked.
Index estimateWorkBytes(const FftLayout& layout) {
  // Seen from cuFFT 12. Short powers of two need none, and other lengths none or one copy, by no simple rule.
  // Long ones with a large factor go by Bluestein's method, on two copies padded to a power of two.
  double copies = 0;
  for (const Index length : layout.lengths) {
    const Index factor = largestPrimeFactor(length);
    const auto padded = static_cast<double>(std::bit_ceil(static_cast<std::uint64_t>(2 * length - 1)));
    const double promotion = layout.isReal() && layout.lengths.size() == 1 ? 2.5 : 1;
    if (factor > 127 && length > 2048)
      copies = std::max(copies, promotion * 2 * padded / static_cast<double>(length));
    else if (factor > 2 || length > 4096)
      copies = std::max(copies, 1.0);
  }
  return static_cast<Index>(copies * static_cast<double>(layout.bytes()));
}

std::optional<Index> largestWorkArea(const std::vector<FftLayout>& layouts, const Capacity& capacity) {
  Index largest = 0;
  for (const FftLayout& layout : layouts) {
    const auto bytes = capacity.workBytes ? capacity.workBytes(layout) : estimateWorkBytes(layout);
    if (!bytes) return std::nullopt;
    largest = std::max(largest, *bytes);
  }
  return largest;
}

/// Halves the slabs until they fit with their work area. False if single lines do not.
bool chooseSlabs(Schedule& schedule, const Capacity& capacity) {
  // Leaves room for a work area of twice the slab.
  Index limit = capacity.budgetBytes / (Schedule::slabBuffers + 2);
  for (limit = std::max<Index>(limit, 1);; limit = schedule.slabBytes / 2) {
    std::vector<FftLayout> layouts;
    schedule.slabLimit = limit;
    schedule.slabBytes = 0;
    schedule.slabs = 1;
    for (const FftLayout& whole : schedule.needs.transforms) {
      for (const Pass& pass : splitIntoPasses(whole, limit)) {
        layouts.insert(layouts.end(), {pass.slab(0).layout, pass.slab(pass.slabs() - 1).layout});
        schedule.slabBytes =
            std::max(schedule.slabBytes, roundUp(pass.slab(0).layout.bytes(), bufferAlignment));
        schedule.slabs = std::max(schedule.slabs, pass.slabs());
      }
    }
    schedule.peakBytes = Schedule::slabBuffers * schedule.slabBytes;
    if (schedule.peakBytes <= capacity.budgetBytes) {
      const auto work = largestWorkArea(layouts, capacity);
      schedule.workBytes = work.value_or(0);
      schedule.peakBytes += schedule.workBytes;
      if (work && schedule.peakBytes <= capacity.budgetBytes) return true;
    }
    if (schedule.slabBytes > roundUp(limit, bufferAlignment) || schedule.slabBytes <= bufferAlignment)
      return false;
  }
}

std::string shortage(const char* subject, Index bytes, const Capacity& capacity) {
  const std::string where = capacity.device == "cpu" ? "of host memory" : "on " + capacity.name;
  return fmt::format("{} needs {} {}, but {}", subject, formatBytes(bytes), where,
                     capacity.isLimited ? "the memory limit is " + formatBytes(capacity.budgetBytes)
                                        : "only " + formatBytes(capacity.budgetBytes) + " is free");
}

/// For the CPU. The pages of files that are in use take memory too, so the rest gets only a share.
void stepDownToDisk(Schedule& schedule, Capacity capacity, bool hasWorkArea) {
  const Needs& needs = schedule.needs;
  const Index whole = schedule.peakBytes;
  schedule.leavesInputs = true;
  schedule.peakBytes -= needs.filedBytes;
  schedule.fits = hasWorkArea && schedule.peakBytes <= capacity.budgetBytes / 4 * 3;
  if (schedule.fits) return;
  schedule.isOnDisk = true;
  const std::string reason = shortage("the job", whole, capacity);
  capacity.budgetBytes = std::min(capacity.budgetBytes, capacity.hostBytes - needs.loadedBytes) / 2;
  if (!chooseSlabs(schedule, capacity))
    schedule.whyNot = reason + ", which is too little even to take it through the disk, one line at a time";
}

}  // namespace

std::vector<FftLayout> wholeLayouts(const Needs& needs) {
  std::vector<FftLayout> layouts;
  for (const FftLayout& whole : needs.transforms) {
    for (const Pass& pass : splitIntoPasses(whole, 0)) layouts.push_back(pass.layout);
  }
  return layouts;
}

Schedule makeSchedule(const Needs& needs, const Capacity& capacity) {
  Schedule schedule{.needs = needs,
                    .device = capacity.device,
                    .deviceName = capacity.name,
                    .budgetBytes = capacity.budgetBytes};
  const bool isCpu = capacity.device == "cpu";
  const std::vector<FftLayout> layouts = wholeLayouts(needs);
  const bool dataFit = needs.totalBytes - (isCpu ? needs.filedBytes : 0) <= capacity.budgetBytes;
  const auto work = dataFit || capacity.isThorough ? largestWorkArea(layouts, capacity) : std::nullopt;
  schedule.estimated = !isCpu && (!work || !capacity.workBytes);
  schedule.wholeWorkBytes = work ? *work : isCpu ? 0 : *largestWorkArea(layouts, {});
  schedule.workBytes = schedule.wholeWorkBytes;
  schedule.peakBytes = needs.totalBytes + schedule.workBytes;
  schedule.fits = work && schedule.peakBytes <= capacity.budgetBytes;

  if (!schedule.fits && !capacity.allowsSlabs) {
    schedule.whyNot =
        shortage("the job", schedule.peakBytes, capacity) + "; try a region (--roi) or single precision";
  } else if (!schedule.fits && isCpu) {
    stepDownToDisk(schedule, capacity, work.has_value());
  } else if (!schedule.fits && !chooseSlabs(schedule, capacity)) {
    schedule.whyNot = shortage("even one line at a time, the job", schedule.peakBytes, capacity) +
                      "; try the CPU (--device cpu)";
  } else if (!isCpu && schedule.hostBytes() > capacity.hostBytes) {
    schedule.leavesInputs = true;
    schedule.isOnDisk = !schedule.fits && schedule.hostBytes() > capacity.hostBytes / 4 * 3;
  }

  if (schedule.isOnDisk) schedule.diskBytes = needs.totalBytes - needs.inputBytes;
  const Index onHost = isCpu ? schedule.peakBytes : schedule.hostBytes();
  if (!belongsInMemory(needs.outputBytes, capacity.hostBytes - onHost))
    schedule.diskBytes += needs.outputBytes;
  if (schedule.canRun() && schedule.diskBytes > capacity.diskBytes)
    schedule.whyNot = "the job " + scratchShortage(schedule.diskBytes, capacity.diskBytes);
  return schedule;
}

}  // namespace fscope
