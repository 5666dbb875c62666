#include "core/data/array.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>

#include "core/data/axes.h"
#include "core/data/error.h"
#include "core/data/host_room.h"
#include "core/data/mapping.h"
#include "core/data/statistics.h"

namespace fscope {
namespace {

template <class To, class From>
To convertSample(From value) {
  if constexpr (isComplexSample<To>) {
    using Real = typename To::value_type;
    if constexpr (isComplexSample<From>)
      return {static_cast<Real>(value.real()), static_cast<Real>(value.imag())};
    else
      return {static_cast<Real>(value), 0};
  } else if constexpr (isComplexSample<From>) {
    return convertSample<To>(value.real());
  } else if constexpr (std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    const double rounded = std::nearbyint(static_cast<double>(value));
    if (rounded >= static_cast<double>(Limits::max())) return Limits::max();
    return rounded > static_cast<double>(Limits::min()) ? static_cast<To>(rounded) : Limits::min();
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace

struct Array::Facts {
  std::mutex scanning;
  std::atomic<bool> isScanned = false;
  ValueBounds bounds;
  std::mutex glimpsing;
  std::optional<ValueBounds> ofFirstSamples;
};

Array::Array(Shape shape, SampleType type, std::shared_ptr<std::byte> samples)
    : calibration(shape.size()), shape_(std::move(shape)), type_(type), samples_(std::move(samples)) {
  checkShape(shape_);
  renew();
}

Array::Array(Shape shape, SampleType type) : Array(std::move(shape), type, nullptr) {
  samples_ = allocateSamples(bytes(), fmt::format("a {} array of {}", formatShape(shape_), nameOf(type_)));
}

void Array::renew() { facts_ = std::make_shared<Facts>(); }

const ValueBounds& Array::bounds(const Progress& progress) const {
  if (facts_->isScanned) return facts_->bounds;
  if (const Array* whole = fetched(); whole != nullptr && whole->facts_ != facts_)
    return whole->bounds(progress);
  const std::scoped_lock lock(facts_->scanning);
  if (!facts_->isScanned) facts_->bounds = scanBounds(*this, progress);
  facts_->isScanned = true;
  return facts_->bounds;
}

ValueBounds Array::boundsSoFar() const {
  if (facts_->isScanned || !isSupplied() || fetched() != nullptr || sampleBytes(type_) <= 2) return bounds();
  const std::scoped_lock lock(facts_->glimpsing);
  if (!facts_->ofFirstSamples) {
    Array first({std::min(size(), bytesAtOnce() / sampleBytes(type_))}, type_);
    read({0, first.size()}, first.data());
    facts_->ofFirstSamples = first.bounds();
  }
  return *facts_->ofFirstSamples;
}

std::complex<double> Array::at(Index flatIndex) const {
  return visitSampleType(type_, [&]<class T>(T value) {
    if (isSupplied() && fetched() == nullptr)
      read({flatIndex, flatIndex + 1}, reinterpret_cast<std::byte*>(&value));
    else
      value = values<T>()[flatIndex];
    return convertSample<std::complex<double>>(value);
  });
}

Array Array::reshaped(Shape shape) const {
  checkShape(shape);
  if (elementCount(shape) != size())
    fail("{} cannot be reshaped to {}", formatShape(shape_), formatShape(shape));
  Array result = *this;
  result.calibration.assign(shape.size(), {});
  result.placement = {};
  result.spectrum.reset();
  result.shape_ = std::move(shape);
  return result;
}

Array Array::squeezed() const {
  Shape shape;
  Calibration scales;
  std::vector<int> kept;
  for (int axis = 0; axis < rank(); ++axis) {
    if (shape_[axis] == 1 && (axis + 1 < rank() || !shape.empty())) continue;
    shape.push_back(shape_[axis]);
    scales.push_back(calibration[axis]);
    kept.push_back(axis);
  }
  if (shape == shape_) return *this;
  Array result = reshaped(shape);
  result.calibration = scales;
  if (placement.fits(rank())) result.placement = placement.withAxes(kept);
  return result;
}

Array Array::converted(SampleType type) const {
  if (type == type_) return *this;
  Array result = transformed(shape_, type, 1, [type](const Array& part) {
    Array changed(part.shape(), type);
    visitSampleType(part.type(), [&]<class From>(From) {
      visitSampleType(type, [&]<class To>(To) {
        std::ranges::transform(part.values<From>(), changed.values<To>().begin(),
                               [](From value) { return convertSample<To>(value); });
      });
    });
    return changed;
  });
  result.describeLike(*this);
  return result;
}

void Array::describeLike(const Array& other) {
  calibration = other.calibration;
  placement = other.placement;
  spectrum = other.spectrum;
}

Array Array::cropped(const std::vector<Range>& ranges) const {
  const std::vector<Range> box = resolveRanges(ranges, shape_);
  const Shape shape = lengthsOfBox(box);
  if (shape == shape_) return *this;
  Array result = samplesAtHand() ? copiedPart(shape, box) : suppliedPart(shape, box);
  if (result.isSupplied() && result.bytes() <= bytesAtOnce()) {
    result.fetch({});
    result = Array(shape, type_, result.samplesAtHand());
  }
  result.calibration = calibration;
  if (!spectrum) result.placement = placementOfRegion(*this, box);
  return result;
}

Array Array::copiedPart(const Shape& shape, const std::vector<Range>& box) const {
  Array result(shape, type_);
  const std::byte* samples = data();
  const std::vector<Index> strides = denseStrides(shape_);
  const Index rowBytes = shape.back() * sampleBytes(type_);
  for (Index row = 0; row < result.size() / shape.back(); ++row) {
    Index offset = box.back().begin;
    Index rest = row;
    for (int axis = rank() - 2; axis >= 0; --axis) {
      offset += (box[axis].begin + rest % shape[axis]) * strides[axis];
      rest /= shape[axis];
    }
    std::memcpy(result.data() + row * rowBytes, samples + offset * sampleBytes(type_), rowBytes);
  }
  requireSound(samples);
  return result;
}

Array Array::permuted(const std::vector<int>& order, const std::vector<int>& reversed,
                      const Progress& progress) const {
  if (std::ranges::is_sorted(order) && reversed.empty()) return *this;
  Shape shape(order.size());
  std::ranges::transform(order, shape.begin(), [&](int axis) { return shape_[axis]; });
  Array result = inOrder(shape, order, reversed, progress);
  std::ranges::transform(order, result.calibration.begin(), [&](int axis) { return calibration[axis]; });
  if (!placement.fits(rank())) return result;

  result.placement = placement.withAxes(order);
  int index = 0;
  for (PlacedAxis& axis : result.placement.axes) {
    if (axis.squeezed) continue;
    if (std::ranges::count(reversed, index) > 0) {
      axis.step = scaled(axis.step, -1);
      axis.offset = -(axis.offset + shape[index] - 1);
      // A file's own header has no word for an axis that runs the other way.
      result.placement.header.reset();
    }
    ++index;
  }
  return result;
}

Placement placementOfRegion(const Array& source, const std::vector<Range>& box) {
  Placement placement = source.spectrum ? source.spectrum->originalPlacement : source.placement;
  if (!placement.fits(static_cast<int>(box.size()))) return {};
  auto range = box.begin();
  for (PlacedAxis& axis : placement.axes) {
    if (!axis.squeezed) axis.offset += (range++)->begin;
  }
  return placement;
}

std::vector<Range> resolveRanges(const std::vector<Range>& ranges, const Shape& shape) {
  if (ranges.size() > shape.size()) {
    fail("the region has {} ranges, but the data have {} axes", ranges.size(), shape.size());
  }
  const int rank = static_cast<int>(shape.size());
  const int first = rank - static_cast<int>(ranges.size());
  std::vector<Range> box;
  for (int axis = 0; axis < rank; ++axis) {
    const Range range = axis < first ? Range{0, shape[axis]} : ranges[axis - first];
    if (range.begin < 0 || range.end > shape[axis] || range.begin >= range.end) {
      fail("the region {}:{} is empty or lies outside axis {}, which runs 0:{}", range.begin, range.end,
           axisName(axis, rank), shape[axis]);
    }
    box.push_back(range);
  }
  return box;
}

}  // namespace fscope
