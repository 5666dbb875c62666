#include <numbers>

#include "core/data/recycler.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Convolutions);

/// By the sum itself, over the last axes. With `sign` -1 it is the correlation.
Array naiveConvolution(const Array& data, const Array& kernel, const std::string& edges, Index sign = 1) {
  const int missing = data.rank() - kernel.rank();
  return tabulated(data.shape(), SampleType::Complex128, [&](const Indices& at) {
    Number sum;
    Indices from = at;
    forEachIndex(kernel.shape(), [&](const Indices& offset, Index index) {
      for (int axis = missing; axis < data.rank(); ++axis) {
        const Index length = data.shape()[axis],
                    place = at[axis] - sign * (offset[axis - missing] - kernel.shape()[axis - missing] / 2);
        if (edges == "zero" && (place < 0 || place >= length)) return;
        from[axis] =
            edges == "wrap" ? (place + 4 * length) % length : std::clamp<Index>(place, 0, length - 1);
      }
      sum += kernel.at(index) * valueAt(data, from);
    });
    return sum;
  });
}

Array mapped(const Array& first, const Array& second, const std::function<Number(double, double)>& combine) {
  return tabulated(first.shape(), SampleType::Float64, [&](const Indices& at) {
    return combine(valueAt(first, at).real(), valueAt(second, at).real());
  });
}

Array unitSum(const Array& psf) {
  return scaled(psf, 1 / naiveDft(psf.reshaped({psf.size()}), {0}).at(0).real());
}

const std::vector<std::pair<Shape, Shape>> shapePairs{
    {{20, 23}, {5, 4}}, {{7, 10, 9}, {3, 4, 5}}, {{3, 11, 14}, {6, 3}}, {{4, 13, 12}, {5, 3, 3}}};

TEST_P(Convolutions, EqualTheSumAtEveryKindOfEdge) {
  for (const auto& [shape, kernelShape] : shapePairs) {
    for (const char* edges : {"zero", "wrap", "extend"}) {
      for (const auto& [type, kernelType] : {std::pair(SampleType::UInt16, SampleType::Float32),
                                             {SampleType::Float64, SampleType::Complex128}}) {
        const Array data = noise(shape, type), kernel = noise(kernelShape, kernelType, 2);
        EXPECT_TRUE(
            isClose(measure(methodNamed("convolve").with("edges", edges), Job(data, {}), kernel, true).image,
                    naiveConvolution(data, kernel, edges), type == SampleType::Float64 ? 1e-12 : 1e-5))
            << edges << " " << formatShape(shape);
      }
    }
  }
}

TEST_P(Convolutions, ALargeResultLeavesItsPaddedBufferWhole) {
  if (isInSlabs()) GTEST_SKIP() << "the buffers are the host's";
  const auto recycler =
      std::make_shared<Recycler>([&](void* host, Index bytes) { return engine().pin(host, bytes); });
  const Recycler::Use recycling(*recycler);
  for (const Shape& shape : {Shape{1021, 1033}, Shape{67, 131, 127}}) {
    const Array data = noise(shape, SampleType::Float32);
    const Array one = tabulated(Shape(shape.size(), 3), SampleType::Float32, [](const Indices& at) {
      return std::ranges::count(at, 1) == std::ssize(at) ? 1 : 0;
    });
    // The second goes to pinned memory.
    for (const double factor : {1, 2}) {
      const Array kernel = scaled(one, factor).converted(SampleType::Float32);
      const Array found = measure("convolve", Job(data, {}), kernel, true).image;
      const auto isScaled = [=](float own, float given) { return std::abs(own - factor * given) < 1e-4; };
      EXPECT_TRUE(std::ranges::equal(found.values<float>(), data.values<float>(), isScaled))
          << formatShape(shape);
    }
  }
}

