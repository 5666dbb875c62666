#include "ui/views/turning.h"

#include "core/shading/contrast.h"
#include "ui/model/view_place.h"

namespace fscope::ui {
namespace {

/// Far more than any screen has pixels, so that rays can lie anywhere.
constexpr Index cameraSide = 1 << 16;

/// To `most` across the whole plane or, with `inFrame`, across what is seen of it.
void limitRays(PictureRequest& request, double most, bool inFrame) {
  const double span =
      static_cast<double>(inFrame ? std::max(request.rows.length(), request.columns.length()) : cameraSide);
  const double share =
      std::min(1.0, most / span * static_cast<double>(request.columns.length()) / request.width);
  for (int* rays : {&request.width, &request.height}) *rays = std::max(1, static_cast<int>(*rays * share));
}

}  // namespace

void turn(Plane& plane, const PlaneAxis& depth, const Job& job, const VolumeView& volume, bool isSlice) {
  const std::array<PlaneAxis, 3> axes{plane.column, plane.row, depth};
  Camera camera{
      .depthAxis = depth.axis, .attitude = isSlice ? volume.cut : volume.attitude, .side = cameraSide};
  bool hasUnit = true;
  Vector3 extent{};
  for (int way = 0; way < 3; ++way) {
    const PlaneAxis& axis = axes[way];
    const auto factor = unitFactor(axis.unit, axes[0].unit);
    const auto length = static_cast<double>(axis.length);
    hasUnit = hasUnit && factor;
    extent[way] = factor ? length * axis.step * *factor : extent[0];
    const bool isCentred =
        isFrequencyAxis(job, plane.layer, axis.axis) && job.transform().basis == Basis::Fourier;
    camera.centre[way] = isCentred ? axis.origin : (length - 1) / 2;
  }
  // However it is turned, it then fits the plane.
  const double step = 1.02 * std::hypot(extent[0], extent[1], extent[2]) / cameraSide;
  for (int way = 0; way < 3; ++way)
    camera.voxel[way] = extent[way] / step / static_cast<double>(axes[way].length);

  const Vector3 normal = volume.cut.forward();
  const double offset = volume.cutOffset * cameraSide / 2;
  if (isSlice) {
    camera.centre = camera.positionOf({camera.middle(), camera.middle(), offset});
  } else if (volume.clips) {
    // The half that is nearer to the eye goes.
    const double sign = dot(normal, camera.attitude.forward()) < 0 ? -1 : 1;
    camera.cut = {scaled(normal, sign), sign * offset};
  }
  const std::string unit = hasUnit ? axes[0].unit : "";
  plane.column = {plane.column.axis, cameraSide, camera.middle(), step, unit, "u"};
  plane.row = {plane.row.axis, cameraSide, camera.middle(), step, unit, "v"};
  plane.aspect = 1;
  plane.camera = camera;
  plane.casting = isSlice ? Casting::Slice : volume.casting;
}

std::optional<std::vector<Index>> sampleSeen(const Plane& plane, const Shape& shape, const Vector3& seen) {
  if (seen[2] >= missedRay) return std::nullopt;
  const Vector3 position = plane.camera.value().positionOf(seen);
  std::vector<Index> sample = plane.position;
  for (int way = 0; way < 3; ++way) {
    const int axis = plane.volumeAxes()[way];
    if (position[way] < -1 || position[way] > static_cast<double>(shape[axis])) return std::nullopt;
    sample[axis] = std::clamp<Index>(std::llround(position[way]), 0, shape[axis] - 1);
  }
  return sample;
}

PictureRequest quickVersion(PictureRequest request, bool onGpu) {
  const Index cells = onGpu ? 256 : 96;
  request.camera.value().mostCells = cells;
  limitRays(request, 2.6 * static_cast<double>(cells), true);
  return request;
}

PictureRequest fullVersion(PictureRequest request) {
  limitRays(request, std::max(640.0, 1.5 * cameraSide / std::ranges::min(request.camera.value().voxel)),
            false);
  return request;
}

PictureRequest surveyFor(PictureRequest request) {
  Camera& camera = request.camera.value();
  camera.attitude = {};
  camera.cut.reset();
  camera.level = 0;
  camera.mostCells = 64;
  request.casting = Casting::Maximum;
  request.rows = request.columns = {0, cameraSide};
  request.width = request.height = 166;
  return request;
}

double surfaceLevel(const Picture& survey, double share) {
  const bool logarithmic = survey.request.layer == Layer::Spectrum;
  Interval span = imageRange(survey, Part::Complex, logarithmic);
  span.high = valueSpan(survey, Part::Complex, logarithmic).value_or(span).high;
  if (logarithmic) span.low = std::max(span.low, 1e-6 * span.high);
  return Scale(span, logarithmic).valueAt(share);
}

}  // namespace fscope::ui
