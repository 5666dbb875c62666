#include "core/engine/worker.h"

#include <future>

#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

void waitUntilIdle(const Worker& worker) {
  while (!worker.isIdle()) std::this_thread::yield();
}

TEST(Workers, TheNewestRequestWinsAndExportsQueue) {
  std::string done;
  std::promise<void> release;
  Worker worker({.device = "cpu"}, {});
  const auto mark = [&](char letter) {
    return [&done, letter](Engine&, const Progress&) { done += letter; };
  };
  worker.enqueue("hold", [&](Engine&, const Progress&) { release.get_future().wait(); });
  worker.request("view", mark('a'));
  worker.enqueue("export", mark('x'));
  worker.request("view", mark('b'));
  worker.enqueue("export", mark('y'));
  worker.request("profile", mark('p'));
  worker.cancel("prof");
  release.set_value();
  waitUntilIdle(worker);
  EXPECT_EQ(done, "bxy");
}

TEST(Workers, ARunningTaskIsCancelledAndSaysSo) {
  std::promise<void> started;
  std::promise<std::exception_ptr> failure;
  Worker worker({.device = "cpu"}, {.finished = [&](const std::string&, const std::exception_ptr& why) {
                  failure.set_value(why);
                }});
  worker.request("view", [&](Engine&, const Progress& progress) {
    for (started.set_value();;) progress.check();
  });
  started.get_future().wait();
  worker.cancel();
  EXPECT_THROW(std::rethrow_exception(failure.get_future().get()), Cancelled);
}

TEST(Workers, TheFramesOfADragShareMemoryThatGoesAfterIt) {
  const auto gpu = FakeGpu::make();
  Worker worker(gpu->options(), {});
  worker.request("drag", [&](Engine& engine, const Progress&) {
    engine.output(Job(noise({8, 8}, SampleType::Float32), {}));
    for (int frame = 0; frame < 3; ++frame) const Array image({1024, 1024}, SampleType::Float32);
    EXPECT_EQ(gpu->livePins, 1);
  });
  waitUntilIdle(worker);
  EXPECT_EQ(gpu->pins, 1);
  while (gpu->livePins > 0) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

TEST(Workers, TheCpuStandsInUntilTheGpuHasItsPlanAndForARegionBeingResized) {
  const auto gpu = FakeGpu::make();
  EngineOptions options = gpu->options("auto");
  options.interactive = true;
  Job job(noise({30, 20}, SampleType::Float32), {});
  std::vector<std::string> devices;
  const Worker::Task show = [&](Engine& engine, const Progress&) {
    EXPECT_TRUE(isClose(engine.output(job), naiveDft(job.data().cropped(job.transform().region), {0, 1})));
    devices.push_back(engine.lastRun().device.id);
  };
  Worker worker(options, {.gpuReady = [&] { worker.request("view", show); }});
  worker.request("view", show);
  waitUntilIdle(worker);
  EXPECT_THAT(devices, ::testing::ElementsAre("cpu", "cuda:0"));

  job = Job(job.data(), Recipe().add(RegionStep{{{0, 13}}}));
  job.provisional = true;
  worker.request("view", show);
  waitUntilIdle(worker);
  EXPECT_THAT(devices, ::testing::ElementsAre("cpu", "cuda:0", "cpu"));
  EXPECT_EQ(gpu->plansMade, 1);
}

}  // namespace
}  // namespace fscope::testing
