#pragma once

#include <cstddef>
#include <functional>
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

/// Bounds on the finite values, and of complex ones on both components. For integers of up to 16 bits they
/// come from no scan, and bound only the magnitude.
struct ValueBounds {
  double low = 0;
  double high = 0;
  Index nonFinite = 0;

  double magnitude() const { return high > -low ? high : -low; }
};

class Array;

/// Samples that are had in pieces: from a file, or computed as they are asked for. Its functions may be
/// called from several threads at once.
struct Supply {
  /// They come in whole runs of this many, such as a frame. Only the last may be shorter.
  Index run = 1;
  std::function<void(Range samples, std::byte* into, const Progress&)> read;
  /// Optional: all of them with no further copy, or an empty array where that cannot be.
  std::function<Array(const Progress&)> whole;
};

/// A dense C-order array on the host, in its stored type. Copies share the samples, which must not change
/// once the array has been handed on: the engine recognises data by their token.
///
/// The samples of a supplied array are not there until they are asked for. All members work on one, but
/// data() and what needs it fetch the whole, so code that may meet a large array prefers read(),
/// forEachPiece() and cropped().
class Array {
 public:
  Array() = default;

  /// Uninitialised: in memory, or in a scratch file where it does not fit. Checks the shape first.
  Array(Shape shape, SampleType type);

  /// Over memory that is borrowed or mapped: the pointer's deleter lets go of it. With null the array has a
  /// shape and a type but no samples, which is enough for a prediction.
  Array(Shape shape, SampleType type, std::shared_ptr<std::byte> samples);

  Array(Shape shape, SampleType type, Supply supply);

  ArrayToken token() const { return ArrayToken(facts_); }

  /// Takes a new token, after the samples were changed in place.
  void renew();

  /// The first call for floats and wide integers reads all samples. Safe on any thread.
  const ValueBounds& bounds(const Progress& progress = {}) const;

  /// Of a supplied array whose bounds() nobody has asked for yet, those of its first samples.
  ValueBounds boundsSoFar() const;

  const Shape& shape() const { return shape_; }
  int rank() const { return static_cast<int>(shape_.size()); }
  SampleType type() const { return type_; }
  bool empty() const { return samples_ == nullptr && !isSupplied(); }
  Index size() const { return shape_.empty() ? 0 : elementCount(shape_); }
  Index bytes() const { return size() * sampleBytes(type_); }

  /// A supplied array's may only be read.
  std::byte* data() { return isSupplied() ? fetch({}) : samples_.get(); }
  const std::byte* data() const { return isSupplied() ? fetch({}) : samples_.get(); }

  bool isSupplied() const { return supplied_ != nullptr; }

  /// data(), with progress. The first call gets all supplied samples: into memory if they belong there, else
  /// by mapping their file, else into a scratch file.
  std::byte* fetch(const Progress& progress) const;

  /// The samples are in a file and take no memory, or would be once they are fetched or exist.
  bool isOnDisk() const;

  /// Copies a range of the samples, counted flat.
  void read(Range samples, std::byte* into, const Progress& progress = {}) const;

  /// Hands over all samples in order, as flat arrays of about bytesAtOnce(), and reports that stage. Each
  /// holds its values until `use` has returned from the next.
  void forEachPiece(std::string_view stage, const Progress& progress,
                    const std::function<void(const Array& piece)>& use) const;

  /// The array whose samples `change` makes of these, without calibration. It is given any whole number of
  /// `unit` samples at a time, in a shape that means nothing; of a supplied array, only when they are asked
  /// for.
  Array transformed(Shape shape, SampleType type, Index unit,
                    const std::function<Array(const Array& part)>& change) const;

  /// The same array, with every use of its supply made through `guard`, which may change what that throws.
  Array guarded(const std::function<void(const std::function<void()>& use)>& guard) const;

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

  /// The array whose axis i is axis `order[i]` of this one, and runs backwards if `reversed` lists i. Every
  /// sample stays where it lay. It has no spectrum record, unless nothing changes: then it is this array.
  Array permuted(const std::vector<int>& order, const std::vector<int>& reversed = {},
                 const Progress& progress = {}) const;

  /// These samples as an array of `lengths`, whose neighbours lie `steps` apart here, in a shape of that
  /// size. Supplied ones move when they are asked for: layer by layer if the slowest axis stays so, else all
  /// at once.
  Array gathered(const Shape& shape, const Shape& lengths, const std::vector<Index>& steps,
                 const Progress& progress) const;

  /// Takes the calibration, placement and spectrum record of an array of the same rank.
  void describeLike(const Array& other);

  Calibration calibration;
  Placement placement;
  std::optional<SpectrumRecord> spectrum;

 private:
  struct Facts;
  class Supplied;
  struct Gathering;

  /// Null for a supplied array that has not been fetched.
  std::shared_ptr<std::byte> samplesAtHand() const;
  const Array* fetched() const;
  Array suppliedPart(const Shape& shape, const std::vector<Range>& box) const;
  Array inOrder(const Shape& shape, const std::vector<int>& order, const std::vector<int>& reversed,
                const Progress& progress) const;
  Array copiedPart(const Shape& shape, const std::vector<Range>& box) const;

  Shape shape_;
  SampleType type_ = SampleType::Float32;
  std::shared_ptr<std::byte> samples_;
  std::shared_ptr<Supplied> supplied_;
  std::shared_ptr<Facts> facts_;
  /// What gathered() put off, so that a second change of order replaces the first.
  std::shared_ptr<const Gathering> gathering_;
};

/// The placement of a result on the grid of a part of `source`, with one range for every axis. The part of a
/// saved spectrum is one of its signal.
Placement placementOfRegion(const Array& source, const std::vector<Range>& box);

/// One range for every axis, from ranges for the last ones. Throws if one is empty or outside the shape.
std::vector<Range> resolveRanges(const std::vector<Range>& ranges, const Shape& shape);

}  // namespace fscope
