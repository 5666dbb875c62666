#include "core/pipeline/pooling.h"

#include <algorithm>

#include "core/kernels/filter.h"
#include "core/kernels/pool.h"
#include "core/kernels/rays.h"

namespace fscope {
namespace {

/// A request in terms of four axes, checked against the layer.
struct Plane {
  Plane(const Job& job, const PictureRequest& request) {
    const Shape shape = job.shapeOf(request.layer);
    const int rank = static_cast<int>(shape.size());
    const auto isAxis = [&](int axis) { return axis >= 0 && axis < rank; };
    const auto isInside = [&](Range range, int axis) {
      return range.begin >= 0 && range.begin < range.end && range.end <= shape[axis];
    };
    const bool hasRows = request.rowAxis >= 0;
    bool isValid = isAxis(request.columnAxis) && isInside(request.columns, request.columnAxis) &&
                   (!hasRows || (isAxis(request.rowAxis) && isInside(request.rows, request.rowAxis))) &&
                   request.rowAxis != request.columnAxis && request.width > 0 && request.height > 0 &&
                   (request.position.empty() || request.position.size() == shape.size());
    const int missing = maxAxes - rank;
    for (int axis = 0; axis < rank && isValid; ++axis) {
      if (axis == request.rowAxis || axis == request.columnAxis) continue;
      const bool isCentred = request.layer == Layer::Spectrum || request.layer == Layer::Mask;
      const Index origin = isCentred ? job.origin(axis) : 0;
      const Index index = request.position.empty() ? origin : request.position[axis];
      isValid = isInside({index, index + 1}, axis);
      position[axis + missing] = static_cast<int>(index);
      if (axis == request.projectAxis) {
        projectAxis = axis + missing;
        depth = static_cast<int>(shape[axis]);
      }
    }
    if (!isValid)
      fail("the picture lies outside the {}, which is {}", nameOf(request.layer), formatShape(shape));
    rowAxis = hasRows ? request.rowAxis + missing : -1;
    columnAxis = request.columnAxis + missing;
    cells.rows = cellAxis(hasRows ? request.rows : Range{0, 1}, request.height);
    cells.columns = cellAxis(request.columns, request.width);
  }

  static CellAxis cellAxis(Range range, int most) {
    // A row of that many double cells fits the smallest exchange buffer.
    constexpr Index mostCells = 8192;
    const auto count = static_cast<int>(std::min<Index>({range.length(), most, mostCells}));
    return {static_cast<int>(range.begin), static_cast<int>(range.length()), count, 1.0 / count};
  }

  /// The axes in the order that Pool takes them.
  Position poolOrder() const {
    Position order{-1, projectAxis, rowAxis, columnAxis};
    for (int axis = 0; axis < maxAxes; ++axis) {
      if (std::ranges::find(order, axis) == order.end()) *std::ranges::find(order, -1) = axis;
    }
    return order;
  }

