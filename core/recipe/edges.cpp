#include "core/recipe/edges.h"

#include <algorithm>
#include <complex>

#include "core/data/axes.h"
#include "core/data/fast_lengths.h"

namespace fscope {
namespace {

bool hasChoiceOfEdges(const Job& job) {
  const Transform& transform = job.transform();
  return transform.basis == Basis::Fourier && !transform.stored && job.recipe().hasMasks() &&
         !job.recipe().hasMaskThat(&MaskTraits::needsWrap);
}

/// For both ends together.
Index marginFor(Index length, const Job& job) {
  Index reach = 128;
  for (const Operation& mask : job.recipe().masks()) {
    if (const auto* kernel = std::get_if<KernelFileStep>(&mask);
        kernel != nullptr && !kernel->file.array.empty())
      reach = std::max(reach, std::ranges::max(kernel->file.array.shape()));
  }
  return std::max(length / 4, std::min(length, reach));
}

/// From a sample of the lines along the axis.
bool endsDiffer(const Array& data, const Region& region, int axis) {
  constexpr Index mostLines = 997;
  const std::vector<Index> strides = denseStrides(data.shape());
  const Index length = region[axis].length(), step = strides[axis];
  Index lines = 1;
  for (int other = 0; other < data.rank(); ++other) lines *= other == axis ? 1 : region[other].length();
  std::vector<Index> starts;
  // Of a supplied stack the first frame stands for all.
  if (data.isSupplied() && axis > 0) lines /= region[0].length();
  for (Index line = 0; line < lines && length > 3; line += lines / mostLines + 1) {
    Index first = 0, rest = line;
    for (int other = data.rank() - 1; other >= 0; --other) {
      const Index count = other == axis ? 1 : region[other].length();
      first += (region[other].begin + rest % count) * strides[other];
      rest /= count;
    }
    starts.push_back(first);
  }
  // In this order, a supplied array reads each frame once.
  const auto squaresBetween = [&](Index one, Index other) {
    std::vector<std::complex<double>> values(starts.size());
    std::ranges::transform(starts, values.begin(), [&](Index start) { return data.at(start + one * step); });
    double sum = 0;
    for (std::size_t line = 0; line < starts.size(); ++line)
      sum += std::norm(values[line] - data.at(starts[line] + other * step));
    return sum;
  };
  const double across = squaresBetween(0, length - 1);
  const double beside = squaresBetween(0, 1) + squaresBetween(length - 1, length - 2);
  // The jump is more than four steps between neighbours.
  return across > 16 * beside / 2;
}

}  // namespace

bool extendsEdges(const Job& job) {
  return job.recipe().findOr<TransformStep>().edges == Edges::Extend && hasChoiceOfEdges(job);
}

Transform filterTransformOf(const Job& job) {
  Transform transform = job.transform().forFiltering();
  transform.wavesAside = job.waves;
  if (!extendsEdges(job)) return transform;
  if (std::ranges::all_of(job.recipe().masks(), &MaskTraits::isRadial, traitsOf)) {
    transform.basis = Basis::Cosine;
    transform.norm = Norm::Ortho;
    transform.paddedShape = transform.signalShape;
    transform.mirrorsPadding = false;
    return transform;
  }
  // A whole mirror image has no Nyquist frequency, and the logarithms of those zeros would pull a background
  // down.
  const Index missing = job.recipe().find<DenoiseStep>() != nullptr ? 1 : 0;
  for (const int axis : transform.axes) {
    const Index length = transform.signalShape[axis], margin = marginFor(length, job);
    if (length > 1 && transform.paddedShape[axis] < length + margin)
      transform.paddedShape[axis] = margin == length ? 2 * length - missing : nextFastLength(length + margin);
  }
  checkShape(transform.paddedShape);
  transform.mirrorsPadding = true;
  transform.setsPlaneAside = !job.recipe().hasMaskThat(&MaskTraits::needsWholeSignal);
  return transform;
}

std::optional<std::string> wrapNotice(const Job& job) {
  const Transform transform = job.transform().forFiltering();
  if (!hasChoiceOfEdges(job) || extendsEdges(job) || transform.mirrorsPadding) return std::nullopt;
  // Notches are narrow, and pass on little of an edge.
  const auto isWide = [](const Operation& mask) {
    const auto* spot = std::get_if<SpotStep>(&mask);
    return spot != nullptr ? spot->style.keep : hasShape(stageOf(mask)) || stageOf(mask) == Stage::Factor;
  };
  if (std::ranges::none_of(job.recipe().masks(), isWide)) return std::nullopt;
  std::vector<int> axes = transform.axes;
  std::erase_if(axes, [&](int axis) { return !endsDiffer(job.data(), transform.region, axis); });
  if (axes.empty()) return std::nullopt;
  return fmt::format(
      "opposite edges differ along {}, and the filter wraps each into the other; --edges extend keeps them "
      "apart",
      formatAxes(axes, job.data().rank()));
}

}  // namespace fscope
