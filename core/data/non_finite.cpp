#include "core/data/non_finite.h"

#include <algorithm>
#include <mutex>

#include "core/data/axes.h"
#include "core/data/error.h"
#include "core/data/statistics.h"

namespace fscope {
namespace {

/// "y 3, x 4": where in `whole` the first such value of `part` lies, which begins at the element `offset`.
std::string placeOfFirst(const Array& part, Index offset, const Shape& whole) {
  visitSampleType(part.type(), [&]<class T>(T) {
    const auto values = part.values<T>();
    offset += std::ranges::find_if(values, [](T value) { return !isFiniteSample(value); }) - values.begin();
  });
  const Shape position = positionOf(offset, whole);
  const int rank = static_cast<int>(whole.size());
  std::string text;
  for (int axis = 0; axis < rank; ++axis)
    text += fmt::format("{}{} {}", axis > 0 ? ", " : "", axisName(axis, rank), position[axis]);
  return text;
}

void refuseUnfillable(const Array& array, Index count, NanPolicy policy, const Array& part, Index offset) {
  if (policy == NanPolicy::Error) {
    fail("{} of {} values {} not finite (NaN or infinity), {}at {}; fill {} with --nan mean or --nan zero",
         count, array.size(), count == 1 ? "is" : "are", count == 1 ? "" : "one of them ",
         placeOfFirst(part, offset, array.shape()), count == 1 ? "it" : "them");
  }
  if (policy == NanPolicy::Mean && count == array.size()) {
    fail("all {} values are NaN or infinity, so there is no mean to fill them with", count);
  }
}

void fillWith(Array& array, std::complex<double> fill) {
  visitSampleType(array.type(), [&]<class T>(T replacement) {
    if constexpr (isComplexSample<T>)
      replacement = T(fill);
    else
      replacement = static_cast<T>(fill.real());
    std::ranges::replace_if(array.values<T>(), [](T value) { return !isFiniteSample(value); }, replacement);
  });
  array.renew();
}

}  // namespace

Index fillNonFinite(Array& array, NanPolicy policy) {
  const Index count = array.bounds().nonFinite;
  if (count == 0) return 0;
  refuseUnfillable(array, count, policy, array, 0);
  fillWith(array, policy == NanPolicy::Mean ? statistics(array).mean : 0.0);
  return count;
}

Array withNonFiniteFilled(const Array& array, NanPolicy policy, const std::function<void()>& tell) {
  struct Fill {
    std::mutex finding;
    std::optional<std::complex<double>> value;
  };
  Supply supply;
  supply.read = [=, fill = std::make_shared<Fill>()](Range samples, std::byte* into,
                                                     const Progress& progress) {
    array.read(samples, into, progress);
    for (Index done = 0; done < samples.length(); done += maxAxisLength) {
      Array part(
          {std::min(maxAxisLength, samples.length() - done)}, array.type(),
          std::shared_ptr<std::byte>(std::shared_ptr<void>(), into + done * sampleBytes(array.type())));
      if (part.bounds().nonFinite == 0) continue;
      const std::scoped_lock lock(fill->finding);
      if (!fill->value && policy != NanPolicy::Zero) {
        const Statistics all = statistics(array, progress);
        refuseUnfillable(array, all.nonFinite, policy, part, samples.begin + done);
        fill->value = all.mean;
      }
      fillWith(part, fill->value.value_or(0));
      tell();
    }
  };
  supply.whole = [array](const Progress& progress) {
    array.fetch(progress);
    return array.bounds(progress).nonFinite == 0 ? array : Array();
  };
  Array filled(array.shape(), array.type(), supply);
  filled.describeLike(array);
  return filled;
}

}  // namespace fscope
