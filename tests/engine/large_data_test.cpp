#include <unistd.h>

#include <random>

#include "core/batch/input.h"
#include "core/data/host_room.h"
#include "core/data/statistics.h"
#include "tests/support/on_every_device.h"
#include "tests/support/supplied.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(LongStacks);

TEST_P(LongStacks, APictureReadsOnlyItsFrameAndEqualsThatOfTheWhole) {
  const Array data = noise({9, 21, 26}, SampleType::Float64);
  const Recipe recipe = Recipe()
                            .add(TransformStep{.axes = {1, 2}})
                            .add(RegionStep{{{2, 8}, {1, 20}, {0, 26}}})
                            .add(GaussianStep{});
  for (const Layer layer : {Layer::Image, Layer::Spectrum, Layer::Result, Layer::Mask}) {
    const CountedSupply counted(data);
    const PictureRequest request{.layer = layer,
                                 .rowAxis = 1,
                                 .columnAxis = 2,
                                 .rows = {0, 19},
                                 .columns = {0, 26},
                                 .position = {3, 0, 0}};
    const Picture found = engine().picture(Job(counted.array, recipe), request);
    const Picture right = engine().picture(Job(data, recipe), request);
    ASSERT_EQ(found.request, request);
    for (std::size_t cell = 0; cell < right.cells.size(); ++cell)
      ASSERT_NEAR(found.cells[cell].value, right.cells[cell].value, 1e-5);
    EXPECT_EQ(*counted.samplesRead, 21 * 26);
    if (layer == Layer::Mask) continue;
    const std::vector<std::vector<Index>> places{{5, 2, 3}, {0, 18, 25}, {5, 0, 0}};
    const auto values = engine().valuesAt(Job(counted.array, recipe), layer, places);
    for (std::size_t index = 0; index < places.size(); ++index)
      EXPECT_LT(std::abs(values[index] - engine().valuesAt(Job(data, recipe), layer, places)[index]), 1e-10);
  }
}

TEST_P(LongStacks, AFileThatShrinksIsAnErrorWhetherMappedOrNot) {
  const auto path = std::filesystem::temp_directory_path() / fmt::format("shrinking-{}.npy", getpid());
  const BoundHost bound(1'000'000);
  for (const std::vector<int>& axes : {std::vector{1, 2}, std::vector{0, 1, 2}}) {
    writeFile(path, noise({30, 64, 64}, SampleType::Float32));
    const Job job(openInput(path, {}).array, Recipe().add(TransformStep{.axes = axes}));
    if (axes.size() == 3) job.data().fetch({});
    ASSERT_TRUE(job.data().isOnDisk());
    std::filesystem::resize_file(path, 5000);
    EXPECT_THAT([&] { engine().output(job); }, failsWith(path.string() + ": the file has been cut"));
    EXPECT_EQ(output(noise({4, 4}, SampleType::Float32)).size(), 16);
  }
  std::filesystem::remove(path);
}

TEST(SuppliedArrays, AnyPartEqualsThatOfTheArrayInMemory) {
  const BoundHost bound(1'000'000);
  const Array data = noise({5, 7, 61, 53}, SampleType::Int16);
  std::mt19937 random(3);
  for (int round = 0; round < 60; ++round) {
    std::vector<Range> box;
    for (const Index length : data.shape()) {
      const auto first = static_cast<Index>(random() % length / 2);
      box.push_back(random() % 3 == 0 ? Range{0, length}
                                      : Range{first, length - static_cast<Index>(random() % length / 2)});
    }
    const Array supplied = CountedSupply(data, round % 2 == 0 ? 61 * 53 : 10'000).array;
    const Array part = supplied.converted(SampleType::Float64).cropped(box);
    EXPECT_EQ(part.at(part.size() - 1), data.cropped(box).at(part.size() - 1));
    EXPECT_NEAR(statistics(part).mean.real(), statistics(data.cropped(box)).mean.real(), 1e-9);
    ASSERT_TRUE(isClose(part, data.cropped(box).converted(SampleType::Float64), 1e-15));
  }
}

}  // namespace
}  // namespace fscope::testing
