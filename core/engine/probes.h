#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/engine/engine.h"

// What is measured by hand on an image or a result. Complex values count by their magnitudes.
namespace fscope {

/// One plane of a layer. Its points are (column, row), with the middle of sample i at i.
struct LayerPlane {
  using Point = std::array<double, 2>;

  Layer layer = Layer::Image;
  int rowAxis = -1;  ///< -1 for 1-D data.
  int columnAxis = 0;
  std::vector<Index> position;  ///< For every axis.
  bool operator==(const LayerPlane&) const = default;
};

struct Span {
  double length = 0;
  std::string unit;  ///< "px" where the plane's axes have no unit in common.
  double angle = 0;  ///< Anticlockwise from the columns' axis, from 0 to 180 degrees.
};

Span spanBetween(const Calibration& calibration, const LayerPlane& plane, LayerPlane::Point from,
                 LayerPlane::Point to);

/// The calibration under which the span has this length. The ratio of the plane's spacings stays as it is.
Calibration calibrateBySpan(Calibration calibration, const LayerPlane& plane, const Span& span, double length,
                            const std::string& unit);

/// Values at steps of at most one sample, interpolated linearly and averaged over `width` samples across the
/// line. The table has `distance` and `value`. There is a value `period` if three or more fringes stand out.
Report profileBetween(Engine& engine, const Job& job, const LayerPlane& plane, LayerPlane::Point from,
                      LayerPlane::Point to, int width, const Progress& progress = {});

struct BoxStatistics {
  Index count = 0;
  double mean = 0;
  double deviation = 0;  ///< Of a sample: with count - 1.
};

/// Of the part of the box that lies in the layer.
BoxStatistics statisticsIn(Engine& engine, const Job& job, const LayerPlane& plane, Range rows, Range columns,
                           const Progress& progress = {});

/// One sample's values along an axis, as `position` and `value`.
Report courseAt(Engine& engine, const Job& job, Layer layer, const std::vector<Index>& sample, int axis,
                const Progress& progress = {});

/// The amplitude of the sinusoid at each `frequency` of such a course, under Hann and without its mean.
Report spectrumOfCourse(Engine& engine, const Report& course, const Progress& progress = {});

}  // namespace fscope
