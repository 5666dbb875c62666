#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/pipeline/geometry.h"
#include "core/recipe/job.h"
#include "core/schedule/workbench.h"

namespace fscope {

class TransferFunction;

/// Throws unless the job's mask and kernel files suit it. Returns what the user should hear of them.
std::vector<std::string> checkFactors(const Job& job);

/// Reserves the product of a job's mask files and of its kernels' spectra. It stays resident while other
/// masks change.
class Factors {
 public:
  /// `transform` is that in which the masks act.
  Factors(Demand& demand, const Job& job, const Transform& transform);

  /// Of one frame, unless a mask has a value for each.
  const Geometry& geometry() const { return geometry_; }
  /// Laid out as a spectrum.
  void* on(Workbench& bench) const;

 private:
  Transform shown_, transform_;
  Geometry geometry_;
  Demand::Kept values_;
  std::vector<Demand::Source> masks_;
  std::vector<std::shared_ptr<const TransferFunction>> kernels_;
};

}  // namespace fscope