TEST_P(Convolutions, AKernelOfAnotherSpacingKeepsItsSumAndItsWidth) {
  Array point = tabulated({41, 41}, SampleType::Float64,
                          [](const Indices& at) { return at == Indices{20, 20} ? 1 : 0; });
  point.calibration = parseSpacing("100,100nm");
  Array kernel = tabulated({13, 76}, SampleType::Float64, [](const Indices& at) {
    return std::exp(-(std::pow(0.16 * static_cast<double>(at[0] - 6), 2) +
                      std::pow(0.03 * static_cast<double>(at[1] - 38), 2)) /
                    (2 * 0.25 * 0.25));
  });
  kernel.calibration = parseSpacing("0.16,0.03um");
  const Report report = measure("convolve", Job(point, {}), kernel, true);
  EXPECT_THAT(report.notices, ::testing::Contains(::testing::HasSubstr("resampled")));
  double sum = 0;
  std::array<double, 2> middle{}, variance{};
  forEachIndex({41, 41}, [&](const Indices& at, Index index) {
    sum += report.image.at(index).real();
    for (const int axis : {0, 1}) {
      middle[axis] += report.image.at(index).real() * static_cast<double>(at[axis] - 20);
      variance[axis] += report.image.at(index).real() * std::pow(at[axis] - 20, 2);
    }
  });
  EXPECT_NEAR(sum, 2 * std::numbers::pi * 0.25 * 0.25 / (0.16 * 0.03), 0.01);
  for (const int axis : {0, 1}) {
    EXPECT_NEAR(middle[axis] / sum, 0, 1e-3);
    EXPECT_NEAR(std::sqrt(variance[axis] / sum), 2.5, 0.1);
  }
}

TEST_P(Convolutions, RichardsonLucyFollowsItsDefinition) {
  for (const auto& [shape, psfShape] : shapePairs) {
    const Array counts = mapped(noise(shape, SampleType::UInt8), noise(shape, SampleType::UInt8, 3),
                                [](double a, double b) { return 5 + a * b; });
    const Array psf = noise(psfShape, SampleType::UInt8, 2), h = unitSum(psf);
    for (const bool extends : {false, true}) {
      // The data lie in the middle of a wider field, which is 0 elsewhere.
      Shape wide = shape;
      std::vector<Range> box = resolveRanges({}, shape);
      for (std::size_t axis = shape.size() - psfShape.size(); axis < shape.size() && extends; ++axis) {
        wide[axis] += 6;
        box[axis] = {3, 3 + shape[axis]};
      }
      const Array y = tabulated(wide, SampleType::Float64, [&](Indices at) {
        for (std::size_t axis = 0; axis < at.size(); ++axis) at[axis] -= box[axis].begin;
        return std::ranges::equal(at, shape,
                                  [](Index place, Index length) { return place >= 0 && place < length; })
                   ? valueAt(counts, at)
                   : 0;
      });
      const std::string edges = extends ? "zero" : "wrap";
      const double floor = extends ? std::ranges::min(counts.values<double>()) : 0;
      const Array coverage =
          naiveConvolution(mapped(y, y, [](double a, double) { return a > 0 ? 1 : 0; }), h, edges, -1);
      Array x = mapped(y, y, [](double, double) { return 100; }), before = x;
      for (int k = 0; k < 4; ++k) {
        const double a = extends ? std::max(0.0, (k - 1.0) / (k + 2)) : 0;
        const Array start = mapped(
            x, before, [&](double now, double last) { return std::max(floor, now + a * (now - last)); });
        const Array ratio = mapped(y, naiveConvolution(start, h, edges),
                                   [](double data, double blurred) { return data > 0 ? data / blurred : 0; });
        const Array factor = mapped(naiveConvolution(ratio, h, edges, -1), coverage,
                                    [](double sum, double share) { return share > 0.01 ? sum / share : 0; });
        before = std::exchange(
            x, mapped(start, factor, [&](double value, double by) { return std::max(floor, value * by); }));
      }
      const Method method = methodNamed("deconvolve")
                                .with("iterations", "4")
                                .with("edges", extends ? "extend" : "wrap")
                                .with("accelerate", extends ? "yes" : "no");
      EXPECT_TRUE(isClose(measure(method, Job(counts, {}), psf, true).image, x.cropped(box), 1e-10))
          << formatShape(shape) << edges;
    }
  }
}

TEST_P(Convolutions, MoreIterationsGoOnFromTheLastEstimate) {
  const Job job(noise({19, 24}, SampleType::UInt8), {});
  const Method method = methodNamed("deconvolve").with("psf_sigma", "1px").with("accelerate", "yes");
  const Array direct = Engine({.device = "cpu"}).measure(method.with("iterations", "7"), {job}).image;
  for (const auto& [before, rounds] : {std::pair("4", 3), {"9", 7}}) {
    measure(method.with("iterations", before), job);
    int counted = 0;
    const Progress counting{
        .listener = [&](std::string_view stage, double) { counted += stage == "Deconvolving" ? 1 : 0; }};
    EXPECT_TRUE(
        isClose(engine().measure(method.with("iterations", "7"), {job}, counting).image, direct, 1e-5));
    EXPECT_EQ(counted, rounds);
  }
}

