#pragma once

#include "core/engine/workbench.h"

namespace fscope {

/// The resident spectrum of `data`, laid out as Geometry::ofSpectrum says. It is computed, in `role`, only if
/// no role holds it. Fourier spectra are unnormalised and cosine spectra orthonormal.
Resident& spectrumOf(Workbench& bench, const Array& data, const Transform& transform, Role role);

/// What a resident spectrum is multiplied by under the transform's norm. Cosine norms vary with the bin
/// and are left to Field.
double normScale(const Transform& transform);

/// What the squares of a resident Fourier spectrum are multiplied by to give the power spectral density.
double psdScale(const Resident& spectrum, const Calibration& calibration);

/// The source from the corner of the region on, with its axes in the geometry's order.
Samples regionSamples(Workbench& bench, const Array& data, const Transform& transform,
                      const Geometry& geometry);

}  // namespace fscope
