#include "core/engine/mask_table.h"

#include <algorithm>

#include "core/engine/geometry.h"

namespace fscope {
namespace {

template <class Real>
Bins<Real> asBins(const std::vector<double>& values) {
  return overFourAxes(values, Real{0});
}

/// The step of one bin along each transformed axis, over the widest, which is returned too.
std::pair<std::vector<double>, double> binSteps(const Job& job, const std::vector<double>& spacing) {
  const Transform& transform = job.transform();
  std::vector<double> steps(spacing.size(), 0);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const int axis = transform.axes[index];
    if (spacing[index] > 0 && transform.paddedShape[axis] > 1)
      steps[index] = 1 / (job.binsPerCycle(axis) * spacing[index]);
  }
  const double widest = std::max(std::ranges::max(steps), std::numeric_limits<double>::min());
  for (double& step : steps) step /= widest;
  return {steps, widest};
}

template <class Real>
Mask<Real> styled(MaskShape shape, const MaskStyle& style, double radius = 0) {
  return {.shape = shape,
          .keep = style.keep,
          .soft = static_cast<Real>(style.soft),
          .radius = static_cast<Real>(radius)};
}

template <class Real>
Mask<Real> toMask(const Job& job, const SpotStep& step) {
  auto mask = styled<Real>(MaskShape::Spot, step.style, step.radius);
  std::vector<double> bins = job.binsOf(step.centre, step.unit);
  for (std::size_t index = 0; index < bins.size(); ++index) {
    const auto length = static_cast<double>(job.transform().paddedShape[job.transform().axes[index]]);
    bins[index] =
        job.transform().basis == Basis::Fourier ? std::remainder(bins[index], length) : std::abs(bins[index]);
  }
  mask.centre = asBins<Real>(bins);
  return mask;
}

template <class Real>
Mask<Real> toMask(const Job& job, const RingStep& step) {
  const auto [steps, widest] = binSteps(job, job.spacingIn(step.unit));
  const auto radiusOf = [bin = widest](std::optional<double> period) {
    return period ? std::min(1 / (*period * bin), 1e15) : -1;
  };
  auto mask = styled<Real>(MaskShape::Ring, step.style, radiusOf(step.shortest));
  mask.inner = static_cast<Real>(radiusOf(step.longest));
  mask.metric = asBins<Real>(steps);
  return mask;
}

template <class Real>
Mask<Real> toMask(const Job& job, const WedgeStep& step) {
  const std::vector<int>& axes = job.transform().axes;
  if (axes.size() < 2) fail("a wedge needs two transformed axes, but only one is transformed");
  std::vector<double> spacing(axes.size(), 0);
  const auto plane = findMetric(job.calibration(), {axes.end() - 2, axes.end()});
  std::ranges::copy(plane ? plane->spacing : std::vector{1.0, 1.0}, spacing.end() - 2);
  auto mask = styled<Real>(MaskShape::Wedge, step.style);
  mask.metric = asBins<Real>(binSteps(job, spacing).first);
  mask.direction = valueAs<Complex<Real>>(unitPhasor(step.angle / 360));
  mask.opening = valueAs<Complex<Real>>(unitPhasor(step.width / 720));
  return mask;
}

/// `vector` less its parts along the mutually orthogonal `others`.
Bins<double> orthogonalTo(Bins<double> vector, const std::vector<Bins<double>>& others) {
  for (const Bins<double>& other : others) {
    const double share = dot(vector, other) / dot(other, other);
    for (int axis = 0; axis < maxAxes; ++axis) vector[axis] -= share * other[axis];
  }
  return vector;
}

/// The shortest vectors that span the same lattice. In these, rounding finds a bin's nearest point or its
/// neighbour.
std::vector<Bins<double>> reducedBasis(std::vector<Bins<double>> vectors) {
  const auto shorten = [](Bins<double>& vector, const Bins<double>& by, const Bins<double>& also,
                          double sign) {
    Bins<double> step{}, rest = vector;
    for (int axis = 0; axis < maxAxes; ++axis) step[axis] = by[axis] + sign * also[axis];
    const double multiple = std::round(dot(vector, step) / dot(step, step));
    for (int axis = 0; axis < maxAxes; ++axis) rest[axis] -= multiple * step[axis];
    const bool isShorter = dot(rest, rest) < dot(vector, vector) * (1 - 1e-12);
    if (isShorter) vector = rest;
    return isShorter;
  };
  const std::size_t count = vectors.size();
  // Vectors that lie along each other would shrink for ever.
  for (int round = 0, changes = 1; changes > 0 && round < 1000; ++round) {
    changes = 0;
    for (std::size_t index = 0; index < count; ++index) {
      for (std::size_t other = 1; other < count; ++other)
        changes += shorten(vectors[index], vectors[(index + other) % count], {}, 0) ? 1 : 0;
      for (const double sign : {-1.0, 1.0}) {
        if (count == 3)
          changes += shorten(vectors[index], vectors[(index + 1) % 3], vectors[(index + 2) % 3], sign);
      }
    }
  }
  return vectors;
}

template <class Real>
Mask<Real> toMask(const Job& job, const LatticeStep& step) {
  auto mask = styled<Real>(MaskShape::Lattice, step.style, step.radius);
  std::vector<Bins<double>> vectors(step.vectors.size());
  std::ranges::transform(step.vectors, vectors.begin(),
                         [&](const auto& vector) { return asBins<double>(job.binsOf(vector, step.unit)); });
  vectors = reducedBasis(vectors);
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    // A vector's dual lies along what the others cannot express of it.
    std::vector<Bins<double>> basis;
    for (std::size_t step = 1; step <= vectors.size(); ++step) {
      const Bins<double>& vector = vectors[(index + step) % vectors.size()];
      basis.push_back(orthogonalTo(vector, basis));
      if (dot(basis.back(), basis.back()) <= 1e-12 * std::max(1.0, dot(vector, vector)))
        fail("a lattice's vectors must not be zero or lie along each other");
    }
    if (std::pow(2 * step.radius + step.style.soft, 2) >= 0.99 * dot(basis.back(), basis.back()))
      mask.searched = static_cast<int>(std::pow(3, vectors.size()));
    for (int axis = 0; axis < maxAxes; ++axis) {
      mask.vectors[index][axis] = static_cast<Real>(vectors[index][axis]);
      mask.duals[index][axis] = static_cast<Real>(basis.back()[axis] / dot(basis.back(), basis.back()));
    }
  }
  return mask;
}

}  // namespace

std::vector<Operation> masksOf(const Job& job) {
  std::vector<Operation> masks;
  for (const Step& step : job.recipe().steps) {
    if (step.enabled && isMask(step.operation)) masks.push_back(step.operation);
  }
  return masks;
}

template <class Real>
std::vector<Mask<Real>> maskTable(const Job& job) {
  if (job.transform().average.tile > 0)
    return maskTable<Real>(Job(job.data(), Recipe(job.recipe()).remove<AverageStep>().remove<PadStep>()));
  std::vector<Mask<Real>> table;
  for (const Operation& operation : masksOf(job)) {
    std::visit(
        [&](const auto& step) {
          if constexpr (requires { step.style; }) table.push_back(toMask<Real>(job, step));
        },
        operation);
  }
  std::ranges::stable_partition(table, &Mask<Real>::keep);
  return table;
}

template std::vector<Mask<float>> maskTable(const Job& job);
template std::vector<Mask<double>> maskTable(const Job& job);

}  // namespace fscope
