#include <numbers>

#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Renderings);

const Shape volumeShape{23, 41, 46};
constexpr Vector3 voxelSides{1.5, 1.75, 3};
const Attitude askew = Attitude::near({0.7, -0.3, 0.6}, {0.2, 0.9, 0.1});

/// One ray for each unit of length.
PictureRequest looking(Layer layer, Casting casting, const Attitude& attitude = askew) {
  const Camera camera{.voxel = voxelSides, .centre = {23, 20, 11}, .attitude = attitude, .side = 101};
  return {.layer = layer,
          .rowAxis = 1,
          .columnAxis = 2,
          .rows = {0, 101},
          .columns = {0, 101},
          .width = 101,
          .height = 101,
          .camera = camera,
          .casting = casting};
}

/// Of a function of the offset from the camera's centre.
Array volumeOf(SampleType type, const std::function<Number(const Vector3&)>& valueOf) {
  return tabulated(volumeShape, type, [&](const Indices& at) {
    return valueOf({static_cast<double>(at[2] - 23) * voxelSides[0],
                    static_cast<double>(at[1] - 20) * voxelSides[1],
                    static_cast<double>(at[0] - 11) * voxelSides[2]});
  });
}

Job wholeJob(const Array& volume, Recipe recipe = {}) {
  return {volume, recipe.add(TransformStep{.axes = {0, 1, 2}})};
}

/// Calls `visit(cell, rightwards, downwards)` with each cell's offset from the middle.
void forEachRay(const Picture& picture, const std::function<void(PictureCell, double, double)>& visit) {
  for (int row = 0; row < picture.height; ++row) {
    for (int column = 0; column < picture.width; ++column) {
      PictureCell cell = picture.cells[row * picture.width + column];
      cell.value *= static_cast<float>(picture.scale);
      visit(cell, column - 50, row - 50);
    }
  }
}

TEST_P(Renderings, ABallHasItsDepthAndItsLightFromAnySide) {
  constexpr double radius = 24;
  const Vector3 middle{4, -3, 2};
  for (const SampleType type : {SampleType::Float32, SampleType::Float64, SampleType::UInt16}) {
    const Job job = wholeJob(
        volumeOf(type, [&](const Vector3& at) { return 100 * (200 - norm(advanced(at, middle, -1))); }));
    for (const Attitude& attitude : {Attitude(), askew, Attitude::near({0, 0, -1}, {-1, 0.3, 0})}) {
      PictureRequest request = looking(Layer::Image, Casting::Surface, attitude);
      request.camera->level = 100 * (200 - radius);
      forEachRay(engine().picture(job, request), [&](PictureCell cell, double across, double down) {
        const double aside =
            std::hypot(across - dot(middle, attitude.right), down - dot(middle, attitude.down));
        if (aside > radius + 0.1) {
          ASSERT_EQ(cell.phase, missedRay);
        }
        if (aside > radius - 2) return;
        const double height = std::sqrt(radius * radius - aside * aside);
        ASSERT_NEAR(cell.phase, dot(middle, attitude.forward()) - height, 0.3);
        ASSERT_NEAR(cell.value, 0.15 + 0.7 * height / radius, 0.02);
      });
    }
  }
}

TEST_P(Renderings, ABallsMaximumAndSumFollowItsChordsAndACutTakesItsFrontAway) {
  const Job job =
      wholeJob(volumeOf(SampleType::Float32, [](const Vector3& at) { return std::exp(-dot(at, at) / 200); }));
  const Vector3 forward = askew.forward();
  const double samplesPerLength =
      std::hypot(forward[0] / voxelSides[0], forward[1] / voxelSides[1], forward[2] / voxelSides[2]);
  const auto expect = [&](const PictureRequest& request, double peak, double tolerance) {
    forEachRay(engine().picture(job, request), [&](PictureCell cell, double across, double down) {
      if (std::hypot(across, down) < 28) {
        ASSERT_NEAR(cell.value / peak, std::exp(-(across * across + down * down) / 200), tolerance);
      }
    });
  };
  expect(looking(Layer::Image, Casting::Maximum), 1, 0.12);
  const double line = std::sqrt(200 * std::numbers::pi) * samplesPerLength;
  PictureRequest request = looking(Layer::Image, Casting::Sum);
  expect(request, line, 0.04);
  request.camera->cut = {forward, 5};
  expect(request, line * std::erfc(5 / std::sqrt(200)) / 2, 0.06);
}

TEST_P(Renderings, AnObliqueSliceOfATiltedWaveIsThatWave) {
  const Vector3 wave{0.11, -0.05, 0.07};
  const Job job = wholeJob(
      volumeOf(SampleType::Float32, [&](const Vector3& at) { return 3 * std::cos(dot(wave, at) + 0.4); }));
  int hits = 0;
  forEachRay(engine().picture(job, looking(Layer::Image, Casting::Slice)), [&](PictureCell cell,
                                                                               double across, double down) {
    hits += cell.phase != missedRay ? 1 : 0;
    if (std::hypot(across, down) < 32) {
      ASSERT_NEAR(cell.value,
                  3 * std::cos(across * dot(wave, askew.right) + down * dot(wave, askew.down) + 0.4), 0.035);
    }
  });
  EXPECT_TRUE(hits > 4000 && hits < 7000) << hits;
}

