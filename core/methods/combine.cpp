#include "core/kernels/arithmetic.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/work_grid.h"

namespace fscope {
namespace {

/// The first are those of Arithmetic.
enum class Combination { Add, Subtract, Multiply, Divide, SwapPhase };

std::span<const std::string_view> namesOf(Combination) {
  static constexpr std::string_view names[] = {"add", "subtract", "multiply", "divide", "swap-phase"};
  return names;
}

/// Those with which the second array is read as if it had the first's shape.
std::vector<Index> broadcastStrides(const Array& first, const Array& second) {
  const int missing = first.rank() - second.rank();
  if (missing < 0 || !std::ranges::equal(std::span(first.shape()).subspan(missing), second.shape()))
    fail("the shapes, {} and {}, do not go together: the second must equal the first, or its last axes",
         formatShape(first.shape()), formatShape(second.shape()));
  std::vector<Index> strides = denseStrides(second.shape());
  strides.insert(strides.begin(), missing, 0);
  return strides;
}

struct Operands {
  std::array<Demand::Source, 2> sources;
  std::vector<Index> secondStrides;
  Precision precision;

  SampleType type() const {
    return floatingType(precision, isComplex(sources[0].array.type()) || isComplex(sources[1].array.type()));
  }

  WorkGrid::Content content(Workbench& bench, int which) const {
    const Shape& shape = sources[0].array.shape();
    return {bench[sources[which]], sources[which].array.type(), shape,
            which == 0 ? denseStrides(shape) : secondStrides};
  }
};

struct Combine {
  static constexpr MethodInfo info{
      .about = {"combine", "Combine", "Add, subtract, multiply or divide two arrays, or swap their phase"},
      .example = "combine stack.tif flat.tif --op divide -o corrected.tif",
      .stepFlags = "--axes",
      .image = "combination",
      .measures = false,
      .aim = MethodInfo::Aim::MakeImage};

  OtherInput other;
  Combination combination = Combination::Add;
  bool conjugates = false;
  double epsilon = 0;

  void parameters(Parameters& declare) {
    declare("with", other, {.help = "B: of A's shape, or that of its last axes", .isRequired = true});
    declare("op", combination,
            {.label = "Operation",
             .help = "swap-phase gives A's Fourier magnitude with B's phase",
             .example = "divide"});
    declare("conjugate", conjugates, {.help = "Conjugate B first"});
    declare("epsilon", epsilon,
            {.range = {0}, .help = "Divide as A conj(B) / (|B|^2 + epsilon)", .example = "0.5"});
  }

  bool keepsFramesApart(const MethodInputs& inputs) const {
    const Job& job = *inputs.job;
    broadcastStrides(job.data(), *inputs.other());
    return combination != Combination::SwapPhase && inputs.other()->rank() < job.data().rank() &&
           job.transform().region == resolveRanges({}, job.data().shape());
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const Job& job = *inputs.job;
    const Operands operands{{demand.source(job.data()), demand.source(*inputs.other())},
                            broadcastStrides(job.data(), *inputs.other()),
                            precisionWith(job, *inputs.other())};
    demand.output(job.data().size() * sampleBytes(operands.type()));
    const auto make = combination == Combination::SwapPhase
                          ? swappingPhase(operands, job.transform().axes, demand)
                          : byValue(operands, demand);
    return [this, &job, make, precision = operands.precision](Workbench& bench) {
      bench.progress().report("Combining", 0);
      Report report = combination == Combination::SwapPhase ? reportOn(job) : Report();
      report.image = make(bench);
      placeLike(report.image, job.data());
      // A product of spectra can be transformed back.
      if (combination != Combination::SwapPhase) report.image.spectrum = job.data().spectrum;
      report.values.push_back({"shape", "shape", "", report.image.shape()});
      report.values.push_back({.key = "precision", .data = nameOf(precision)});
      return report;
    };
  }

  std::function<Array(Workbench&)> byValue(const Operands& operands, Demand& demand) const {
    const Shape shape = operands.sources[0].array.shape();
    expectTransforms(demand, shape, 0.5);
    return [=, this, values = demand.buffer<std::byte>(elementCount(shape) * sampleBytes(operands.type())),
            sums = demand.exchange<double>(1)](Workbench& bench) {
      const auto samplesOf = [&](int which) {
        const WorkGrid::Content content = operands.content(bench, which);
        return Samples{content.samples, content.type, overFourAxes(content.strides, Index{0})};
      };
      return bench.bring(shape, operands.type(), bench[values], [&](void* out) {
        visitValue(operands.precision, !isComplex(operands.type()), [&]<class Value>(Value) {
          const Block<Value> target{
              static_cast<Value*>(out), {overFourAxes(shape, 1)}, static_cast<int>(shape.back())};
          bench.run(CombineValues<Value>{samplesOf(0),
                                         samplesOf(1),
                                         static_cast<Arithmetic>(combination),
                                         conjugates,
                                         epsilon,
                                         target,
                                         {bench[sums], 1}});
        });
        const double zeros = combination == Combination::Divide ? bench.fetch(bench[sums], 1).front() : 0;
        if (zeros > 0) fail("{} of the values would be divided by zero; give a small --epsilon", zeros);
      });
    };
  }

  std::function<Array(Workbench&)> swappingPhase(const Operands& operands, const std::vector<int>& axes,
                                                 Demand& demand) const {
    if (conjugates && isComplex(operands.sources[1].array.type()))
      fail("swap-phase takes B as it is; leave --conjugate out");
    const Shape shape = operands.sources[0].array.shape();
    const WorkGrid grid(demand, shape, axes, operands.precision, !isComplex(operands.type()));
    expectTransforms(demand, shape, 3);
    return [=, buffers = std::array{grid.reserve(demand), grid.reserve(demand)}](Workbench& bench) {
      for (const int which : {0, 1})
        grid.transform(bench, operands.content(bench, which), Beyond::Zero, bench[buffers[which]]);
      grid.multiply(bench, bench[buffers[0]], grid, bench[buffers[1]], Product::Phase);
      grid.inverse(bench, bench[buffers[0]]);
      return grid.take(bench, bench[buffers[0]], resolveRanges({}, shape));
    };
  }
};

}  // namespace

Method combineMethod() { return methodOf<Combine>(); }

}  // namespace fscope
