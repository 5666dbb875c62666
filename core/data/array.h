#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "core/data/calibration.h"
#include "core/data/conventions.h"
#include "core/data/placement.h"
#include "core/data/progress.h"
#include "core/data/shape.h"

namespace fscope {

/// What makes an array a spectrum: all that is needed to label it and to invert it.
struct SpectrumRecord {
  Basis basis = Basis::Fourier;
  std::vector<int> axes;  ///< Transformed axes, sorted, counted from 0.
  Norm norm = Norm::Backward;
  Part part = Part::Complex;  ///< Complex also stands for whole cosine coefficients.
  bool shifted = false;
  bool half = false;  ///< The last transformed axis holds only N/2 + 1 bins.
  Index block = 0;    ///< Side of a cosine block, or 0.
  WindowKind window = WindowKind::None;
  bool realSource = true;
  bool averaged = false;  ///< The part is a mean over tiles or frames.
  Shape transformShape;   ///< The full spectrum's shape, padding included.
  Shape originalShape;    ///< The signal's shape before padding.
  Calibration originalCalibration;
  bool centredPhase = false;    ///< Phase counts from the original's middle sample.
  Placement originalPlacement;  ///< Of the signal, for its inverse. A spectrum has none of its own.

  bool operator==(const SpectrumRecord&) const = default;
};

/// Stands for an array's samples without keeping them. No other samples ever get an equal one.
class ArrayToken {
 public:
  ArrayToken() = default;
  explicit ArrayToken(std::weak_ptr<const void> samples) : samples_(std::move(samples)) {}

  /// The last array with these samples is gone.
  bool hasExpired() const { return samples_.expired(); }

  bool operator==(const ArrayToken& other) const {
    return !samples_.owner_before(other.samples_) && !other.samples_.owner_before(samples_);
  }

 private:
  std::weak_ptr<const void> samples_;
};

/// Bounds on the finite values, and of complex ones on both components. Only for wide integers are they tight
/// at both ends.
struct ValueBounds {
  double low = 0;
  double high = 0;
  Index nonFinite = 0;

  double magnitude() const { return high > -low ? high : -low; }
};

/// A dense C-order array in host memory, in its stored type. Copies share the samples, which must not change
/// once the array has been handed on: the engine recognises data by their token.
class Array {
 public:
  Array() = default;

  /// Uninitialised. Checks the shape and the host's free memory before it allocates.
  Array(Shape shape, SampleType type);

  /// Over memory that is borrowed or mapped: the pointer's deleter lets go of it. With null the array has a
  /// shape and a type but no samples, which is enough for a prediction.
  Array(Shape shape, SampleType type, std::shared_ptr<std::byte> samples);

  ArrayToken token() const { return ArrayToken(facts_); }

  /// Takes a new token, after the samples were changed in place.
  void renew();

  /// The first call for floats and wide integers reads all samples. Safe on any thread.
  const ValueBounds& bounds() const;

  const Shape& shape() const { return shape_; }
  int rank() const { return static_cast<int>(shape_.size()); }
  SampleType type() const { return type_; }
  bool empty() const { return samples_ == nullptr; }
  Index size() const { return shape_.empty() ? 0 : elementCount(shape_); }
  Index bytes() const { return size() * sampleBytes(type_); }

  std::byte* data() { return samples_.get(); }
  const std::byte* data() const { return samples_.get(); }

  /// T must be the stored type.
  template <class T>
  std::span<T> values() {
    return {reinterpret_cast<T*>(data()), static_cast<std::size_t>(size())};
  }
  template <class T>
  std::span<const T> values() const {
    return {reinterpret_cast<const T*>(data()), static_cast<std::size_t>(size())};
  }

  /// One element, whatever the stored type. For readouts and tests, not for loops over large data.
  std::complex<double> at(Index flatIndex) const;

  /// The same samples in another shape of equal size, without calibration, placement or spectrum record.
  Array reshaped(Shape shape) const;

  /// The same samples without the axes of length 1. One axis always remains.
  Array squeezed() const;

  /// A copy in another type, or the same samples if it is the stored one. Integers are rounded and
  /// clipped; a real type takes the real part.
  Array converted(SampleType type) const;

  /// A copy of a part, which stays where it lay. The ranges apply to the last axes.
  Array cropped(const std::vector<Range>& ranges) const;

  /// A copy whose axis i is axis `order[i]` of this one, and runs backwards if `reversed` lists i. Every
  /// sample stays where it lay. It has no spectrum record, unless nothing changes: then it is this array.
  Array permuted(const std::vector<int>& order, const std::vector<int>& reversed = {},
                 const Progress& progress = {}) const;

  Calibration calibration;
  Placement placement;
  std::optional<SpectrumRecord> spectrum;

 private:
  struct Facts;

  Shape shape_;
  SampleType type_ = SampleType::Float32;
  std::shared_ptr<std::byte> samples_;
  std::shared_ptr<Facts> facts_;
};

/// The placement of a result on the grid of a part of `source`, with one range for every axis. The part of a
/// saved spectrum is one of its signal.
Placement placementOfRegion(const Array& source, const std::vector<Range>& box);

/// One range for every axis, from ranges for the last ones. Throws if one is empty or outside the shape.
std::vector<Range> resolveRanges(const std::vector<Range>& ranges, const Shape& shape);

}  // namespace fscope