TEST_P(Renderings, TheSpectrumOfATiltedWaveIsTwoPointsEvenWhenPooled) {
  const Vector3 bins{-9, 6, 4};
  const Vector3 place{bins[0] * voxelSides[0], bins[1] * voxelSides[1], bins[2] * voxelSides[2]};
  const auto phaseAt = [&](const Indices& at) {
    return 2 * std::numbers::pi *
           (bins[0] * static_cast<double>(at[2]) / 46 + bins[1] * static_cast<double>(at[1]) / 41 +
            bins[2] * static_cast<double>(at[0]) / 23);
  };
  for (const bool isReal : {true, false}) {
    const Job job = wholeJob(
        tabulated(volumeShape, isReal ? SampleType::Float32 : SampleType::Complex64, [&](const Indices& at) {
          return isReal ? Number(2 * std::cos(phaseAt(at))) : std::polar(1.0, phaseAt(at));
        }));
    for (const Index mostCells : {0, 16}) {
      PictureRequest request = looking(Layer::Spectrum, Casting::Maximum);
      request.camera->mostCells = mostCells;
      std::array<int, 2> found{};
      forEachRay(engine().picture(job, request), [&](PictureCell cell, double across, double down) {
        if (cell.value < 1) return;
        const Vector3 seen = advanced(advanced(fscope::scaled(askew.right, across), askew.down, down),
                                      askew.forward(), cell.phase);
        const double sign = dot(seen, place) > 0 ? 1 : -1;
        ++found[sign > 0 ? 0 : 1];
        EXPECT_NEAR(cell.value, 23 * 41 * 46, 0.1);
        // Within the diagonal of a pooled cell, or half that of a voxel.
        EXPECT_LT(norm(advanced(seen, place, -sign)), mostCells > 0 ? 8.9 : 1.9);
      });
      EXPECT_GT(found[0], 0);
      EXPECT_EQ(found[1] > 0, isReal);
    }
  }
}

TEST_P(Renderings, TheResultIsSeenAsItsOwnImageWouldBe) {
  const Job filtered = wholeJob(noise(volumeShape, SampleType::Float32), Recipe().add(RingStep{5}));
  const Picture wanted =
      engine().picture(wholeJob(engine().output(filtered)), looking(Layer::Image, Casting::Mean));
  const Picture seen = engine().picture(filtered, looking(Layer::Result, Casting::Mean));
  for (std::size_t at = 0; at < seen.cells.size(); ++at)
    ASSERT_NEAR(seen.cells[at].value * seen.scale, wanted.cells[at].value * wanted.scale, 1e-5);
}

TEST_P(Renderings, MeansAndSumsAlongAnAxisAreThoseOfTheSamples) {
  const Array data = noise({7, 11, 12}, SampleType::Float32);
  const Array spectrum = centred(naiveDft(data, {0, 1, 2}), {0, 1, 2});
  for (const Layer layer : {Layer::Image, Layer::Spectrum}) {
    for (const Casting casting : {Casting::Mean, Casting::Sum}) {
      const Picture picture = engine().picture(wholeJob(data), {.layer = layer,
                                                                .rowAxis = 0,
                                                                .columnAxis = 2,
                                                                .rows = {0, 7},
                                                                .columns = {0, 12},
                                                                .projectAxis = 1,
                                                                .casting = casting});
      forEachIndex({7, 12}, [&](const Indices& at, Index cell) {
        double sum = 0;
        for (Index y = 0; y < 11; ++y)
          sum += layer == Layer::Image ? valueAt(data, {at[0], y, at[1]}).real()
                                       : std::abs(valueAt(spectrum, {at[0], y, at[1]}));
        EXPECT_NEAR(picture.cells[cell].value * picture.scale, casting == Casting::Sum ? sum : sum / 11,
                    1e-3);
      });
    }
  }
}

TEST_P(Renderings, ThePredictedPeakIsTheRecordedOne) {
  const Job job = wholeJob(noise(volumeShape, SampleType::UInt16));
  for (const Index mostCells : {0, 16}) {
    SetUp();
    PictureRequest request = looking(Layer::Spectrum, Casting::Maximum);
    request.camera->mostCells = mostCells;
    engine().picture(job, request);
    EXPECT_EQ(engine().memory().ours.peak, engine().lastRun().predictedPeakBytes);
    EXPECT_EQ(engine().lastRun().slabs > 1, isInSlabs());
    EXPECT_GE(engine().forecast(job, {request}).peakBytes, isInSlabs() ? 1 : engine().memory().ours.peak);
    engine().forget(job.data());
    EXPECT_EQ(engine().memory().ours.current, 0);
  }
}

}  // namespace
}  // namespace fscope::testing
