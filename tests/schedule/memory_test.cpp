#include "core/pipeline/spectrum.h"
#include "core/schedule/passes.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Predictions);

std::vector<Recipe> variedRecipes() {
  return {{},
          Recipe().add(WindowStep{WindowKind::Periodic}).add(DetrendStep{Trend::Plane}).add(PadStep{}),
          Recipe().add(TransformStep{Basis::Cosine, {0, 2}}).add(KeepLargestStep{}),
          Recipe().add(TransformStep{.basis = Basis::Cosine, .block = 8}).add(RingStep{4}),
          withPart(Recipe().add(TransformStep{.axes = {1, 2}}).add(WindowStep{}).add(AverageStep{16, true}),
                   Part::Psd),
          Recipe().add(SpotStep{{2, 3}}).add(WindowStep{})};
}

Report planOf(Engine& engine, const Shape& shape, const Method& plan = methodNamed("plan")) {
  return engine.measure(plan.with("shape", formatShape(shape)), {});
}

/// Of a float array over all of its axes.
Needs needsOf(const Shape& shape) {
  TransformStep all;
  while (all.axes.size() < shape.size()) all.axes.push_back(static_cast<int>(all.axes.size()));
  const Job job(Array(shape, SampleType::Float32, nullptr), Recipe().add(all));
  Demand demand;
  const Spectrum spectrum(demand, job.data(), job.transform());
  return demand.needs();
}

EngineOptions limitedTo(EngineOptions options, Index bytes) {
  options.memoryLimit = bytes;
  return options;
}

TEST_P(Predictions, ThePredictedPeakIsTheRecordedOne) {
  const Array data = noise({12, 30, 67}, SampleType::UInt16);
  for (const Recipe& recipe : variedRecipes()) {
    SetUp();
    output(data, recipe);
    EXPECT_EQ(engine().memory().ours.peak, engine().lastRun().predictedPeakBytes);
    EXPECT_EQ(engine().lastRun().slabs > 1,
              GetParam().ends_with("slabs") && Job(data, recipe).transform().block == 0);
    engine().forget(data);
    EXPECT_EQ(engine().memory().ours.current, 0);
  }
  SetUp();
  const auto planned =
      planOf(engine(), data.shape(), methodNamed("plan").with("dtype", "uint16").with("verify", "yes"))
          .get<Index>("peak_bytes");
  EXPECT_EQ(engine().memory().ours.allocations, 0);
  measure("verify", Job(data, {}));
  EXPECT_EQ(engine().memory().ours.peak, planned);
}

TEST(Memory, SlabbedEqualsWholeUnderAnyLimit) {
  for (const Shape& shape : {Shape{97, 131}, Shape{23, 29, 31}, Shape{7, 11, 13, 17}}) {
    const Job job(noise(shape, SampleType::Float64), Recipe().add(SpotStep{{2, 3}}));
    const Array whole = Engine({.device = "cpu"}).output(job);
    for (Index limit = 8000; limit < 400'000; limit = limit * 3 / 2) {
      const auto gpu = FakeGpu::make();
      Engine engine(limitedTo(gpu->options(), limit));
      EXPECT_TRUE(isClose(engine.output(job), whole)) << formatShape(shape) << " in " << limit;
      EXPECT_GT(engine.lastRun().slabs, 1);
      EXPECT_LE(gpu->peakBytes, limit);
    }
  }
}

