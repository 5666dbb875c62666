#pragma once

#include "core/pipeline/forward_transform.h"
#include "core/pipeline/overflow.h"

namespace fscope {

/// An array keeps one spectrum for each use, so that none of them outdates another's.
enum class SpectrumUse { Viewing, Filtering, Measuring };
std::span<const std::string_view> namesOf(SpectrumUse);

/// Reserves all that it takes to compute a spectrum. Fourier spectra are unnormalised and cosine spectra
/// orthonormal.
class Spectrum {
 public:
  Spectrum(Demand& demand, const Array& data, const Transform& transform,
           SpectrumUse use = SpectrumUse::Measuring);

  const Array& data() const { return samples_.data(); }
  const Transform& transform() const { return transform_; }
  Geometry geometry() const { return Geometry::ofSpectrum(transform_); }
  /// A mean over a long stack has none.
  const Demand::Source& source() const { return samples_.whole(); }
  /// What the spectrum leaves out, if anything.
  const std::optional<SetAside>& aside() const { return aside_; }

  /// The values as geometry() lays them out. They are computed only if they are not resident.
  void* on(Workbench& bench) const;

  /// Before they are overwritten.
  void outdate(Workbench& bench) const { bench.outdate(values_); }

  Tables tables(Workbench& bench) const { return Tables(transform_, tablesOn(bench).values.data()); }
  WindowSums windowSums(Workbench& bench) const { return std::any_cast<WindowSums>(tablesOn(bench).notes); }

  /// What the squares of a Fourier spectrum are multiplied by to give the power spectral density.
  double psdScale(Workbench& bench, const Calibration& calibration) const;

 private:
  Resident& tablesOn(Workbench& bench) const;
  void load(Workbench& bench, void* target) const;

  Transform transform_;
  FrameSource samples_;
  Demand::Kept values_;
  Demand::Kept tables_;
  std::optional<ForwardTransform> forward_;  ///< A stored spectrum is only loaded.
  std::optional<SetAside> aside_;
  OverflowGuard guard_;
};

/// What a resident spectrum is multiplied by under the transform's norm. Cosine norms vary with the bin
/// and are left to Field.
double normScale(const Transform& transform);

}  // namespace fscope
