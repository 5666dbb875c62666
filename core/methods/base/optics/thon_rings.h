#pragma once

#include <vector>

#include "core/data/progress.h"
#include "core/methods/base/optics/ctf_model.h"

namespace fscope {

/// With zero frequency at rows / 2, columns / 2.
struct AmplitudeSpectrum {
  int rows, columns;
  double down, right;  ///< The steps of frequency.
  std::vector<double> values;
};

/// What oscillates in such a spectrum, and the model that fits it. Lengths are in Å.
class ThonRings {
 public:
  struct Result {
    CtfModel model;
    double score = 0;
    double significance = 0;  ///< The score over what noise would give.
    double defocusError = 0;
  };

  /// Along the mean defocus, out to Nyquist.
  struct Profile {
    std::vector<double> frequency, amplitude, model;
    std::vector<double> agreement;  ///< Their correlation over the rings nearby.
    double reach = 0;               ///< The frequency up to which they agree.
    double ringCount = 0;           ///< In the fitted range, up to there.
  };

  /// Fits are made between two frequencies. Throws if few bins lie there.
  ThonRings(const AmplitudeSpectrum& spectrum, double lowest, double highest);

  Result fit(const CtfModel& optics, double leastDefocus, double mostDefocus, bool fitsPhase,
             const Progress& progress) const;
  Profile profile(const CtfModel& model) const;

 private:
  struct Bin {
    double square, doubledCosine, doubledSine, value;
  };

  /// The best few models on a coarse grid.
  std::vector<CtfModel> scan(CtfModel model, double leastDefocus, double mostDefocus, bool fitsPhase,
                             const Progress& progress) const;
  Result refine(const CtfModel& start, bool fitsPhase) const;

  /// A change of the defocus that moves the outermost rings by an eighth of their distance.
  double defocusStep(const CtfModel& model) const { return 1 / (8 * model.wavelength * highest_ * highest_); }

  std::vector<Bin> all_, fitted_;
  double lowest_, highest_, step_, nyquist_;
};

}  // namespace fscope
