#pragma once

// Examples whose measurements are known beforehand.

#include "core/data/array.h"

namespace fscope::generated {

/// A sphere of 4 nm on a film, with planes 0.2355 nm and 0.204 nm apart.
Array goldParticle();

/// At 5 degrees, under a Gaussian blur with σ = 6 µm.
Array slantedEdge();

/// A square lattice of 0.39 nm, stretched by 3% along x between columns 390 and 460.
Array strainedLayer();

/// Off axis, of a cell that delays the wave by up to 9 rad.
Array hologram();

/// Five grains, each with stripes of its own period and direction.
Array stripedGrains();

/// From 200 Hz to 3 kHz, over a hum of 1 kHz.
Array risingTone();

/// Amorphous ice at 300 kV and a Cs of 2.7 mm. The larger defocus lies at 30 degrees.
Array micrograph();

}  // namespace fscope::generated
