#include "core/transform/transform.h"

#include <algorithm>
#include <numeric>

#include "core/data/axes.h"
#include "core/data/error.h"
#include "core/data/fast_lengths.h"

namespace fscope {
namespace {

/// The record that the user's options stand for, where the file has none.
SpectrumRecord describedRecord(const Transform& transform, const TransformChoices::Inverse& inverse,
                               const Calibration& calibration) {
  SpectrumRecord record{.basis = transform.basis,
                        .axes = transform.axes,
                        .norm = transform.norm,
                        .shifted = inverse.shifted,
                        .half = inverse.half,
                        .block = transform.block,
                        .transformShape = transform.sourceShape,
                        .originalCalibration = calibration};
  const bool isCosine = transform.basis == Basis::Cosine;
  if (isCosine && (inverse.half || inverse.shifted))
    fail<UsageError>("cosine coefficients are never halved or centred");
  record.centredPhase = inverse.centredPhase;
  record.realSource = isCosine ? !isComplex(transform.sourceType) : inverse.half;
  if (inverse.half) {
    Index& length = record.transformShape[transform.axes.back()];
    length = inverse.length > 0 ? inverse.length : 2 * (length - 1);
    if (length == 0) fail("a half spectrum of one bin needs its original length (--length)");
    checkShape(record.transformShape);
  }
  record.originalShape = record.transformShape;
  for (const int axis : transform.axes) {
    // Only a reciprocal unit says that the file's spacing is a frequency step.
    AxisScale& scale = record.originalCalibration[axis];
    const double bins = static_cast<double>(record.transformShape[axis]) * (isCosine ? 2 : 1);
    const bool isFrequency = scale.spacing && scale.unit.starts_with("1/") && transform.block == 0;
    scale = isFrequency ? makeScale(1 / (*scale.spacing * bins), reciprocalUnit(scale.unit)) : AxisScale{};
  }
  return record;
}

void applyTiles(Transform& transform) {
  const int rank = static_cast<int>(transform.signalShape.size());
  for (const int axis : transform.axes) {
    if (transform.tile > transform.signalShape[axis]) {
      fail("a tile of {} is larger than the data, which have {} samples along {}", transform.tile,
           transform.signalShape[axis], axisName(axis, rank));
    }
    transform.signalShape[axis] = transform.tile;
  }
}

void applyPadding(Transform& transform, const Shape& lengths) {
  if (lengths.size() > 1 && lengths.size() != transform.axes.size()) {
    fail("the padded shape {} has {} lengths, but {} axes are transformed", formatShape(lengths),
         lengths.size(), transform.axes.size());
  }
  for (std::size_t index = 0; index < transform.axes.size(); ++index) {
    Index& length = transform.paddedShape[transform.axes[index]];
    const Index padded =
        lengths.empty() ? nextFastLength(length) : lengths[std::min(index, lengths.size() - 1)];
    if (padded < length)
      fail("padding to {} would cut an axis of {} samples; use a region (--roi) to cut", formatShape(lengths),
           length);
    length = padded;
  }
  checkShape(transform.paddedShape);
}

/// A longer spectrum is that of the same field, sampled more finely.
void fillWithZeros(Transform& transform, const Shape& lengths) {
  applyPadding(transform, lengths);
  SpectrumRecord& record = transform.stored.value();
  for (const int axis : transform.axes) {
    const Index before = record.transformShape[axis], after = transform.paddedShape[axis];
    transform.signalShape[axis] = ceilDiv(record.originalShape[axis] * after, before);
    if (auto& spacing = record.originalCalibration[axis].spacing)
      *spacing *= static_cast<double>(before) / static_cast<double>(after);
  }
}

void adoptRecord(Transform& transform, const SpectrumRecord& record, const TransformChoices& chosen) {
  if (chosen.region || chosen.tile > 0 || chosen.averagesFrames || transform.trend != Trend::None)
    fail<UsageError>("the data are a spectrum already, so they take no region, detrending or averaging");
  const bool isWhole = record.basis == Basis::Fourier && record.part == Part::Complex;
  if (transform.window == WindowKind::Periodic ||
      (!isWhole && (chosen.padding || transform.window != WindowKind::None)))
    fail<UsageError>("the data are a spectrum already; only a complex Fourier one can be tapered or padded");
  transform.stored = record;
  transform.basis = record.basis;
  transform.axes = record.axes;
  transform.norm = record.norm;
  transform.block = record.block;
  // Only whole values have the symmetry of a real signal's spectrum.
  transform.real = record.realSource && (record.part == Part::Complex || record.part == Part::Magnitude ||
                                         record.half || record.basis == Basis::Cosine);
  transform.signalShape = record.originalShape;
  transform.paddedShape = record.transformShape;
  if (chosen.padding) fillWithZeros(transform, *chosen.padding);
  transform.region = resolveRanges({}, transform.signalShape);
}

}  // namespace

bool Transform::transforms(int axis) const { return std::ranges::binary_search(axes, axis); }

Shape Transform::spectrumShape() const {
  Shape shape = paddedShape;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (averagesFrames && !transforms(axis)) shape[axis] = 1;
  }
  return shape;
}

