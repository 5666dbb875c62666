#pragma once

#include "core/kernels/base/trend_model.h"
#include "core/kernels/base/windows.h"
#include "core/pipeline/geometry.h"
#include "core/schedule/demand.h"

namespace fscope {

/// Over one frame.
struct WindowSums {
  double weights = 1;
  double squares = 1;
};

WindowSums windowSums(const Transform& transform, const Progress& progress = {});

/// The small arrays that a transform's kernels look up, laid out in one allocation that starts at `base`.
class Tables {
 public:
  explicit Tables(const Transform& transform, std::byte* base = nullptr);

  Index bytes() const { return bytes_; }

  /// What the allocation must hold.
  std::vector<std::byte> contents(const Progress& progress) const;

  template <class Real>
  Window<Real> window() const {
    return {pointers<Real>(Kind::Window)};
  }
  template <class Real>
  std::array<const Complex<Real>*, maxAxes> steps() const {
    return pointers<Complex<Real>>(Kind::Steps);
  }
  template <class Real>
  std::array<const Complex<Real>*, maxAxes> twiddles() const {
    return pointers<Complex<Real>>(Kind::Twiddles);
  }

 private:
  enum class Kind { Window, Steps, Twiddles };
  struct Entry {
    Kind kind;
    int axis;
    Index length;  ///< Of the axis that it serves.
    Index offset;
    Index reals;
  };

  void add(Kind kind, int axis, Index length, Index reals);
  double valueOf(const Entry& entry, Index index) const;

  template <class T>
  std::array<const T*, maxAxes> pointers(Kind kind) const {
    std::array<const T*, maxAxes> result{};
    for (const Entry& entry : entries_) {
      if (entry.kind == kind) result[entry.axis] = reinterpret_cast<const T*>(base_ + entry.offset);
    }
    return result;
  }

  std::byte* base_;
  Precision precision_;
  WindowKind window_;

  Index bytes_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace fscope
