#include "core/io/base/channels.h"

#include "core/data/text.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"

namespace fscope::io {
namespace {

bool isColour(ChannelKind kind, Index count) {
  return count >= 3 && (kind == ChannelKind::Rgb || kind == ChannelKind::Bgr);
}

/// Sets each element of `to` to `combine(address of its first channel)`. Channels lie `inner` apart.
template <class From, class To, class Combine>
void combineChannels(std::span<const From> from, std::span<To> to, Index inner, const Progress& progress,
                     const Combine& combine) {
  const Index count = std::ssize(from) / std::ssize(to);
  forPieces(std::ssize(to), Index{1} << 20, progress, [&](Index begin, Index end) {
    Index within = begin % inner;
    Index source = begin / inner * inner * count + within;
    for (Index index = begin; index < end; ++index, ++source) {
      to[index] = combine(&from[source]);
      if (++within < inner) continue;
      within = 0;
      source += inner * (count - 1);
    }
  });
}

}  // namespace

std::optional<Index> chooseChannel(Decoded& decoded, Index count, ChannelKind kind,
                                   const std::string& wanted) {
  const bool colour = isColour(kind, count);
  std::vector<std::string>& names = decoded.channelNames;
  if (colour) names = {"luma", "red", "green", "blue"};
  for (Index index = colour ? 3 : 0; index < count && count > 1; ++index)
    names.push_back(std::to_string(index));

  const std::string name = lowerCase(wanted);
  if (name == "luma" || name.empty()) {
    if (colour) return std::nullopt;
    if (count > 1 && kind != ChannelKind::Grey) {
      decoded.notices.push_back(
          fmt::format("Channel 0 of {} channels was read; choose another with --channel.", count));
    }
    return 0;
  }
  std::optional<Index> index = parseInteger(name);
  if (name == "red" || name == "green" || name == "blue") {
    index = !colour ? -1 : std::ranges::find(names, name) - names.begin() - 1;
  }
  if (!index) fail<UsageError>("'{}' is not a channel; use luma, red, green, blue or a number", wanted);
  if (*index < 0 || *index >= count) {
    if (count == 1) fail("it has a single channel, so there is no channel {}", wanted);
    fail("it has no channel {}; choose from {}", wanted, printable(joined(names, ", ")));
  }
  return colour && kind == ChannelKind::Bgr && *index < 3 ? 2 - *index : *index;
}

void reduceChannels(Decoded& decoded, const std::string& wanted, const Progress& progress) {
  if (!decoded.channelNames.empty()) return;
  const int axis = std::exchange(decoded.channelAxis, -1);
  const Index count = axis < 0 ? 1 : std::exchange(decoded.shape[axis], 1);
  const ChannelKind kind = isComplex(decoded.type) ? ChannelKind::Plain : decoded.channelKind;
  const std::optional<Index> chosen = chooseChannel(decoded, count, kind, wanted);
  if (count == 1) return;

  const Index inner = denseStrides(decoded.shape)[axis];
  const Index red = kind == ChannelKind::Bgr ? 2 * inner : 0;
  if (!chosen) decoded.type = floatTypeFor(decoded.type);
  const auto combine = [=](const Array& stored, Array& target, const Progress& own) {
    visitSampleType(stored.type(), [&]<class T>(T) {
      if (chosen) {
        combineChannels(stored.values<T>(), target.values<T>(), inner, own,
                        [offset = *chosen * inner](const T* pixel) { return pixel[offset]; });
      } else if constexpr (!isComplexSample<T>) {
        using Real = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;
        combineChannels(stored.values<T>(), target.values<Real>(), inner, own, [=](const T* pixel) {
          return static_cast<Real>(0.299 * pixel[red] + 0.587 * pixel[inner] +
                                   0.114 * pixel[2 * inner - red]);
        });
      }
    });
  };
  const Array stored = decoded.samples;
  if (stored.isSupplied() && inner * count <= maxAxisLength) {
    return changeSamples(decoded, inner * count, [=, type = decoded.type](const Array& part) {
      Array target({part.size() / count}, type);
      combine(part, target, {});
      return target;
    });
  }
  allocate(decoded);
  stored.fetch(progress);
  combine(stored, decoded.samples, progress);
}

}  // namespace fscope::io
