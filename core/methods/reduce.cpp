#include "core/kernels/reduce.h"

#include <algorithm>

#include "core/data/axes.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/frame_groups.h"
#include "core/pipeline/geometry.h"

namespace fscope {
namespace {

enum class Reduction { Sum, Mean, Max, Std, Rss };

std::span<const std::string_view> namesOf(Reduction) {
  static constexpr std::string_view names[] = {"sum", "mean", "max", "std", "rss"};
  return names;
}

/// A region is folded twice: onto enough totals to keep a device busy, and those onto one for each value.
struct Folding {
  Folding(Demand& demand, const Array& data, const Region& region, const std::vector<int>& axes,
          Reduction reduction)
      : data(data), groups(demand, data, region, axes.front() == 0) {
    for (int axis = 0; axis < data.rank(); ++axis) {
      whole.push_back(region[axis].length());
      folded.push_back(std::ranges::count(axes, axis) > 0 ? 1 : whole.back());
    }
    partial = folded;
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      // Neighbours in memory are read together.
      const Index least = *axis == data.rank() - 1 ? std::min<Index>(32, whole.back() / 16) : 1;
      partial[*axis] = std::clamp<Index>(std::max(least, (1 << 17) / elementCount(partial)), 1, whole[*axis]);
    }
    const Index bytes = sampleBytes(totalType());
    totals.push_back(demand.buffer<std::byte>(elementCount(folded) * bytes));
    totals.push_back(reduction == Reduction::Std ? demand.buffer<std::byte>(elementCount(folded) * bytes)
                                                 : totals[0]);
    totals.push_back(demand.buffer<std::byte>(partial == folded ? 0 : elementCount(partial) * bytes));
  }

  SampleType totalType() const { return floatingType(Precision::Double, isComplex(data.type())); }
  double count() const {
    return static_cast<double>(elementCount(whole)) / static_cast<double>(elementCount(folded));
  }

  /// Squares go to the second totals. With `centred` they are taken about the means of the first.
  template <class Value>
  Samples fold(Workbench& bench, FoldTerm term, double scale, bool centred) const {
    using Total = TotalOf<Value>;
    std::byte* target = bench[totals[term == FoldTerm::Squares ? 1 : 0]];
    std::byte* between = partial == folded ? target : bench[totals[2]];
    std::vector<Index> centreStrides = denseStrides(folded);
    for (std::size_t axis = 0; axis < folded.size(); ++axis) centreStrides[axis] *= folded[axis] > 1 ? 1 : 0;
    groups.forEach(bench, [&](const Samples& samples, const Position& extents, bool isFirst) {
      bench.run(Fold<Value>{samples, extents, reinterpret_cast<Total*>(between), overFourAxes(partial, 1),
                            term, centred ? reinterpret_cast<const Total*>(bench[totals[0]]) : nullptr,
                            overFourAxes(centreStrides, Index{0}), count(), scale, !isFirst});
    });
    if (between != target) {
      bench.run(Fold<Total>{denseSamples(between, totalType(), partial), overFourAxes(partial, 1),
                            reinterpret_cast<Total*>(target), overFourAxes(folded, 1),
                            term == FoldTerm::Largest ? term : FoldTerm::Sum});
    }
    return denseSamples(target, totalType(), folded);
  }

  Array data;
  FrameGroups groups;
  Shape whole, partial, folded;
  std::vector<Demand::Piece<std::byte>> totals;  ///< Sums or maxima; squares; those of the first fold.
};

struct Reduce {
  static constexpr MethodInfo info{
      .about = {"reduce", "Reduce",
                "The sum, mean, maximum, standard deviation or root sum of squares along axes"},
      .example = "reduce coils.npy --axes z --op rss -o image.tif",
      .stepFlags = "--roi",
      .image = "reduction",
      .measures = false,
      .aim = MethodInfo::Aim::MakeImage,
      .pieces = MethodInfo::Pieces::Always};

