#include "core/pipeline/factors.h"

#include <algorithm>

#include "core/pipeline/mask_table.h"
#include "core/pipeline/spread.h"

namespace fscope {
namespace {

template <class Kind>
std::vector<OtherInput> filesOfKind(const Job& job) {
  std::vector<OtherInput> files;
  for (const Operation& mask : job.recipe().masks()) {
    const auto* step = std::get_if<Kind>(&mask);
    if (step == nullptr) continue;
    if (step->file.array.empty()) fail("the step '{}' needs a file", Kind::about.name);
    files.push_back(step->file);
  }
  return files;
}

/// The axes of the data along which a mask lies: the last transformed ones, or all.
std::vector<int> axesOfMask(const Array& mask, const Transform& shown) {
  const std::vector<int>& axes = shown.axes;
  return mask.rank() <= std::ssize(axes) ? std::vector(axes.end() - mask.rank(), axes.end())
                                         : axesFrom(0, static_cast<int>(shown.paddedShape.size()));
}

Spread spreadOfKernel(const OtherInput& file, const Job& job) {
  const std::vector<int>& axes = job.transform().axes;
  Array kernel = file.array;
  if (job.transform().basis != Basis::Fourier) fail("a kernel needs the Fourier basis");
  if (kernel.rank() > std::ssize(axes))
    fail("{}: the kernel has {} axes, but only {} are transformed (--axes)", file.path, kernel.rank(),
         axes.size());
  if (isComplex(kernel.type()) && job.transform().real)
    fail("{}: a complex kernel would make the data complex; the method Convolve does that", file.path);
  // A spacing that the user gives is that of both.
  if (!job.recipe().input.read.spacing.empty()) kernel.calibration = Calibration(kernel.rank());
  return Spread::ofFile(kernel, job, "kernel", {axes.end() - kernel.rank(), axes.end()});
}

/// From a sample of its values.
bool exceedsOne(const Array& mask) {
  for (Index at = 0; at < mask.size(); at += mask.size() / 4001 + 1) {
    if (mask.at(at).real() > 1) return true;
  }
  return false;
}

Geometry geometryOfFactors(const Job& job, const Transform& transform) {
  const auto hasFrames = [&](const OtherInput& mask) {
    return mask.array.rank() > std::ssize(transform.axes);
  };
  return std::ranges::any_of(filesOfKind<MaskFileStep>(job), hasFrames) ? Geometry::ofWork(transform)
                                                                        : Geometry::ofFrame(transform);
}

}  // namespace

std::vector<std::string> checkFactors(const Job& job) {
  const Transform shown = job.transform().forFiltering();
  std::vector<std::string> notices;
  for (const auto& [path, mask] : filesOfKind<MaskFileStep>(job)) {
    if (mask.shape() != alongAxes(shown.paddedShape, axesOfMask(mask, shown)))
      fail("{}: the mask is {}, but the spectrum {}", path, formatShape(mask.shape()),
           formatShape(alongAxes(shown.paddedShape, shown.axes)));
    if (isComplex(mask.type()) && shown.real && shown.basis == Basis::Cosine)
      fail("{}: cosine coefficients take no complex mask", path);
    if (job.recipe().findOr<TransformStep>().overlap)
      fail("{}: a mask file fits only blocks that do not overlap", path);
    if (isInteger(mask.type()) && exceedsOne(mask))
      notices.push_back(
          fmt::format("{} holds values above 1, and they multiply the spectrum as they are", path));
  }
  for (const OtherInput& kernel : filesOfKind<KernelFileStep>(job))
    std::ranges::copy(spreadOfKernel(kernel, job).notices, std::back_inserter(notices));
  return notices;
}

Factors::Factors(Demand& demand, const Job& job, const Transform& transform)
    : shown_(job.transform().forFiltering()),
      transform_(transform),
      geometry_(geometryOfFactors(job, transform)),
      values_(
          demand.kept(job.data(), "factors",
                      Identity::of(geometry_.bytes(), transform.real, shown_.paddedShape,
                                   transform.paddedShape, transform.axes, transform.basis, transform.block,
                                   transform.precision, job.calibration(), job.recipe().input.read.spacing,
                                   filesOfKind<MaskFileStep>(job), filesOfKind<KernelFileStep>(job)),
                      geometry_.bytes(), Purpose::Spectra)) {
  checkFactors(job);
  for (const OtherInput& mask : filesOfKind<MaskFileStep>(job)) masks_.push_back(demand.source(mask.array));
  for (const OtherInput& kernel : filesOfKind<KernelFileStep>(job)) {
    Spread spread = spreadOfKernel(kernel, job);
    spread.wrapInto(transform.paddedShape);
    kernels_.push_back(std::make_shared<TransferFunction>(demand, spread, transform.paddedShape,
                                                          transform.precision, geometry_.realSignal));
  }
}

void* Factors::on(Workbench& bench) const {
  const auto make = [&](const Resident& resident) {
    void* factors = resident.values.data();
    visitValue(geometry_.precision, geometry_.realSpectrum(), [&]<class Value>(Value) {
      SampleMask<Value> kernel{
          {}, maskSpaceOf<RealOf<Value>>(shown_, transform_), geometry_.spectrum<Value>(factors)};
      bench.run(kernel);
      for (const Demand::Source& mask : masks_) {
        const std::vector<int> axes = axesOfMask(mask.array, shown_);
        std::vector<Index> strides(shown_.paddedShape.size());
        for (std::size_t own = 0; own < axes.size(); ++own)
          strides[axes[own]] = denseStrides(mask.array.shape())[own];
        kernel.mask = {bench[mask], mask.array.type(), geometry_.arrange(strides, Index{0})};
        bench.run(kernel);
      }
    });
    for (const auto& kernel : kernels_) {
      kernel->compute(bench);
      kernel->multiply(bench, geometry_, factors);
    }
  };
  return bench.provide(values_, make).values.data();
}

}  // namespace fscope