TEST(Memory, AFailureAtEachAllocationAndEachPlanLeaksNothingAndChangesNothing) {
  const Array data = noise({12, 30, 19}, SampleType::Float32);
  for (const Recipe& recipe : variedRecipes()) {
    const Job job(data, recipe);
    const Array expected = Engine({.device = "cpu"}).output(job);
    for (const Index limit : {0, 100'000}) {
      for (const bool failsPlan : {false, true}) {
        for (Index number = 1, count = 1; number <= count; ++number) {
          const auto gpu = FakeGpu::make();
          (failsPlan ? gpu->failPlan : gpu->failAllocation) = number;
          EXPECT_TRUE(isClose(Engine(limitedTo(gpu->options(), limit)).output(job), expected));
          EXPECT_EQ(gpu->liveBytes, 0);
          EXPECT_EQ(gpu->livePlans, 0);
          count = failsPlan ? gpu->plansMade : gpu->allocations;
        }
      }
    }
  }
}

TEST(Memory, WhenAnotherProgramTakesMemoryTheJobShrinksAndOnlyThenFails) {
  const Job job(noise({40, 50, 60}, SampleType::Float32), {});
  const Array expected = naiveDft(job.data(), {0, 1, 2});
  for (Index number = 1; number <= 4; ++number) {
    const auto gpu = FakeGpu::make(4'000'000);
    gpu->seizeAtAllocation = number;
    gpu->seizeBytes = 3'500'000;
    Engine engine(gpu->options());
    EXPECT_TRUE(isClose(engine.output(job), expected));
    EXPECT_GT(engine.lastRun().slabs, 1);
    engine.forgetAll();
    gpu->takenByOthers = gpu->capacity - 100;
    EXPECT_THAT([&] { engine.output(job); }, failsWith("only 100 B"));
    gpu->takenByOthers = 0;
    EXPECT_TRUE(isClose(engine.output(job), expected));
  }
}

TEST(Memory, AThousandRandomOpensTransformsAndClosesStayRight) {
  const auto gpu = FakeGpu::make(400'000);
  Engine engine(gpu->options());
  Engine reference({.device = "cpu"});
  const std::vector<Recipe> recipes = variedRecipes();
  std::vector<Array> open;
  std::mt19937 generator(7);
  for (int action = 0; action < 1000; ++action) {
    if (open.empty() || (open.size() < 8 && generator() % 4 == 0)) {
      open.push_back(
          noise({2 + static_cast<Index>(generator() % 6), 17, 16 + static_cast<Index>(generator() % 3)},
                SampleType::Float64, action));
      continue;
    }
    const auto file = open.begin() + static_cast<Index>(generator() % open.size());
    if (generator() % 5 == 0) {
      engine.forget(*file);
      open.erase(file);
      continue;
    }
    const Job job(*file, recipes[generator() % recipes.size()]);
    ASSERT_TRUE(isClose(engine.output(job), reference.output(job))) << action;
    reference.forgetAll();
    ASSERT_LE(gpu->livePlans, 32);
  }
  EXPECT_GT(gpu->plansMade, 32);
  for (const Array& file : open) engine.forget(file);
  EXPECT_EQ(gpu->liveBytes, 0);
}

TEST(Memory, OnlyWhatChangedRunsAgain) {
  const auto gpu = FakeGpu::make();
  Engine engine(gpu->options());
  const Array data = noise({64, 48}, SampleType::Float32);
  engine.output(Job(data, Recipe().add(SpotStep{{5, 5}})));
  const Index allocations = gpu->allocations, plans = gpu->plansMade, transforms = gpu->transforms;
  engine.output(Job(data, Recipe().add(SpotStep{{6, 5}}).add(WedgeStep{})));
  engine.output(Job(data, {}));
  EXPECT_EQ(gpu->transforms, transforms + 1);
  EXPECT_EQ(gpu->allocations, allocations);
  engine.output(Job(noise({64, 48}, SampleType::UInt8), {}));
  EXPECT_EQ(gpu->plansMade, plans);
  EXPECT_EQ(engine.memory().plans.front().hits, 1);
}

TEST(Memory, ACancelAtAnyStageLeavesNothingHalfDone) {
  const Job job(noise({23, 29, 31}, SampleType::Float32), Recipe().add(RingStep{4}));
  const Array expected = Engine({.device = "cpu"}).output(job);
  for (const int stopAt : {0, 1, 2, 5, 20, 40}) {
    Engine engine(limitedTo(FakeGpu::make()->options(), 100'000));
    std::stop_source source;
    int reports = 0;
    const Progress progress{source.get_token(), [&](std::string_view, double) {
                              if (reports++ == stopAt) source.request_stop();
                            }};
    EXPECT_THROW(engine.output(job, progress), Cancelled);
    EXPECT_TRUE(isClose(engine.output(job), expected));
  }
}

TEST(Schedules, HoldAboveTwoToThe31Elements) {
  for (const Shape& shape : {Shape{2048, 2048, 2048}, Shape{70001, 65537}, Shape{300, 301, 302, 303}}) {
    const Schedule schedule = makeSchedule(
        needsOf(shape), {.device = "described", .budgetBytes = 4'000'000'000, .hostBytes = Index{1} << 50});
    ASSERT_TRUE(schedule.canRun() && !schedule.fits);
    EXPECT_EQ(schedule.needs.inputBytes, 4 * elementCount(shape));
    EXPECT_EQ(schedule.needs.spectrumBytes,
              8 * (elementCount(shape) / shape.back()) * (shape.back() / 2 + 1));
    EXPECT_LE(schedule.peakBytes, 4'000'000'000);
    Index transformed = 1;
    for (const Pass& pass : splitIntoPasses(schedule.needs.transforms.front(), schedule.slabLimit)) {
      Index covered = 0;
      for (Index slab = 0; slab < pass.slabs(); ++slab) {
        ASSERT_LE(pass.slab(slab).layout.bytes(), schedule.slabBytes);
        covered += pass.slab(slab).layout.bytes();
      }
      EXPECT_EQ(covered, schedule.needs.spectrumBytes);
      transformed *= elementCount(pass.layout.lengths);
    }
    EXPECT_EQ(transformed, elementCount(shape));
  }
}

TEST(Schedules, NoRealTransformWithAnOddLastAxisHasMoreThanTwoToThe32Samples) {
  const auto lengthsOf = [](const Shape& shape) {
    std::vector<Shape> lengths;
    for (const FftLayout& layout : wholeLayouts(needsOf(shape))) lengths.push_back(layout.lengths);
    return lengths;
  };
  EXPECT_EQ(lengthsOf({1701, 1701, 1701}), (std::vector<Shape>{{1701, 1701}, {1701}}));
  EXPECT_EQ(lengthsOf({65625, 65625}), (std::vector<Shape>{{65625}, {65625}}));
  EXPECT_EQ(lengthsOf({1701, 1701, 1700}).size(), 1U);
  EXPECT_EQ(lengthsOf({1575, 1575, 1575}).size(), 1U);
}

TEST(Memory, WhatWasMadeFromAnArrayGoesWithItAndServesTheNext) {
  const auto gpu = FakeGpu::make();
  Engine engine(gpu->options());
  engine.output(Job(noise({64, 48}, SampleType::Float32), {}));
  const Index allocations = gpu->allocations, bytes = gpu->liveBytes;
  const Array next = noise({64, 48}, SampleType::Float32, 2);
  EXPECT_TRUE(isClose(engine.output(Job(next, {})), naiveDft(next, {0, 1})));
  EXPECT_EQ(gpu->allocations, allocations);
  EXPECT_EQ(gpu->liveBytes, bytes);
}

TEST(Memory, BorrowedSamplesThatWereChangedInPlaceGetNoStaleResult) {
  std::vector<double> samples{1, 2, 3, 4};
  Array data({4}, SampleType::Float64, {reinterpret_cast<std::byte*>(samples.data()), [](std::byte*) {}});
  Engine engine(FakeGpu::make()->options());
  EXPECT_EQ(engine.output(Job(data, {})).at(0), 10.0);
  samples[0] = 5;
  data.renew();
  EXPECT_EQ(engine.output(Job(data, {})).at(0), 14.0);
}

TEST(Schedules, WhatTheHostCannotHoldIsRefusedWithItsNumbers) {
  Engine engine(FakeGpu::make()->options());
  const Report report = planOf(engine, {9000, 9000, 9000});
  EXPECT_FALSE(report.get<bool>("can_run"));
  EXPECT_THAT(report.get<std::string>("reason"), ::testing::HasSubstr("2.92 TB of scratch disk"));
  EXPECT_THAT(
      [] {
        Engine({.device = "cpu", .memoryLimit = 1000}).output(Job(noise({8, 8}, SampleType::Float32), {}));
      },
      failsWith("memory limit"));
}

TEST(Schedules, TheLargestCubeFitsAndTheNextDoesNot) {
  Engine engine(FakeGpu::make(Index{1} << 30)->options());
  for (const std::size_t rank : {1, 2, 3, 4}) {
    const Index side = planOf(engine, Shape(rank, 5)).get<Index>("largest_cube");
    EXPECT_TRUE(planOf(engine, Shape(rank, side)).get<bool>("fits"));
    EXPECT_FALSE(planOf(engine, Shape(rank, side + 1 + side / 100)).get<bool>("fits"));
  }
}

TEST(Schedules, TheWindowsForecastDoesNotWaitForAPlan) {
  const auto gpu = FakeGpu::make();
  EngineOptions options = gpu->options();
  options.interactive = true;
  Engine engine(options);
  const Job job(noise({30, 20}, SampleType::Float32), {});
  EXPECT_TRUE(engine.forecast(job).estimated);
  EXPECT_EQ(gpu->plansMade, 0);
  while (engine.output(job), engine.lastRun().stoodIn) {
  }
  EXPECT_FALSE(engine.forecast(job).estimated);
}

}  // namespace
}  // namespace fscope::testing
