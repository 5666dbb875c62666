#include "core/batch/batch.h"

#include <unistd.h>

#include <set>

#include "core/batch/output_names.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

/// A folder of different images, which a Gaussian blurs.
class Batches : public ::testing::Test {
 protected:
  void makeFiles(int count, const Shape& shape = {37, 50}) {
    std::filesystem::create_directories(folder_);
    batch_.recipe.output.extension = ".npy";
    for (int index = 0; index < count; ++index) {
      batch_.inputs.push_back(folder_ / fmt::format("{}.npy", index));
      writeFile(batch_.inputs.back(), noise(shape, SampleType::Float32, index + 1));
    }
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::vector<BatchResult> run(
      const EngineOptions& options, const std::function<void()>& afterEach = [] {},
      const Progress& progress = {}) {
    Engine engine(options);
    std::vector<BatchResult> results;
    runBatch(
        engine, batch_,
        [&](const BatchResult& result) {
          results.push_back(result);
          afterEach();
        },
        progress);
    return results;
  }

  /// In order, and each as it would be alone. Returns the devices.
  std::set<std::string> expectAllRight(const std::vector<BatchResult>& results) const {
    Engine alone({.device = "cpu"});
    std::set<std::string> devices;
    EXPECT_EQ(results.size(), batch_.inputs.size());
    for (std::size_t index = 0; index < results.size(); ++index) {
      EXPECT_EQ(results[index].input, batch_.inputs[index]);
      EXPECT_TRUE(isClose(readFile(results[index].output).array,
                          alone.output(Job(readFile(batch_.inputs[index]).array, batch_.recipe))));
      devices.insert(results[index].device);
    }
    return devices;
  }

  static std::string noticesOf(const std::vector<BatchResult>& results) {
    std::string all;
    for (const BatchResult& result : results) {
      for (const std::string& notice : result.notices) all += notice + "\n";
    }
    return all;
  }

  const std::filesystem::path& folder() const { return batch_.folder; }

 private:
  std::filesystem::path folder_ =
      std::filesystem::path(::testing::TempDir()) / fmt::format("batch-{}", getpid());
  Batch batch_{.recipe = Recipe().add(GaussianStep{}), .folder = folder_ / "out"};
};

using Names = std::set<std::string>;

TEST_F(Batches, SeveralGpusShareTheFilesUnlessOneIsNamed) {
  makeFiles(20);
  const std::vector gpus{FakeGpu::make(), FakeGpu::make(), FakeGpu::make()};
  EXPECT_EQ(expectAllRight(run(FakeGpu::optionsWith(gpus, "cuda"))), (Names{"cuda:0", "cuda:1", "cuda:2"}));
  EXPECT_EQ(gpus[0]->transforms + gpus[1]->transforms + gpus[2]->transforms, 2 * 20);
  EXPECT_EQ(expectAllRight(run(FakeGpu::optionsWith(gpus, "cuda:1"))), Names{"cuda:1"});
  for (const auto& gpu : gpus) EXPECT_EQ(gpu->liveBytes, 0);
}

TEST_F(Batches, AHelpingGpuThatFailsCostsNoFile) {
  makeFiles(12);
  const std::vector gpus{FakeGpu::make(), FakeGpu::make(), FakeGpu::make(), FakeGpu::make(100)};
  gpus[1]->lost = true;
  gpus[2]->cannotPlan = true;
  const std::vector<BatchResult> results = run(FakeGpu::optionsWith(gpus, "cuda"));
  EXPECT_EQ(expectAllRight(results), Names{"cuda:0"});
  for (const char* words :
       {"cuda:1 takes no files", "cuda:2 takes no more files, since the GPU could not plan",
        "cuda:3 takes no more"})
    EXPECT_THAT(noticesOf(results), ::testing::HasSubstr(words));
}

TEST_F(Batches, BuffersAreUsedAgainAndPinnedOnce) {
  makeFiles(40, {1024, 1025});
  const auto gpu = FakeGpu::make();
  expectAllRight(run(gpu->options()));
  EXPECT_LT(gpu->allocations, 12);
  // Of 80 arrays. At most twelve files are under way, each with an input and an output.
  EXPECT_GT(gpu->pins, 0);
  EXPECT_LE(gpu->pins, 24);
  EXPECT_EQ(gpu->livePins, 0);
}

TEST_F(Batches, PinnedBuffersServeARealGpu) {
  if (const std::string why = Engine().devices().whyNoGpu; !why.empty()) GTEST_SKIP() << why;
  makeFiles(40, {1024, 1025});
  expectAllRight(run({.device = "cuda"}));
}

TEST_F(Batches, ALostGpuOrACancelEndsItAndLeavesOnlyWholeFiles) {
  makeFiles(300, {100, 100});
  const auto gpu = FakeGpu::make();
  EXPECT_THROW(run(gpu->options(), [&] { gpu->lost = true; }), DeviceLost);
  const std::stop_source stop;
  EXPECT_THROW(run({.device = "cpu"}, [&] { stop.request_stop(); }, {stop.get_token()}), Cancelled);
  for (const auto& entry : std::filesystem::directory_iterator(folder()))
    EXPECT_EQ(readFile(entry.path()).array.shape(), (Shape{100, 100})) << entry.path();
}

TEST(OutputNames, NoneReplacesTheFileOfAStep) {
  Batch batch{
      .recipe = Recipe().add(MaskFileStep{{"out/a.npy"}}), .inputs = {"a.npy", "b.npy"}, .folder = "out"};
  batch.recipe.output.extension = ".npy";
  const std::vector<BatchResult> results = nameOutputs(batch);
  EXPECT_THAT(results.at(0).error, ::testing::HasSubstr("would replace the input out/a.npy"));
  EXPECT_EQ(results.at(1).error, "");
}

}  // namespace
}  // namespace fscope::testing
