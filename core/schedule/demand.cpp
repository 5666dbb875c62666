#include "core/schedule/demand.h"

#include <algorithm>

namespace fscope {

Demand::Demand()
    : claims_{{.name = "exchange", .purpose = Purpose::Tables}, {.name = "scratch"}, {.name = "buffers"}} {}

Demand::Source Demand::source(const Array& data) {
  const std::size_t before = claims_.size();
  const Kept samples =
      kept(data, sourceName, Identity::of(data.token(), Purpose::Data), data.bytes(), Purpose::Data);
  if (claims_.size() > before) {
    claims_.back().borrowed = data.data();
    needs_.inputBytes += data.bytes();
    claims_.back().isOnDisk = data.isOnDisk();
    if (claims_.back().isOnDisk)
      needs_.filedBytes += data.bytes();
    else
      needs_.loadedBytes += data.empty() ? 0 : data.bytes();
    // At most what a large picture takes. It follows the source, so that resizing a region leaves it alone.
    atLeast(Exchange, std::clamp(data.size() * 4, Index{128} << 10, Index{16} << 20));
  }
  return {samples, data};
}

Demand::Kept Demand::kept(const Array& owner, std::string_view name, Identity identity, Index bytes,
                          Purpose purpose) {
  const auto same = std::ranges::find(claims_, identity, &Claim::identity);
  if (same != claims_.end()) return Kept(same - claims_.begin());
  claims_.push_back({owner.token(), name, std::move(identity), bytes, purpose});
  if (purpose == Purpose::Spectra) needs_.spectrumBytes = std::max(needs_.spectrumBytes, bytes);
  return Kept(claims_.size() - 1);
}

Demand::Fft Demand::fft(const std::optional<FftLayout>& layout, Direction direction) {
  if (layout && std::ranges::count(needs_.transforms, *layout) == 0) needs_.transforms.push_back(*layout);
  return {layout, direction};
}

void Demand::takesAbout(double cpuSeconds) { needs_.cpuSeconds = std::max(needs_.cpuSeconds, cpuSeconds); }

Needs Demand::needs() const {
  Needs needs = needs_;
  for (const Claim& claim : claims_) needs.totalBytes += claim.bytes;
  return needs;
}

bool Demand::isHeldBy(const Residents& residents) const {
  return std::ranges::all_of(
      claims_, [&](const Claim& claim) { return !claim.owner || residents.holds(claim.identity); });
}

Index Demand::atLeast(Pool pool, Index bytes) {
  claims_[pool].bytes = std::max(claims_[pool].bytes, bytes);
  return bytes;
}

}  // namespace fscope
