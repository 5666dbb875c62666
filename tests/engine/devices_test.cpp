#include "core/backend/backend.h"
#include "core/data/thread_pool.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

class TwoCards final : public GpuProvider {
 public:
  explicit TwoCards(std::string busy = {}) : busy_(std::move(busy)) {}

  std::vector<DeviceInfo> list() override {
    return {{"cuda:0", "Display", {9, 9}, 1}, {"cuda:1", "Compute", {5, 5}, 8}};
  }
  std::unique_ptr<Backend> open(const DeviceInfo& device) override {
    if (busy_.find(device.id) != std::string::npos) fail<DeviceLost>("it is busy in exclusive mode");
    return FakeGpu::make()->options().gpus->open(device);
  }

 private:
  std::string busy_;
};

TEST(Devices, TheMostCapableIsTakenUnlessOneIsNamedOrTheCpuIsSooner) {
  const Job job(noise({8, 8}, SampleType::Float32), {});
  const auto deviceFor = [&](const std::string& name) {
    Engine engine({.device = name, .gpus = std::make_shared<TwoCards>()});
    engine.output(job);
    return engine.lastRun().device.id;
  };
  EXPECT_EQ(deviceFor("cuda"), "cuda:1");
  EXPECT_EQ(deviceFor("cuda:0"), "cuda:0");
  EXPECT_EQ(deviceFor("auto"), "cpu");
  EXPECT_THAT([&] { deviceFor("cuda:2"); }, failsWith("cuda:1 (Compute)"));
  EXPECT_THROW(deviceFor("gpu"), UsageError);
}

TEST(Devices, AfterAFatalErrorTheWindowMovesToTheCpuAndANamedDeviceFails) {
  const Job job(noise({8, 8}, SampleType::Float32), {});
  for (const bool interactive : {false, true}) {
    const auto gpu = FakeGpu::make();
    EngineOptions options = gpu->options();
    options.interactive = interactive;
    Engine engine(options);
    while (engine.output(job), engine.lastRun().stoodIn) {
    }
    gpu->lost = true;
    if (interactive) {
      EXPECT_TRUE(isClose(engine.output(job), naiveDft(job.data(), {0, 1})));
    } else {
      EXPECT_THROW(engine.output(job), DeviceLost);
    }
    EXPECT_TRUE(engine.memory().gpuLost);
    EXPECT_EQ(gpu->liveBytes, 0);
  }
}

TEST(Devices, ACardThatCannotBeUsedGivesWayToTheNextAndTheUserHearsWhy) {
  const Job job(noise({64, 64}, SampleType::Float32), {});
  const auto noticeWith = [&](const std::string& busy, const std::string& used) {
    Engine engine({.expectedJobs = 1 << 30, .gpus = std::make_shared<TwoCards>(busy)});
    engine.output(job);
    EXPECT_EQ(engine.lastRun().device.id, used);
    return engine.takeNotices().at(0);
  };
  EXPECT_EQ(noticeWith("cuda:1", "cuda:0"),
            "cuda:0 is used, since cuda:1 (Compute): it is busy in exclusive mode");
  EXPECT_THAT(noticeWith("cuda:0 cuda:1", "cpu"), ::testing::HasSubstr("the CPU is used"));
  EXPECT_THAT([&] { Engine({.device = "cuda:1", .gpus = std::make_shared<TwoCards>("cuda:1")}).output(job); },
              failsWith("exclusive"));
}

TEST(Devices, AutoMovesToTheCpuAfterAnyGpuErrorAndSaysSo) {
  const Job job(noise({31, 30}, SampleType::Float32), {});
  for (const bool isFatal : {false, true}) {
    const auto gpu = FakeGpu::make();
    EngineOptions options = gpu->options("auto");
    options.expectedJobs = 1 << 30;
    // On many cores the CPU would be sooner than the copies.
    limitThreads(1);
    const std::shared_ptr<void> lifting(nullptr, [](void*) { limitThreads(0); });
    Engine engine(options);
    engine.output(Job(noise({30, 30}, SampleType::Float32), {}));
    ASSERT_EQ(engine.lastRun().device.id, "cuda:0");
    (isFatal ? gpu->lost : gpu->cannotPlan) = true;
    EXPECT_TRUE(isClose(engine.output(job), naiveDft(job.data(), {0, 1})));
    EXPECT_EQ(engine.lastRun().device.id, "cpu");
    EXPECT_THAT(engine.takeNotices(),
                ::testing::ElementsAre(::testing::HasSubstr("the CPU does the work instead")));
  }
}

TEST(Devices, AFailureOfCufftIsNotPassedOffAsOneOfSize) {
  const auto gpu = FakeGpu::make();
  gpu->cannotPlan = true;
  EXPECT_THAT([&] { Engine(gpu->options()).output(Job(noise({8, 8}, SampleType::Float32), {})); },
              failsWith("internal error"));
}

}  // namespace
}  // namespace fscope::testing
