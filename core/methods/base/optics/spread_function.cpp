#include "core/methods/base/optics/spread_function.h"

#include <algorithm>
#include <numeric>

#include "core/methods/base/least_squares.h"
#include "core/methods/base/measuring.h"

namespace fscope {
namespace {

double meanOver(const std::vector<double>& values, Index begin, Index end) {
  return std::reduce(values.begin() + begin, values.begin() + end) / static_cast<double>(end - begin);
}

/// From its first eighth to its last.
double riseAcross(const std::vector<double>& profile) {
  const Index size = std::ssize(profile), part = std::max<Index>(1, size / 8);
  return meanOver(profile, size - part, size) - meanOver(profile, 0, part);
}

/// The first sample after the one step that fits a profile best.
Index stepIn(const std::vector<double>& profile, const std::vector<double>& weights) {
  const double allWeight = std::reduce(weights.begin(), weights.end());
  const double mean = std::inner_product(profile.begin(), profile.end(), weights.begin(), 0.0) / allWeight;
  double weight = 0, sum = 0, most = -1;
  Index best = 1;
  for (Index index = 1; index < std::ssize(profile); ++index) {
    weight += weights[index - 1];
    sum += weights[index - 1] * (profile[index - 1] - mean);
    const double explained = sum * sum / (weight * (allWeight - weight));
    if (explained > most) std::tie(most, best) = std::pair(explained, index);
  }
  return best;
}

/// Of the samples that pass half of the one that is farthest from 0.
double centreOfBump(const std::vector<double>& profile) {
  const double top = *std::ranges::max_element(profile, {}, [](double value) { return std::abs(value); });
  double weight = 0, moment = 0;
  for (std::size_t index = 0; index < profile.size(); ++index) {
    const double above = top == 0 ? 1 : std::max(0.0, profile[index] / top - 0.5);
    weight += above;
    moment += above * static_cast<double>(index);
  }
  return moment / weight;
}

/// No ratio is stated above this, where noise is only rounding.
double overNoise(double contrast, double variance) {
  constexpr double most = 1e4;
  return contrast == 0 ? 0 : std::min(most, std::abs(contrast) / std::sqrt(std::max(variance, 0.0)));
}

}  // namespace

TargetFinder::TargetFinder(Demand& demand, const MeanImage& image)
    : image_(image),
      geometry_({.axes = {0, 1}, .precision = Precision::Double}, {image.rows(), image.columns()}),
      values_(demand.buffer<std::byte>(geometry_.bytes())),
      edge_(demand.buffer<double>(std::max(image.rows(), image.columns()))),
      sums_(demand.buffer<double>(DistanceBin::numbers * mostSamples())) {}

TargetFinder::Outlook TargetFinder::look(Workbench& bench) const {
  image_.fill(bench, geometry_, bench[values_]);
  const int rows = image_.rows(), columns = image_.columns(), rim = std::min(rows, columns) / 8;
  const Block<double> block = geometry_.signal<double>(bench[values_]);
  Outlook outlook{{block.data, rows, columns, block.pitch, 1}};
  const std::vector<double> sums = bench.sum(Projections{outlook.view, rim}, sums_, rows + columns + 1);
  const double level = sums.back() / (2.0 * rim * (rows + columns - 2 * rim));
  for (int y = 0; y < rows; ++y) outlook.rows.push_back(sums[y] / columns - level);
  for (int x = 0; x < columns; ++x) outlook.columns.push_back(sums[rows + x] / rows - level);
  return outlook;
}

std::vector<double> TargetFinder::follow(Workbench& bench, const ImageView& view, double guess) const {
  std::vector<double> edge(view.rows, guess), rises(view.rows), moments(view.rows);
  const auto measure = [&](double reach) {
    bench.upload(bench[edge_], edge);
    const auto sums = bench.sum(EdgeMoments{view, bench[edge_], reach}, sums_, 2 * Index{view.rows});
    for (std::size_t y = 0; y < edge.size(); ++y)
      std::tie(rises[y], moments[y]) = std::pair(sums[2 * y], sums[2 * y + 1]);
    return meanOver(rises, 0, view.rows);
  };
  // Dividing each row by its own rise would throw noisy rows far off.
  const auto move = [&](int order) {
    const double mean = meanOver(rises, 0, view.rows);
    if (mean == 0) return;
    const std::vector<double> smooth = polynomialThrough(rises, 2);
    for (int y = 0; y < view.rows; ++y) edge[y] += moments[y] / (mean * std::max(smooth[y] / mean, 0.5));
    edge = polynomialThrough(edge, order);
  };

  double reach = view.columns, rise = 0;
  for (int round = 0; round < 2; ++round) {
    rise = measure(reach);
    move(1);
  }
  // A narrower bell lets less noise in, as long as it holds the edge.
  const int order = std::clamp(view.rows / 8, 1, 5);
  while (reach >= 16) {
    const double narrow = measure(reach / 2);
    if (!(narrow / rise > 0.8)) break;
    reach /= 2;
    rise = narrow;
    move(std::min(order, 2));
  }
  for (int round = 0; round < 3; ++round) {
    measure(reach);
    move(order);
  }
  return edge;
}

template <class Kernel>
SpreadFunction TargetFinder::binned(Workbench& bench, const Kernel& kernel, Index bins, double middle,
                                    Taper taper) const {
  const std::vector<double> sums = bench.sum(kernel, sums_, DistanceBin::numbers * bins);
  std::vector<double> places, means;
  double scatter = 0, freedom = 0;
  std::array<double, 2> sideCounts{}, sideTotals{};
  for (const double* bin = sums.data(); bin != sums.data() + sums.size(); bin += DistanceBin::numbers) {
    if (bin[0] == 0) continue;
    places.push_back(bin[1] / bin[0]);
    means.push_back(bin[2] / bin[0]);
    scatter += bin[3] - bin[2] * means.back();
    freedom += bin[0] - 1;
    sideCounts.at(places.back() > middle ? 1 : 0) += bin[0];
    sideTotals.at(places.back() > middle ? 1 : 0) += bin[2];
  }
  SpreadFunction spread{.start = kernel.start + 0.5 / kernel.binsPerUnit - middle,
                        .step = 1.0 / kernel.binsPerUnit};
  if (std::ranges::min(sideCounts) == 0) return spread;
  spread.contrastToNoise = overNoise(sideTotals[1] / sideCounts[1] - sideTotals[0] / sideCounts[0],
                                     scatter / std::max(freedom, 1.0));

  // A bin's samples need not lie evenly in it, and it may have none.
  for (Index bin = 0, next = 0; bin < bins; ++bin) {
    const double place = middle + spread.start + static_cast<double>(bin) * spread.step;
    while (next < std::ssize(places) && places[next] <= place) ++next;
    const Index below = std::max<Index>(0, next - 1), above = std::min(next, std::ssize(places) - 1);
    const double share = below < above ? (place - places[below]) / (places[above] - places[below]) : 0;
    spread.edge.push_back(std::lerp(means[below], means[above], share));
  }
  const double end = spread.start + static_cast<double>(bins) * spread.step;
  const double reach =
      taper == Taper::ToFartherEnd ? std::max(-spread.start, end) : std::min(-spread.start, end);
  for (Index bin = 0; bin < bins; ++bin) {
    const double rise = spread.edge[std::min(bin + 1, bins - 1)] - spread.edge[std::max<Index>(bin - 1, 0)];
    spread.line.push_back(rise / (2 * spread.step));
    spread.taper.push_back(bellAt((spread.start + static_cast<double>(bin) * spread.step) / reach));
  }
  return spread;
}

SpreadFunction TargetFinder::inUnits(SpreadFunction spread, double length) const {
  spread.start *= length;
  spread.step *= length;
  spread.pixel = length;
  for (double& value : spread.edge) value = value / image_.scale() + image_.level();
  for (double& value : spread.line) value /= image_.scale() * (spread.edge.empty() ? 1 : length);
  return spread;
}

MeasuredTarget TargetFinder::edge(Workbench& bench) const {
  const Outlook outlook = look(bench);
  const bool isUpright = std::abs(riseAcross(outlook.columns)) >= std::abs(riseAcross(outlook.rows));
  ImageView view = isUpright ? outlook.view : outlook.view.transposed();
  const std::vector<double>& profile = isUpright ? outlook.columns : outlook.rows;
  const std::vector<double> edge =
      follow(bench, view, static_cast<double>(stepIn(profile, std::vector(profile.size(), 1.0))) - 0.5);
  const std::vector<double> straight = polynomialThrough(edge, 1);
  const double slope = std::abs(straight[1] - straight[0]), cycles = slope * view.rows;

  MeasuredTarget target;
  for (int y = 0; y < view.rows;
       y += y + 1 == view.rows ? 1 : std::min(view.rows / 32 + 1, view.rows - 1 - y)) {
    const double row = isUpright ? y : edge[y], column = isUpright ? edge[y] : y;
    target.outline.points.push_back(
        {static_cast<double>(image_.ys().begin) + row, static_cast<double>(image_.xs().begin) + column});
  }
  if (cycles >= 1) view.rows = std::min(view.rows, static_cast<int>(std::lround(std::floor(cycles) / slope)));
  bench.upload(bench[edge_], edge);
  const SpreadFunction spread =
      binned(bench, BinAcrossEdge{view, bench[edge_], -0.5 - meanOver(edge, 0, view.rows)},
             BinAcrossEdge::binsPerUnit * Index{view.columns}, 0, Taper::ToFartherEnd);
  if (spread.contrastToNoise < 1)
    fail(
        "no edge stands above the noise; choose a region (--roi) that one straight edge divides, or another "
        "target (--target)");
  if (const auto [left, right] = std::ranges::minmax(edge); left < 1 || right > view.columns - 2)
    fail(
        "the edge leaves the region at a side; choose one (--roi) that it crosses from end to end, with room "
        "beside it");

  const double across = image_.metric().spacing[isUpright ? 1 : 0],
               along = image_.metric().spacing[isUpright ? 0 : 1];
  const double angle = std::atan(slope * across / along);
  target.spreads = {inUnits(spread, across * std::cos(angle))};
  target.edgeAngle = 45 - std::abs(45 - angle * 180 / pi<double>);
  // At a slope of 0, 1/2 or 1 the rows repeat the same few distances.
  if (std::abs(std::remainder(slope, 0.5)) * static_cast<double>(edge.size()) < (slope < 0.25 ? 1 : 0.5))
    target.notices.emplace_back(
        "the rows do not sample the edge between the pixels, so high frequencies are aliased; tilt it by "
        "about 5 degrees");
  return target;
}

MeasuredTarget TargetFinder::disc(Workbench& bench) const {
  const Outlook outlook = look(bench);
  const std::vector<double>& spacing = image_.metric().spacing;
  const double finest = std::ranges::min(spacing);
  Circle circle{centreOfBump(outlook.rows), centreOfBump(outlook.columns), spacing[0] / finest,
                spacing[1] / finest, 0};
  const auto refuse = [] {
    fail("no disc stands above the noise; choose a region (--roi) that holds one whole, with room around it");
  };

  constexpr double perUnit = BinByRadius::binsPerUnit;
  SpreadFunction spread;
  for (int round = 0;; ++round) {
    const double room = std::min(std::min(circle.y, image_.rows() - 1 - circle.y) * circle.down,
                                 std::min(circle.x, image_.columns() - 1 - circle.x) * circle.right);
    if (!(room > 3)) refuse();
    const auto bins = static_cast<Index>(perUnit * room);
    spread = binned(bench, BinByRadius{outlook.view, circle}, bins, round == 0 ? room / 2 : circle.radius,
                    Taper::ToNearerEnd);
    if (spread.edge.empty()) refuse();
    if (round == 4) break;
    std::vector<double> weights(bins);
    std::iota(weights.begin(), weights.end(), 1.0);
    const Index step = stepIn(spread.edge, weights);
    circle.radius = static_cast<double>(step) / perUnit;
    const Index side = std::min({step, bins - step, std::max<Index>(60, step / 4)});
    const double inside = meanOver(spread.edge, step - side, step - side / 2);
    const double outside = meanOver(spread.edge, step + side / 2, step + side);
    const auto moment = bench.sum(
        CircleMoments{outlook.view, circle, static_cast<double>(side) / perUnit, (inside + outside) / 2},
        sums_, 2);
    const double perMoment = circle.down * circle.right / (pi<double> * circle.radius * (inside - outside));
    circle.x += moment[0] * perMoment / circle.right;
    circle.y += moment[1] * perMoment / circle.down;
  }
  if (spread.contrastToNoise < 1) refuse();
  return {.spreads = {inUnits(spread, finest)},
          .outline = ellipseOutline(false,
                                    {static_cast<double>(image_.ys().begin) + circle.y,
                                     static_cast<double>(image_.xs().begin) + circle.x},
                                    {circle.radius / circle.down, circle.radius / circle.right}),
          .discRadius = circle.radius * finest};
}

MeasuredTarget TargetFinder::point(Workbench& bench) const {
  const Outlook outlook = look(bench);
  MeasuredTarget target;
  std::array<double, 2> centre{static_cast<double>(image_.ys().begin),
                               static_cast<double>(image_.xs().begin)};
  for (const int axis : {1, 0}) {
    SpreadFunction spread{.line = axis == 1 ? outlook.columns : outlook.rows};
    const double middle = centreOfBump(spread.line);
    const double reach = std::min(middle + 1, static_cast<double>(spread.line.size()) - middle);
    double top = 0, squares = 0, count = 0;
    for (std::size_t index = 0; index < spread.line.size(); ++index) {
      const double share = std::abs(static_cast<double>(index) - middle) / reach;
      spread.line[index] *= axis == 1 ? image_.rows() : image_.columns();
      spread.taper.push_back(bellAt(std::max(0.0, 2 * share - 1)));
      if (share <= 0.5) top = std::max(top, std::abs(spread.line[index]));
      squares += share > 0.5 ? power(spread.line[index]) : 0;
      count += share > 0.5 ? 1 : 0;
    }
    spread.start = -middle;
    spread.contrastToNoise = overNoise(top, squares / count);
    if (spread.contrastToNoise < 6 || reach < 4)
      fail("no point stands above the noise; choose a small region (--roi) with one in its middle");
    target.spreads.push_back(inUnits(spread, image_.metric().spacing[axis]));
    centre.at(axis) += middle;
  }
  target.outline = ellipseOutline(false, centre, {3, 3});
  return target;
}

}  // namespace fscope