  std::vector<int> axes;
  Reduction reduction = Reduction::Mean;

  void parameters(Parameters& declare) {
    declare("axes", axes, {.none = "first", .help = "The axes that go, by name or index", .example = "z"});
    declare("op", reduction,
            {.label = "Operation", .help = "rss is the root sum of squares", .example = "std"});
  }

  void compute(Workbench& bench, const Folding& folding, SampleType type, void* out) const {
    const Array& data = folding.data;
    const bool takesRoot = reduction == Reduction::Std || reduction == Reduction::Rss;
    const double largest = takesRoot && isDouble(data.type()) ? data.bounds().magnitude() : 0;
    const double scale = std::isnormal(largest) ? std::ldexp(1, -std::ilogb(largest)) : 1;
    const bool singleHolds = Samples{.type = data.type()}.areSingle();
    Samples totals;
    visitValue(singleHolds ? Precision::Single : Precision::Double, !isComplex(data.type()),
               [&]<class Value>(Value) {
                 if (reduction != Reduction::Rss)
                   totals = folding.fold<Value>(
                       bench, reduction == Reduction::Max ? FoldTerm::Largest : FoldTerm::Sum, 1, false);
                 if (takesRoot)
                   totals = folding.fold<Value>(bench, FoldTerm::Squares, scale, reduction == Reduction::Std);
               });
    const double divisor = reduction == Reduction::Mean || reduction == Reduction::Std ? folding.count() : 1;
    visitValue(isDouble(type) ? Precision::Double : Precision::Single, !isComplex(type),
               [&]<class Value>(Value) {
                 bench.run(FinishFold<Value>{totals, overFourAxes(folding.folded, 1),
                                             static_cast<Value*>(out), divisor, takesRoot, scale});
               });
  }

  Report run(Lab& lab, const MethodInputs& inputs) const {
    const Job& job = *inputs.job;
    if (!axes.empty() && resolveAxes(axes, job.calibration()).front() != 0) job.data().fetch(lab.progress());
    Demand demand;
    return runPlanned(lab, job, demand, plan(inputs, demand));
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const Job& job = *inputs.job;
    const Array& data = job.data();
    const Region region = resolveRanges(job.recipe().findOr<RegionStep>().ranges, data.shape());
    const std::vector<int> going = axes.empty() ? std::vector{0} : resolveAxes(axes, data.calibration);
    std::vector<int> staying;
    for (int axis = 0; axis < data.rank(); ++axis) {
      if (std::ranges::count(going, axis) == 0) staying.push_back(axis);
    }
    const Folding folding(demand, data, region, going, reduction);
    const bool staysComplex =
        isComplex(data.type()) && (reduction == Reduction::Sum || reduction == Reduction::Mean);
    const SampleType type = floatingType(job.transform().precision, staysComplex);
    const auto values = demand.buffer<std::byte>(elementCount(folding.folded) * sampleBytes(type));
    demand.output(values.count());
    return [=, this, &data](Workbench& bench) {
      Report report{.image =
                        bench.bring(staying.empty() ? Shape{1} : alongAxes(folding.whole, staying), type,
                                    bench[values], [&](void* out) { compute(bench, folding, type, out); })};
      if (!staying.empty()) {
        report.image.calibration = alongAxes(data.calibration, staying);
        if (data.placement.fits(data.rank()))
          report.image.placement = placementOfRegion(data, region).withAxes(staying);
      }
      report.values = {{"axes", "reduced axes", "", axisNames(going, data.rank())},
                       {"shape", "shape", "", report.image.shape()}};
      if (isComplex(data.type()) && reduction == Reduction::Max)
        report.notices.emplace_back("the maximum of complex values is that of their magnitudes");
      return report;
    };
  }
};

}  // namespace

Method reduceMethod() { return methodOf<Reduce>(); }

}  // namespace fscope
