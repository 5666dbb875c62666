#pragma once

#include <cmath>
#include <numbers>

namespace fscope {

/// The contrast transfer function of an electron microscope. Lengths are in Å.
struct CtfModel {
  CtfModel(double kilovolts, double millimetresOfCs, double amplitudeContrast)
      : wavelength(12.2643 / std::sqrt(1e3 * kilovolts * (1 + 0.97845e-3 * kilovolts))),
        sphericalAberration(1e7 * millimetresOfCs),
        contrastPhase(std::asin(amplitudeContrast)) {}

  double wavelength, sphericalAberration, contrastPhase;
  double defocus = 0;
  /// Half the difference of the defoci, times the cosine and the sine of twice the angle of the larger.
  double cosine = 0, sine = 0;
  double phaseShift = 0;

  double defocusAlong(double doubledCosine, double doubledSine) const {
    return defocus + cosine * doubledCosine + sine * doubledSine;
  }

  /// χ at a squared frequency.
  double phaseAt(double square, double ownDefocus) const {
    return std::numbers::pi * wavelength * square *
               (ownDefocus - 0.5 * wavelength * wavelength * square * sphericalAberration) +
           phaseShift + contrastPhase;
  }

  /// The reverse, on the branch where χ rises. Not a number if it does not get there.
  double squareAt(double phase, double ownDefocus) const {
    const double rise = (phase - phaseShift - contrastPhase) / (std::numbers::pi * wavelength);
    return 2 * rise /
           (ownDefocus +
            std::sqrt(ownDefocus * ownDefocus - 2 * wavelength * wavelength * sphericalAberration * rise));
  }
};

}  // namespace fscope
