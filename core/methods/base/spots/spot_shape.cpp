#include "core/methods/base/spots/spot_shape.h"

#include <algorithm>

#include "core/kernels/base/hann_peak.h"
#include "core/methods/base/least_squares.h"

namespace fscope {
namespace {

using Coordinates = std::array<double, maxAxes>;

/// The magnitudes of a sinusoid at `centre` and of its mirror image about `axle`, with that cosine between
/// their phases.
double mirroredMagnitude(const Position& bin, const Coordinates& centre, const Coordinates& axle,
                         double cosine) {
  double own = 1, mirror = 1;
  for (int axis = 0; axis < maxAxes; ++axis) {
    own *= hannResponse(bin[axis] - centre[axis]);
    mirror *= hannResponse(bin[axis] + centre[axis] - 2 * axle[axis]);
  }
  return std::sqrt(std::max(0.0, own * own + mirror * mirror + 2 * own * mirror * cosine));
}

/// Calls `visit(weight, offset, power)` for the bins of a patch, under a Gaussian.
template <class Visit>
void underGaussian(const Patch& patch, const Coordinates& centre, const Coordinates& sigma,
                   const Visit& visit) {
  std::array<std::vector<double>, maxAxes> weights;
  for (int axis = 0; axis < maxAxes; ++axis) {
    for (int index = 0; index < patch.box[axis]; ++index)
      weights[axis].push_back(std::exp(-power((index - centre[axis]) / sigma[axis]) / 2));
  }
  const double* next = patch.powers.data();
  for (Index row = 0; row < Domain{patch.box}.rows(); ++row, next += patch.box[lastAxis]) {
    const Position at = rowAt(row, patch.box);
    const double weight = weights[0][at[0]] * weights[1][at[1]] * weights[2][at[2]];
    for (int x = 0; x < patch.box[lastAxis]; ++x)
      visit(weight * weights[3][x],
            Coordinates{at[0] - centre[0], at[1] - centre[1], at[2] - centre[2], x - centre[3]}, next[x]);
  }
}

/// How much the variance of a sum over a spot, or over its slope, grows along one axis since neighbouring
/// bins share their noise.
double togetherUnderHann(double sigma, bool ofSlope) {
  const auto overlap = [&](double lag) {
    const double square = 0.375 * power(lag / sigma);
    return std::exp(-square) * (ofSlope ? 1 - 2 * square : 1);
  };
  return 1 + 4.0 / 3 * overlap(1) + overlap(2) / 3;
}

}  // namespace

double Spot::peakPower(const Grid& grid) const {
  double peak = height * height;
  for (int axis = grid.firstAxis; axis < maxAxes; ++axis) peak *= sharpSigma / sigma[axis];
  return peak;
}

double Spot::width(const Grid& grid) const {
  return 2 * std::pow(height * height / peakPower(grid), 1.0 / (maxAxes - grid.firstAxis));
}

std::optional<Spot> sharpSpot(const PeakCandidate& candidate, const Grid& grid, const SpotNoise& noise,
                              bool overlooksWidth) {
  Spot spot{.height = candidate.magnitude, .isOwnMirror = grid.mirror(candidate.bin) == candidate.bin};
  const double scatter = std::sqrt(noise.power / (2 * noise.terms));
  for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
    const double before = candidate.before[axis], behind = candidate.behind[axis];
    const double offset = hannOffset(before, candidate.magnitude, behind);
    const double ofSinusoid = (4 + 2 * offset * offset) / (4 - offset * offset) * candidate.magnitude;
    if (!overlooksWidth && grid.extents[axis] > 3 &&
        before + behind > 1.3 * ofSinusoid + 1.5 * std::sqrt(noise.power))
      return std::nullopt;
    spot.centre[axis] = signedBin(candidate.bin[axis], grid.extents[axis]) + offset;
    spot.height /= hannResponse(offset);
    // Under Hann the noise of neighbouring bins goes together by 2/3, and of the next ones by 1/6.
    const double left = -2 - offset, middle = -2 * offset, right = 2 - offset;
    const double variance =
        left * left + middle * middle + right * right + 4.0 / 3 * middle * (left + right) + left * right / 3;
    spot.error[axis] = scatter * std::sqrt(variance) / (before + 2 * candidate.magnitude + behind);
    // The formula is for a sinusoid, and draws a slightly wider spot towards its bin.
    const double excess = std::max(0.0, before + behind - ofSinusoid - 2 * scatter) / ofSinusoid;
    spot.error[axis] = std::hypot(spot.error[axis], 1.5 * excess * offset);
  }
  return spot;
}

bool meetsItsMirror(const Position& bin, const Grid& grid) {
  for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
    if (grid.extents[axis] < 8 || std::abs(std::remainder(2.0 * bin[axis], grid.extents[axis])) > 3)
      return false;
  }
  return true;
}

