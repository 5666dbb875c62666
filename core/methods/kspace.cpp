#include "core/data/axes.h"
#include "core/kernels/coils.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/fields.h"
#include "core/pipeline/filter.h"

namespace fscope {
namespace {

/// fftshift(ifftn(ifftshift(k))) of each coil, and the root sum of their squares.
struct KSpace {
  static constexpr MethodInfo info{
      .about = {"kspace", "k-space", "The centred, coil-combined image of MRI k-space"},
      .example = "kspace scan.h5 --window hamming --pad 512 -o image.nii",
      .stepFlags = "--axes",
      .image = "image",
      .measures = false,
      .aim = MethodInfo::Aim::MakeImage,
      .choosesAxes = true,
      .takesKSpace = true,
      .sample = "kspace"};

  std::vector<int> coils;
  bool separate = false;
  WindowKind window = WindowKind::None;
  Shape padding;
  UndersampleStep lines{.factor = 1};

  void parameters(Parameters& declare) {
    declare("coils", coils,
            {.none = "auto", .help = "The axis of the coils. auto is the last that is not transformed"});
    declare("separate", separate, {.help = "Combine nothing: all other axes are slices or frames"});
    declare("window", window,
            {.label = "Apodise", .help = "Taper k-space, against ringing", .example = "hamming"});
    declare("pad", padding,
            {.label = "Zero fill",
             .none = "",
             .help = "Fill k-space with zeros to this shape, such as 512x512",
             .example = "160"});
    lines.parameters(declare);
  }

  void check() const {
    lines.check();
    require(coils.size() < 2, "the coils lie along one axis");
    require(coils.empty() || !separate, "either name the axis of the coils, or leave them separate");
  }

  Job inverseOf(const Job& job) const {
    const Array& data = job.data();
    auto transform = job.recipe().findOr<TransformStep>();
    if (transform.axes.empty()) transform.axes = axesFrom(std::max(0, data.rank() - 2), data.rank());
    Recipe recipe = Recipe()
                        .add(TransformStep{.axes = transform.axes, .precision = transform.precision})
                        .add(WindowStep{window});
    recipe.add(job.recipe().findOr(InverseStep::centred()));
    if (!padding.empty()) recipe.add(PadStep{padding});
    if (lines.factor > 1) recipe.add(lines);
    if (!isComplex(data.type()))
      fail(
          "k-space is complex, and these data are real; if they are a magnitude, the image cannot be had "
          "from them");
    Job inverse(data, recipe);
    if (inverse.transform().real)
      fail("these data are the spectrum of a real image; transform them back (fft --inverse)");
    return inverse;
  }

  /// -1 for none.
  int coilAxisOf(const Job& job) const {
    int axis = job.data().rank() - 1;
    if (coils.empty()) {
      while (axis >= 0 && job.transform().transforms(axis)) --axis;
      return separate ? -1 : axis;
    }
    axis = resolveAxes(coils, job.data().calibration).front();
    if (job.transform().transforms(axis))
      fail("{} cannot both hold the coils and be transformed; name the axes of k-space (--axes)",
           axisName(axis, job.data().rank()));
    return axis;
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const Job job = inverseOf(*inputs.job);
    const Transform& transform = job.transform();
    const int rank = job.data().rank(), coilAxis = coilAxisOf(job);
    std::vector<int> staying = axesFrom(0, rank);
    std::erase(staying, coilAxis);
    const Shape shape = alongAxes(transform.signalShape, staying);
    const Index coilCount = coilAxis < 0 ? 1 : transform.signalShape[coilAxis];
    const SampleType type = floatingType(transform.precision, false);
    const Filtered images(demand, job, Layer::Result);
    const auto combined = demand.buffer<std::byte>(elementCount(shape) * sampleBytes(type));
    demand.output(combined.count());
    return [=, this](Workbench& bench) {
      const auto combine = [&](void* out) {
        visitPrecision(job.transform().precision, [&]<class Real>(Real) {
          const Samples signal = signalField<Real>(images.geometry(), images.on(bench), 1).samples;
          const std::vector<Index> strides(signal.strides.end() - rank, signal.strides.end());
          bench.run(CombineCoils<Real>{
              signal.as<Complex<Real>>(),
              overFourAxes(alongAxes(strides, staying), Index{0}),
              coilAxis < 0 ? 0 : strides[coilAxis],
              static_cast<int>(coilCount),
              images.geometry().inverseScale(),
              {static_cast<Real*>(out), {overFourAxes(shape, 1)}, static_cast<int>(shape.back())}});
        });
      };
      Report report{.values = {{"axes", "axes", "", axisNamesOf(job)}, {"coils", "coils", "", coilCount}},
                    .image = bench.bring(shape, type, bench[combined], combine)};
      report.image.calibration = alongAxes(job.calibration(), staying);
      if (coils.empty() && coilAxis >= 0)
        report.notices.push_back(
            fmt::format("{} was taken for {} coils; --coils names another axis, and --separate none",
                        axisName(coilAxis, rank), coilCount));
      return report;
    };
  }
};

}  // namespace

Method kSpaceMethod() { return methodOf<KSpace>(); }

}  // namespace fscope