TEST_P(Convolutions, WienerFollowsItsDefinition) {
  for (const auto& [shape, psfShape] : {shapePairs[0], shapePairs[1]}) {
    const Array data = noise(shape, SampleType::Float64), psf = noise(psfShape, SampleType::UInt8, 2);
    const std::vector<int> axes = shape.size() == 2 ? std::vector{0, 1} : std::vector{0, 1, 2};
    const Array point = tabulated(shape, SampleType::Float64,
                                  [](const Indices& at) { return std::ranges::max(at) == 0 ? 1 : 0; });
    const Array y = naiveDft(data, axes), h = naiveDft(naiveConvolution(point, unitSum(psf), "wrap"), axes);
    const Array x = tabulated(shape, SampleType::Complex128, [&, &shape = shape](const Indices& at) {
      double bend = 0;
      for (const int axis : axes)
        bend += 2 - 2 * std::cos(2 * std::numbers::pi * static_cast<double>(at[axis]) /
                                 static_cast<double>(shape[axis]));
      return valueAt(y, at) * std::conj(valueAt(h, at)) / (std::norm(valueAt(h, at)) + 0.03 * bend * bend) /
             static_cast<double>(data.size());
    });
    const Method method =
        methodNamed("deconvolve").with("method", "wiener").with("edges", "wrap").with("balance", "0.03");
    EXPECT_TRUE(isClose(measure(method, Job(data, {}), psf, true).image, naiveDft(x, axes, 1), 1e-12));
  }
}

TEST_P(Convolutions, ASlopeDoesNotRingAtItsBorders) {
  const Array slope = tabulated({40, 51}, SampleType::Float32, [](const Indices& at) {
    return static_cast<double>(100 + 3 * at[0] + 4 * at[1]);
  });
  for (const char* name : {"rl", "wiener"}) {
    const Method method = methodNamed("deconvolve").with("method", name).with("psf_sigma", "1.5,2px");
    EXPECT_TRUE(isClose(measure(method, Job(slope, {}), {}, true).image, slope, 0.01)) << name;
    EXPECT_FALSE(isClose(measure(method.with("edges", "wrap"), Job(slope, {}), {}, true).image, slope, 0.1))
        << name;
  }
}

TEST(Deconvolutions, InTilesHaveNoSeamsAndKeepToTheLimit) {
  const Array speckle = noise({150, 331}, SampleType::UInt8);
  const Job job(speckle, {});
  for (const char* name : {"rl", "wiener"}) {
    const Method method = methodNamed("deconvolve").with("method", name).with("psf_sigma", "2px");
    const Array whole = Engine({.device = "cpu"}).measure(method, {job}).image;
    EngineOptions options = FakeGpu::make()->options();
    options.device = "cuda";
    options.memoryLimit = 700'000;
    Engine engine(options);
    const Report tiled = engine.measure(method, {job});
    EXPECT_GT(tiled.get<Index>("tiles"), 2);
    EXPECT_EQ(engine.allRuns().slabs, 1);
    EXPECT_LE(engine.allRuns().recordedPeakBytes, 700'000);
    for (Index at = 0; at < whole.size(); ++at)
      ASSERT_NEAR(tiled.image.at(at).real(), whole.at(at).real(), 0.25) << name;
  }
}

TEST(Deconvolutions, NameWhatDoesNotSuit) {
  Engine engine({.device = "cpu"});
  const Array counts = noise({12, 13}, SampleType::UInt8), psf = noise({3, 3}, SampleType::UInt8);
  const auto deconvolving = [&](const Array& data, const Array& spread) {
    return [&engine, data, spread] { engine.measure(methodNamed("deconvolve"), {Job(data, {}), {spread}}); };
  };
  EXPECT_THAT(deconvolving(counts, scaled(psf, 0).converted(SampleType::Float32)),
              failsWith("sums to nothing"));
  EXPECT_THAT(deconvolving(psf, counts), failsWith("larger than the data"));
  EXPECT_THAT(deconvolving(noise({12, 13}, SampleType::Float32), psf), failsWith("go down to -0.9"));
  EXPECT_THAT(deconvolving(counts, noise({3, 3, 3}, SampleType::UInt8)), failsWith("3 axes"));
  EXPECT_THAT(deconvolving(counts, {}), failsWith("--psf-sigma"));
}

}  // namespace
}  // namespace fscope::testing