Index Transform::transformSize() const {
  Index size = 1;
  for (const int axis : axes) size *= paddedShape[axis];
  return size;
}

Transform Transform::forFiltering() const {
  Transform result = *this;
  result.trend = Trend::None;
  if (!stored) result.window = WindowKind::None;
  result.tile = 0;
  result.averagesFrames = false;
  result.averagedPart = Part::Power;
  if (tile > 0) {
    for (const int axis : axes) result.signalShape[axis] = result.paddedShape[axis] = region[axis].length();
  }
  result.mirrorsPadding = !stored && result.paddedShape != result.signalShape;
  return result;
}

std::vector<int> axesFrom(int first, int end) {
  std::vector<int> axes(end - first);
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

bool outgrows(const Array& data, Precision precision) {
  if (!isInteger(data.type())) return false;
  const ValueBounds bounds = data.boundsSoFar();
  if (precision == Precision::Double) return bounds.magnitude() > 0x1p53;
  // Below 2^24 the values are exact, but a transform's rounding goes with their size, not with their spread.
  return bounds.magnitude() > 0x1p24 ||
         (bounds.magnitude() > 0x1p16 && bounds.magnitude() > 1024 * (bounds.high - bounds.low));
}

Transform resolveTransform(const Array& data, const TransformChoices& chosen) {
  const Shape& shape = data.shape();
  checkShape(shape);
  const bool needsDouble = !chosen.precision && (isDouble(data.type()) || outgrows(data, Precision::Single));
  Transform transform{
      .sourceShape = shape,
      .sourceType = data.type(),
      .basis = chosen.basis,
      .norm = chosen.norm.value_or(chosen.basis == Basis::Cosine ? Norm::Ortho : Norm::Backward),
      .precision = chosen.precision.value_or(needsDouble ? Precision::Double : Precision::Single),
      .block = chosen.block,
      .real = !isComplex(data.type()),
      .trend = chosen.trend,
      .window = chosen.window};
  if (data.spectrum) {
    adoptRecord(transform, *data.spectrum, chosen);
    return transform;
  }
  transform.axes = chosen.axes.empty() ? frameAxes(shape, data.calibration, chosen.thinFrames)
                                       : resolveAxes(chosen.axes, data.calibration);
  if (chosen.inverse) {
    adoptRecord(transform, describedRecord(transform, *chosen.inverse, data.calibration), chosen);
    return transform;
  }

  transform.region = resolveRanges(chosen.region.value_or(std::vector<Range>()), shape);
  transform.signalShape = lengthsOfBox(transform.region);
  transform.tile = chosen.tile;
  transform.averagesFrames = chosen.averagesFrames && transform.axes.size() < shape.size();
  if (transform.tile > 0) applyTiles(transform);
  if (transform.isAveraged() && chosen.part != Part::Complex && chosen.part != Part::Psd) {
    if (chosen.part == Part::Phase && transform.basis == Basis::Cosine && transform.real)
      fail<UsageError>(
          "cosine coefficients have only a sign, so they have no mean phase; choose another --part");
    transform.averagedPart = chosen.part;
  }
  transform.paddedShape = transform.signalShape;
  if (chosen.padding) applyPadding(transform, *chosen.padding);
  return transform;
}

}  // namespace fscope