std::optional<Spot> spotAtNyquist(const Patch& patch, const Grid& grid, const SpotNoise& noise) {
  const Position middle = patch.binOf(std::ssize(patch.powers) / 2);
  const double top = std::sqrt(std::ranges::max(patch.powers));
  const auto count = static_cast<double>(patch.powers.size());
  const double ofNoise = noise.power / noise.terms / top / top;
  Coordinates axle{};
  for (int axis = grid.firstAxis; axis < maxAxes; ++axis)
    axle[axis] = std::rint(2.0 * middle[axis] / grid.extents[axis]) * grid.extents[axis] / 2;
  // The values are the height, the angle between the phases, and the centre.
  const Residuals residualsOf = [&](const std::vector<double>& values, std::span<double> residuals) {
    Coordinates centre = axle;
    std::copy(values.begin() + std::min<Index>(2, std::ssize(values)), values.end(),
              centre.begin() + grid.firstAxis);
    // Beside the mirror a wave of any height can all but cancel itself, so of equal fits the lowest wins.
    residuals.back() = 3 * values[0] / top * std::sqrt(ofNoise + 1e-10);
    for (std::size_t index = 0; index < patch.powers.size(); ++index) {
      const double model = values[0] * mirroredMagnitude(patch.binOf(static_cast<Index>(index)), centre, axle,
                                                         values.size() > 1 ? std::cos(values[1]) : 1);
      residuals[index] = (std::sqrt(model * model + noise.power) - std::sqrt(patch.powers[index])) / top;
    }
  };
  const Fit exact = leastSquares({top / 2}, {top}, patch.powers.size() + 1, residualsOf);
  Fit best = exact;
  const int axes = maxAxes - grid.firstAxis;
  for (int trial = 0; trial < 3 << axes; ++trial) {
    std::vector<double> start{top, 0.5 + trial % 3}, scales(2 + axes, 0.5);
    scales[0] = top;
    for (int index = 0; index < axes; ++index)
      start.push_back(middle[grid.firstAxis + index] + ((trial / 3 >> index) % 2 == 0 ? -0.35 : 0.35));
    start[0] = top / (1 + std::max(0.0, std::cos(start[1])));
    const Fit fit = leastSquares(start, scales, patch.powers.size() + 1, residualsOf);
    if (fit.squares < best.squares * (1 - 1e-6)) best = fit;
  }
  const bool isExact = exact.squares - best.squares < 8 * ofNoise + 1e-8;
  if (isExact) best = exact;
  if (best.squares > 0.02 + count * ofNoise) return std::nullopt;

  Spot spot{.centre = axle, .height = std::abs(best.values[0]) * (isExact ? 2 : 1), .isOwnMirror = isExact};
  for (int index = 0; index < axes; ++index) {
    if (!isExact) spot.centre[grid.firstAxis + index] = best.values[2 + index];
    // Neighbouring residuals are not independent. A wave a little off Nyquist differs only in the second
    // order.
    spot.error[grid.firstAxis + index] =
        isExact ? (axle[grid.firstAxis + index] == 0 ? 0 : std::pow(ofNoise, 0.25))
                : 2 * best.errors[2 + index];
  }
  return spot;
}

std::optional<Spot> broadSpot(const Patch& patch, const Position& factor, const Grid& grid,
                              const SpotNoise& noise) {
  Coordinates start{}, sigma{1.5, 1.5, 1.5, 1.5};
  std::ranges::transform(patch.box, start.begin(), [](int side) { return side / 2; });
  Coordinates centre = start;
  double total = 0;
  for (int round = 0; round < 24; ++round) {
    Coordinates first{}, second{};
    total = 0;
    underGaussian(patch, centre, sigma, [&](double weight, const Coordinates& offset, double own) {
      const double mass = weight * (own - noise.power);
      total += mass;
      for (int axis = 0; axis < maxAxes; ++axis) {
        first[axis] += mass * offset[axis];
        second[axis] += mass * offset[axis] * offset[axis];
      }
    });
    if (!(total > 0)) return std::nullopt;
    for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
      // Under a Gaussian of its own width, a Gaussian shows half of its offset and half of its variance.
      centre[axis] += 1.6 * first[axis] / total;
      sigma[axis] = std::sqrt(std::clamp(2 * (second[axis] / total - power(first[axis] / total)), 0.38,
                                         std::max(0.38, power(patch.box[axis] / 5.0))));
      if (std::abs(centre[axis] - start[axis]) > 1 + patch.box[axis] / 6.0) return std::nullopt;
    }
  }

  // The centre is moved by the noise, and by whatever of the spot is not a Gaussian, such as its speckle.
  const double peak = total / std::pow(std::sqrt(pi<double>), maxAxes - grid.firstAxis);
  double height = peak, cell = 1, independent = noise.terms;
  for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
    height /= sigma[axis];
    cell *= factor[axis];
    independent *= factor[axis] / togetherUnderHann(sigma[axis] * factor[axis], false);
  }
  Coordinates variance{}, lopsided{};
  underGaussian(patch, centre, sigma, [&](double weight, const Coordinates& offset, double own) {
    const double ofNoise = (2 * height * weight + noise.power) * noise.power / independent;
    // The spot of a smooth body is within a tenth of a Gaussian.
    const double misfit = power(std::max(0.0, std::abs(own - noise.power - height * weight) - 0.1 * height));
    for (int axis = 0; axis < maxAxes; ++axis) {
      variance[axis] += power(weight * offset[axis]) * ofNoise;
      lopsided[axis] += power(weight * offset[axis]) * misfit;
    }
  });
  Spot spot{.height = std::sqrt(total * cell * std::pow(std::sqrt(2) / 1.5, maxAxes - grid.firstAxis)),
            .isSharp = false};
  for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
    spot.centre[axis] = (patch.corner[axis] + centre[axis]) * factor[axis];
    spot.sigma[axis] =
        std::sqrt(std::max(0.38, power(sigma[axis] * factor[axis]) - (power(factor[axis]) - 1) / 6.0));
    const double ofSlope = togetherUnderHann(sigma[axis] * factor[axis], true) /
                           togetherUnderHann(sigma[axis] * factor[axis], false);
    spot.error[axis] =
        2 * factor[axis] * std::sqrt(std::max(variance[axis] * ofSlope, lopsided[axis])) / total;
  }
  return spot;
}

}  // namespace fscope
