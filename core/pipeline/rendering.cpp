#include "core/pipeline/rendering.h"

#include <numbers>

#include "core/kernels/rays.h"
#include "core/pipeline/overflow.h"

namespace fscope {
namespace {

constexpr int mostRays = 8192;

int raysAlong(Range range, int most) {
  return static_cast<int>(std::min<Index>({range.length(), most, mostRays}));
}

double raySpacing(Range range, int most) {
  return static_cast<double>(range.length()) / raysAlong(range, most);
}

/// Pictures that are shown together must not take each other's memory.
std::string_view pooledName(const PictureRequest& request) {
  constexpr std::string_view names[][3] = {
      {"image's cells", "image's rough cells", "image's sliced cells"},
      {"spectrum's cells", "spectrum's rough cells", "spectrum's sliced cells"},
      {"result's cells", "result's rough cells", "result's sliced cells"}};
  return names[std::min(static_cast<int>(request.layer), 2)][request.casting == Casting::Slice ? 2
                                                             : request.camera->mostCells > 0   ? 1
                                                                                               : 0];
}

bool suits(const PictureRequest& request, const Shape& shape) {
  const Camera& camera = *request.camera;
  const auto isSeen = [&](Range range) {
    return range.begin >= 0 && range.begin < range.end && range.end <= camera.side;
  };
  std::array axes{request.columnAxis, request.rowAxis, camera.depthAxis};
  std::ranges::sort(axes);
  return axes[0] >= 0 && axes[0] < axes[1] && axes[1] < axes[2] && axes[2] < std::ssize(shape) &&
         isSeen(request.rows) && isSeen(request.columns) && request.width > 0 && request.height > 0 &&
         request.layer != Layer::Mask && std::ranges::min(camera.voxel) > 0 &&
         (request.position.empty() || std::ranges::equal(request.position, shape, [](Index at, Index length) {
            return at >= 0 && at < length;
          }));
}

}  // namespace

Rendering::Rendering(Demand& demand, const Job& job, const PictureRequest& request)
    : request_(request),
      bySize_(request.layer == Layer::Spectrum || job.isComplex(request.layer)),
      takesMean_(request.casting == Casting::Mean || request.casting == Casting::Sum ||
                 (request.casting != Casting::Maximum && request.layer != Layer::Spectrum)) {
  const Camera& camera = *request.camera;
  const Shape shape = job.shapeOf(request.layer);
  if (!suits(request, shape))
    fail("the camera does not suit the {}, which is {}", nameOf(request.layer), formatShape(shape));
  request_.ofPower = request.ofPower && (request.casting == Casting::Mean || request.casting == Casting::Sum);

  const int missing = maxAxes - job.data().rank();
  const std::array axes{request.columnAxis, request.rowAxis, camera.depthAxis};
  order_ = {0, axes[2] + missing, axes[1] + missing, axes[0] + missing};
  order_[0] = 0 + 1 + 2 + 3 - order_[1] - order_[2] - order_[3];
  if (missing == 0 && !request.position.empty()) frame_ = static_cast<int>(request.position[order_[0]]);

  // However a cell is turned, rays that are this much closer together than its side meet it.
  const double least = std::numbers::sqrt2 * std::max(raySpacing(request.rows, request.height),
                                                      raySpacing(request.columns, request.width));
  for (int axis = 0; axis < 3; ++axis) {
    const Index length = shape[axes[axis]];
    const auto factor =
        static_cast<Index>(std::min(std::ceil(least / camera.voxel[axis]), static_cast<double>(length)));
    samples_[axis] = static_cast<int>(length);
    cells_[axis] = static_cast<int>(
        ceilDiv(length, std::max(factor, camera.mostCells > 0 ? ceilDiv(length, camera.mostCells) : 1)));
  }
  if (cells_ == samples_) return;
  pooled_ = demand.kept(
      job.data(), pooledName(request),
      Identity::of(identityOf(job, request.layer), pooledName(request), order_, frame_, cells_, takesMean_,
                   request_.ofPower),
      Index{cells_[0]} * cells_[1] * cells_[2] * sampleBytes(floatingType(job.transform().precision, false)),
      Purpose::Spectra);
}

template <class Real>
Field<Real> Rendering::volumeOn(Workbench& bench, const LayerView& view, double& unit) const {
  if (!pooled_) return view.fieldForPicture<Real>(bench, unit).permuted(order_);
  const auto along = [&](int axis) { return CellAxis{0, samples_[axis], cells_[axis], 1.0 / cells_[axis]}; };
  const Resident& pooled = bench.provide(*pooled_, [&](Resident& resident) {
    bench.run(PoolVoxels<Real>{view.fieldForPicture<Real>(bench, unit).permuted(order_),
                               frame_,
                               along(2),
                               {along(1), along(0), 0, cells_[1]},
                               bySize_,
                               takesMean_,
                               request_.ofPower,
                               reinterpret_cast<Real*>(resident.values.data())});
    resident.notes = unit;
  });
  unit = std::any_cast<double>(pooled.notes);
  return {
      .samples = {pooled.values.data(), typeOfValue<Real>, {0, Index{cells_[0]} * cells_[1], cells_[0], 1}},
      .extents = {1, cells_[2], cells_[1], cells_[0]}};
}

template <class Real>
void Rendering::castRays(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view,
                         Picture& picture) const {
  using Point = typename CastRays<Real>::Point;
  const Camera& camera = *request_.camera;
  double unit = 1;
  CastRays<Real> kernel{
      .voxels = Voxels<Real>(volumeOn<Real>(bench, view, unit), frame_, bySize_ && !pooled_),
      .casting = request_.casting,
      .ofPower = request_.ofPower,
      .level = static_cast<float>(camera.level / unit),
      .width = picture.width,
      .out = reinterpret_cast<Complex<float>*>(bench[exchange])};
  picture.scale = request_.casting == Casting::Surface ? 1 : unit;

  Vector3 perLength{};
  for (int axis = 0; axis < 3; ++axis) {
    perLength[axis] = cells_[axis] / (samples_[axis] * camera.voxel[axis]);
    kernel.voxelsPerLength[axis] = static_cast<float>(perLength[axis]);
  }
  const auto stepOf = [&](const Vector3& way) {
    Point step{0, 0, 0, camera.cut ? static_cast<float>(dot(way, camera.cut->normal)) : 0};
    for (int axis = 0; axis < 3; ++axis) step[axis] = static_cast<float>(way[axis] * perLength[axis]);
    return step;
  };
  const double across = raySpacing(request_.columns, request_.width),
               down = raySpacing(request_.rows, request_.height);
  const auto firstOf = [&](Range range, double spacing) {
    return static_cast<double>(range.begin) + (spacing - 1) / 2 - camera.middle();
  };
  const Attitude& attitude = camera.attitude;
  kernel.across = stepOf(scaled(attitude.right, across));
  kernel.down = stepOf(scaled(attitude.down, down));
  kernel.first = stepOf(advanced(scaled(attitude.right, firstOf(request_.columns, across)), attitude.down,
                                 firstOf(request_.rows, down)));
  kernel.first[3] -= camera.cut ? static_cast<float>(camera.cut->offset) : 0;
  Vector3 forward = attitude.forward();
  // Along an axis but for rounding, a ray would have to go further than single precision counts.
  for (double& component : forward) component = std::abs(component) < 1e-7 ? 0 : component;
  kernel.forward = stepOf(forward);
  for (int axis = 0; axis < 3; ++axis) {
    kernel.first[axis] += static_cast<float>((camera.centre[axis] + 0.5) * cells_[axis] / samples_[axis]);
    forward[axis] /= camera.voxel[axis];
  }
  kernel.samplesPerDepth = static_cast<float>(norm(forward));

  const Index rowBytes = picture.width * Index{sizeof(PictureCell)};
  for (; kernel.firstRow < picture.height; kernel.firstRow += kernel.rowCount) {
    kernel.rowCount =
        static_cast<int>(std::min<Index>(exchange.count() / rowBytes, picture.height - kernel.firstRow));
    bench.run(kernel);
    bench.download(&picture.cells[Index{kernel.firstRow} * picture.width], kernel.out,
                   {kernel.rowCount * rowBytes});
  }
}

Picture Rendering::on(Workbench& bench, const Demand::Piece<std::byte>& exchange,
                      const LayerView& view) const {
  Picture picture{request_, raysAlong(request_.columns, request_.width),
                  raysAlong(request_.rows, request_.height)};
  picture.cells.resize(Index{picture.width} * picture.height);
  visitPrecision(view.job().transform().precision,
                 [&]<class Real>(Real) { castRays<Real>(bench, exchange, view, picture); });
  return picture;
}

}  // namespace fscope
