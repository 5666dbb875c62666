#include "ui/masks/spectrum_map.h"

#include <numbers>

#include "ui/masks/mask_units.h"

namespace fscope::ui {

SpectrumMap::SpectrumMap(Job job, Plane plane) : job_(std::move(job)), plane_(std::move(plane)) {
  const std::vector<int>& axes = job_.transform().axes;
  for (int at = 0; at < std::ssize(axes); ++at) {
    if (axes[at] == plane_.row.axis) row_ = at;
    if (axes[at] == plane_.column.axis) column_ = at;
  }
}

bool SpectrumMap::showsFrequencies() const {
  if (!plane_.camera) return hasRows() || hasColumns();
  return hasRows() && hasColumns() && job_.transform().transforms(plane_.camera->depthAxis) &&
         job_.transform().block == 0;
}

bool SpectrumMap::showsAngles() const {
  return plane_.casting != Casting::Slice && hasRows() && row_ + 2 == std::ssize(job_.transform().axes) &&
         column_ == row_ + 1;
}

bool SpectrumMap::isMirrored() const {
  return job_.transform().real && job_.transform().basis == Basis::Fourier;
}

QPointF SpectrumMap::centre() const { return pointOf(std::vector<double>(job_.transform().axes.size())); }

std::vector<double> SpectrumMap::binsAt(QPointF point) const {
  const auto block = static_cast<double>(job_.transform().block);
  std::vector<double> bins;
  if (plane_.camera) {
    const double depth =
        plane_.isTurnedVolume() ? seen(std::vector<double>(job_.transform().axes.size()))[2] : 0;
    std::vector<double> position(plane_.position.begin(), plane_.position.end());
    const Vector3 inVolume = plane_.camera->positionOf({point.x(), point.y(), depth});
    for (int way = 0; way < 3; ++way) position[plane_.volumeAxes()[way]] = inVolume[way];
    for (const int axis : job_.transform().axes)
      bins.push_back(position[axis] - static_cast<double>(job_.origin(axis)));
    return bins;
  }
  for (const int axis : job_.transform().axes) {
    auto position =
        static_cast<double>(axis == plane_.projectAxis ? job_.origin(axis) : plane_.position[axis]);
    if (axis == plane_.row.axis) position = std::clamp<double>(point.y(), 0, plane_.row.length - 1);
    if (axis == plane_.column.axis) position = std::clamp<double>(point.x(), 0, plane_.column.length - 1);
    bins.push_back(block > 0 ? std::fmod(position + 0.5, block) - 0.5
                             : position - static_cast<double>(job_.origin(axis)));
  }
  return bins;
}

std::vector<double> SpectrumMap::cyclesPerPixelAt(QPointF point) const {
  return cyclesPerPixel(binsAt(point), "bin", job_);
}

Vector3 SpectrumMap::seen(const std::vector<double>& bins) const {
  std::array<double, maxAxes> position{};
  for (std::size_t at = 0; at < bins.size(); ++at)
    position[job_.transform().axes[at]] =
        bins[at] + static_cast<double>(job_.origin(job_.transform().axes[at]));
  const auto [column, row, depth] = plane_.volumeAxes();
  return plane_.camera->seen({position[column], position[row], position[depth]});
}

QSizeF SpectrumMap::seenSize(const std::vector<double>& halfAxes) const {
  QSizeF size(0, 0);
  for (std::size_t at = 0; at < halfAxes.size(); ++at) {
    std::vector<double> end(halfAxes.size());
    end[at] = halfAxes[at];
    const QPointF arm = pointOf(end) - centre();
    size = {std::hypot(size.width(), arm.x()), std::hypot(size.height(), arm.y())};
  }
  return size.boundedTo(QSizeF(30, 30) * static_cast<double>(plane_.column.length));
}

QPointF SpectrumMap::pointOf(const std::vector<double>& bins) const {
  if (plane_.camera) {
    const Vector3 place = seen(bins);
    return {place[0], place[1]};
  }
  const auto along = [&](const PlaneAxis& axis, int at) {
    return at < 0 ? static_cast<double>(axis.length - 1) / 2
                  : bins[at] + static_cast<double>(job_.origin(axis.axis));
  };
  return {along(plane_.column, column_), along(plane_.row, row_)};
}

std::optional<QPointF> SpectrumMap::markOf(const std::vector<double>& bins, double sign) const {
  constexpr double deepest = 1.5;
  if (sign < 0) return isMirrored() ? markOf(mirrored(bins), 1) : std::nullopt;
  return depthOf(bins) <= deepest ? std::optional(pointOf(bins)) : std::nullopt;
}

double SpectrumMap::depthOf(const std::vector<double>& bins) const {
  const std::vector<double> slice = binsAt(centre());
  const std::optional<int> unseen = plane_.camera ? plane_.camera->depthAxis : plane_.projectAxis;
  double depth = 0;
  if (plane_.casting == Casting::Slice) {
    Vector3 perBin = plane_.camera->attitude.forward();
    for (int way = 0; way < 3; ++way) perBin[way] *= plane_.camera->voxel[way];
    depth = std::abs(seen(bins)[2]) / norm(perBin);
  }
  for (int at = 0; at < std::ssize(bins); ++at) {
    if (!spans(at) && job_.transform().axes[at] != unseen) depth = std::hypot(depth, bins[at] - slice[at]);
  }
  return depth;
}

double SpectrumMap::radiusAt(QPointF point, const std::string& unit) const {
  return radiusOf(cyclesPerPixelAt(point), job_, unit);
}

std::optional<QSizeF> SpectrumMap::ringOf(double radius, const std::string& unit) const {
  const double depth = job_.transform().block > 0 ? 0 : radiusAt(centre(), unit);
  if (radius <= depth || !std::isfinite(radius)) return std::nullopt;
  const double inPlane = std::sqrt(radius * radius - depth * depth);
  const std::vector<double> spacing = job_.spacingIn(unit);
  const auto bins = [&](int at) {
    return at < 0 ? 0 : inPlane * spacing[at] * job_.binsPerCycle(job_.transform().axes[at]);
  };
  if (!plane_.camera) return unbounded(bins(column_), bins(row_));
  std::vector<double> halfAxes;
  while (halfAxes.size() < spacing.size()) halfAxes.push_back(bins(static_cast<int>(halfAxes.size())));
  return seenSize(halfAxes);
}

std::optional<QSizeF> SpectrumMap::discOf(const std::vector<double>& bins, double radius) const {
  const double depth = depthOf(bins);
  if (radius < depth) return std::nullopt;
  const double inPlane = std::sqrt(radius * radius - depth * depth);
  return plane_.camera ? seenSize(std::vector(bins.size(), inPlane)) : unbounded(inPlane, inPlane);
}

QSizeF SpectrumMap::unbounded(double across, double down) const {
  // Capped, since a painter is slow on a path that is far larger than the screen.
  const auto capped = [](double size, bool isTransformed, const PlaneAxis& axis) {
    const double most = 30.0 * static_cast<double>(axis.length);
    return isTransformed ? std::min(size, most) : most;
  };
  return {capped(across, hasColumns(), plane_.column), capped(down, hasRows(), plane_.row)};
}

std::string SpectrumMap::roundUnit() const {
  const auto metric = findMetric(job_.calibration(), job_.transform().axes);
  if (!metric || !isLengthUnit(metric->unit)) return "px";
  const auto [least, most] = std::ranges::minmax(metric->spacing);
  return most > least * (1 + 1e-6) ? metric->unit : "px";
}

QPointF SpectrumMap::rayOf(double degrees) const {
  const auto metric = findMetric(job_.calibration(), job_.transform().axes);
  const auto bins = [&](const PlaneAxis& axis, int at) {
    return (metric ? metric->spacing[at] : 1) * job_.binsPerCycle(axis.axis);
  };
  const double angle = degrees * std::numbers::pi / 180;
  const QPointF step(std::cos(angle) * bins(plane_.column, column_),
                     -std::sin(angle) * bins(plane_.row, row_));
  if (!plane_.camera)
    return step *
           (static_cast<double>(plane_.row.length + plane_.column.length) / std::hypot(step.x(), step.y()));
  // In a volume it ends at the wall.
  const double cycles = std::max(std::abs(step.x()) / job_.binsPerCycle(plane_.column.axis),
                                 std::abs(step.y()) / job_.binsPerCycle(plane_.row.axis));
  std::vector<double> end(job_.transform().axes.size());
  end[column_] = step.x() / (2 * cycles);
  end[row_] = step.y() / (2 * cycles);
  return pointOf(end) - centre();
}

double SpectrumMap::binsBetween(QPointF first, QPointF second) const {
  return std::hypot(hasColumns() ? first.x() - second.x() : 0, hasRows() ? first.y() - second.y() : 0);
}

std::vector<double> mirrored(std::vector<double> bins) {
  for (double& bin : bins) bin = -bin;
  return bins;
}

}  // namespace fscope::ui
