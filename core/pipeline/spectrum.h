#pragma once

#include <variant>

#include "core/pipeline/averaging.h"
#include "core/pipeline/basis_change.h"
#include "core/pipeline/overflow.h"
#include "core/pipeline/set_aside.h"
#include "core/pipeline/smooth_part.h"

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

  const Array& data() const { return data_; }
  const Transform& transform() const { return transform_; }
  Geometry geometry() const { return Geometry::ofSpectrum(transform_); }
  /// A mean over a long stack has none.
  const Demand::Source& source() const { return std::get<Demand::Source>(samples_); }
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
  /// What computing it takes. A stored spectrum is only loaded.
  struct Workspace {
    Workspace(Demand& demand, const Transform& transform);

    TileBatches batches;
    BasisChange change;
    std::optional<SmoothPart> smoothPart;
    std::optional<Averaging> averaging;
    Index trendCount;
    /// Offsets in the scratch: of the trend's coefficients, the smooth component, the spectra that are
    /// averaged, and their running totals.
    Index trend = 0, smooth = 0, work = 0, totals = 0;
    std::optional<Demand::Piece<std::byte>> scratch;
  };

  template <class Value>
  class Forward;

  Resident& tablesOn(Workbench& bench) const;
  Samples regionOn(Workbench& bench, const Transform& group, const Geometry& geometry) const;
  template <class Value>
  void compute(Workbench& bench, void* target) const;
  void load(Workbench& bench, void* target) const;

  Transform transform_;
  Array data_;
  /// The data, or room for the group of frames that is being averaged.
  std::variant<Demand::Source, Demand::Piece<std::byte>> samples_;
  Demand::Kept values_;
  Demand::Kept tables_;
  std::optional<Workspace> workspace_;
  std::optional<SetAside> aside_;
  OverflowGuard guard_;
};

/// What a resident spectrum is multiplied by under the transform's norm. Cosine norms vary with the bin
/// and are left to Field.
double normScale(const Transform& transform);

}  // namespace fscope
