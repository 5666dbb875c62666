#include "core/data/fast_lengths.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/spread.h"

namespace fscope {
namespace {

enum class ConvolvedEdges { Zero, Wrap, Extend };

std::span<const std::string_view> namesOf(ConvolvedEdges) {
  static constexpr std::string_view names[] = {"zero", "wrap", "extend"};
  return names;
}

struct Convolve {
  static constexpr MethodInfo info{
      .about = {"convolve", "Convolve", "Convolve with a kernel, whose centre is its sample N/2"},
      .example = "convolve image.tif kernel.txt --edges extend -o blurred.tif",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--axes --roi",
      .image = "convolution",
      .measures = false,
      .aim = MethodInfo::Aim::MakeImage,
      .choosesAxes = true};

  OtherInput kernel;
  ConvolvedEdges edges = ConvolvedEdges::Zero;

  void parameters(Parameters& declare) {
    declare("kernel", kernel, {.help = "It is taken as it is, and not scaled", .isRequired = true});
    declare("edges", edges,
            {.help = "Beyond the data lie zeros, their opposite side, or their nearest sample",
             .example = "extend"});
  }

  static bool keepsFramesApart(const MethodInputs& inputs) {
    return std::ranges::count(Spread::ofFile(*inputs.other(), *inputs.job, "kernel").axes, 0) == 0;
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const Job& job = *inputs.job;
    const Array data = regionOf(job);
    Spread spread = Spread::ofFile(*inputs.other(), job, "kernel");
    Shape shape = data.shape();
    if (edges == ConvolvedEdges::Wrap) {
      spread.wrapInto(shape);
    } else {
      for (const int axis : spread.axes)
        shape[axis] = nextEvenFastLength(shape[axis] + spread.values.shape()[axis] / 2 * 2);
    }
    const bool real = spread.isReal && !isComplex(data.type());
    const Demand::Source source = demand.source(data);
    const WorkGrid grid(demand, shape, spread.axes, job.transform().precision, real);
    const TransferFunction transfer(demand, spread, shape, job.transform().precision, real);
    expectTransforms(demand, shape, 3);
    demand.output(grid.geometry().bytes());
    return [=, this, work = grid.reserve(demand)](Workbench& bench) {
      bench.progress().report("Convolving", 0);
      transfer.compute(bench);
      grid.transform(bench, {bench[source], data.type(), data.shape()},
                     edges == ConvolvedEdges::Extend ? Beyond::Nearest : Beyond::Zero, bench[work]);
      transfer.filter(bench, grid, bench[work], Product::Convolution);
      Report report{.values = {{"axes", "axes", "", axisNames(spread.axes, data.rank())}},
                    .image = grid.take(bench, bench[work], resolveRanges({}, data.shape())),
                    .notices = spread.notices};
      placeLike(report.image, data);
      return report;
    };
  }
};

}  // namespace

Method convolveMethod() { return methodOf<Convolve>(); }

}  // namespace fscope