  Position position{};
  int rowAxis = -1;
  int columnAxis = lastAxis;
  int projectAxis = -1;
  int depth = 1;
  Cells cells;
};

Position reordered(const Position& position, const Position& order) {
  return {position[order[0]], position[order[1]], position[order[2]], position[order[3]]};
}

template <class Real, class CellKernel>
void runBands(Workbench& bench, const Demand::Piece<std::byte>& exchange, CellKernel kernel, Cells& cells,
              const std::function<void(const Cells&)>& take) {
  kernel.out = reinterpret_cast<Complex<Real>*>(bench[exchange]);
  const Index perBand = exchange.count() / Index{sizeof(Complex<Real>)} / cells.columns.count;
  const int firstRow = kernel.cells.rows.begin;
  for (cells.firstRow = 0; cells.firstRow < cells.rows.count; cells.firstRow += cells.rowCount) {
    cells.rowCount = static_cast<int>(std::min<Index>(perBand, cells.rows.count - cells.firstRow));
    kernel.cells = cells;
    kernel.cells.rows.begin = firstRow;
    bench.run(kernel);
    take(cells);
  }
}

template <class Real>
Pool<Real> poolKernel(Workbench& bench, const LayerView& view, const PictureRequest& request,
                      const Plane& plane, double& unit) {
  const Job& job = view.job();
  const Position order = plane.poolOrder();
  const bool isComplex = job.isComplex(request.layer);
  const Pooling ofImages = plane.projectAxis >= 0 ? Pooling::LargestValue : Pooling::Mean;
  Pool<Real> pool{view.fieldForPicture<Real>(bench, unit, request.centredPhase).permuted(order),
                  plane.cells,
                  reordered(plane.position, order),
                  plane.depth,
                  isComplex || request.layer == Layer::Spectrum ? Pooling::LargestMagnitude : ofImages,
                  isComplex};
  if (plane.projectAxis >= 0) pool.position[1] = 0;
  if (plane.rowAxis < 0) pool.cells.rows.begin = pool.position[2];
  return pool;
}

/// The mean or the sum along an axis.
template <class Real>
Picture averagedPicture(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view,
                        const PictureRequest& request) {
  const Plane plane(view.job(), request);
  if (plane.projectAxis < 0 || plane.rowAxis < 0) fail("a projection needs three axes");
  Picture picture{request, plane.cells.columns.count, plane.cells.rows.count};
  const Position order = plane.poolOrder();
  PoolVoxels<Real> kernel{view.fieldForPicture<Real>(bench, picture.scale).permuted(order),
                          plane.position[order[0]],
                          {0, plane.depth},
                          plane.cells,
                          request.layer == Layer::Spectrum || view.job().isComplex(request.layer),
                          true,
                          request.ofPower,
                          reinterpret_cast<Real*>(bench[exchange])};
  const double factor =
      request.casting == Casting::Sum ? std::pow(plane.depth, request.ofPower ? 0.5 : 1) : 1;
  for (Cells& band = kernel.cells; band.firstRow < picture.height; band.firstRow += band.rowCount) {
    band.rowCount = static_cast<int>(std::min<Index>(exchange.count() / Index{sizeof(Real)} / picture.width,
                                                     picture.height - band.firstRow));
    bench.run(kernel);
    for (const Real mean : bench.fetch(kernel.out, Index{band.rowCount} * picture.width))
      picture.cells.push_back({static_cast<float>(mean * factor), 0});
  }
  return picture;
}

}  // namespace

double poolPicture(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view,
                   const PictureRequest& request, const std::function<void(const Cells& band)>& take) {
  const Job& job = view.job();
  Plane plane(job, request);
  if (request.layer != Layer::Mask) {
    return visitPrecision(job.transform().precision, [&]<class Real>(Real) {
      double unit = 1;
      runBands<Real>(bench, exchange, poolKernel<Real>(bench, view, request, plane, unit), plane.cells, take);
      return unit;
    });
  }
  const Geometry geometry = view.masking().spectrum().geometry();
  visitValue(geometry.precision, geometry.realSpectrum(), [&]<class Value>(Value) {
    runBands<RealOf<Value>>(bench, exchange,
                            MaskPicture<Value>{view.masking().gains<Value>(bench), plane.cells,
                                               reordered(plane.position, geometry.order),
                                               plane.rowAxis < 0 ? -1 : geometry.place[plane.rowAxis],
                                               geometry.place[plane.columnAxis]},
                            plane.cells, take);
  });
  return 1;
}

Picture drawPicture(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view,
                    const PictureRequest& request) {
  if (request.projectAxis && request.casting != Casting::Maximum && request.layer != Layer::Mask) {
    return visitPrecision(view.job().transform().precision, [&]<class Real>(Real) {
      return averagedPicture<Real>(bench, exchange, view, request);
    });
  }
  Picture picture{.request = request, .complex = view.job().isComplex(request.layer)};
  picture.scale = poolPicture(bench, exchange, view, request, [&](const Cells& band) {
    picture.width = band.columns.count;
    picture.height = band.rows.count;
    picture.cells.resize(Index{picture.width} * picture.height);
    PictureCell* out = &picture.cells[Index{band.firstRow} * picture.width];
    const Index count = Index{band.rowCount} * picture.width;
    if (view.job().transform().precision == Precision::Single)
      return bench.download(out, bench[exchange], {count * Index{sizeof(PictureCell)}});
    std::ranges::transform(bench.fetch(reinterpret_cast<const Complex<double>*>(bench[exchange]), count), out,
                           [](Complex<double> cell) {
                             return PictureCell{static_cast<float>(cell.re), static_cast<float>(cell.im)};
                           });
  });
  return picture;
}

}  // namespace fscope
