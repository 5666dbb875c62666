#include <gmock/gmock.h>

#include <numeric>

#include "core/data/axes.h"
#include "core/data/orientation.h"

// Units, the marks of axes, and their directions.
namespace fscope {
namespace {

using enum AxisKind;

TEST(Units, SpellingsMeanWhatTheySay) {
  const std::pair<const char*, AxisScale> cases[] = {
      {"Mm", {1e6, "m"}},     {"mm", {1, "mm"}},      {"MM", {1, "mm"}},          {"dm", {100, "mm"}},
      {"pm", {0.01, "A"}},    {"Pm", {1e15, "m"}},    {"h", {3600, "s"}},         {"ns", {1e-9, "s"}},
      {"Hz", {1, "1/s"}},     {"kHz", {1e3, "1/s"}},  {"mHz", {1e-3, "1/s"}},     {"MHz", {1e6, "1/s"}},
      {"1/kHz", {1e-3, "s"}}, {"Å-1", {1, "1/A"}},    {"nm^-1", {1, "1/nm"}},     {"cm-1", {0.1, "1/mm"}},
      {"nm⁻¹", {1, "1/nm"}},  {"degree", {1, "deg"}}, {"arcmin", {60, "arcsec"}}, {"eV-1", {1, "eV-1"}}};
  for (const auto& [spelling, scale] : cases)
    EXPECT_TRUE(hasSameSpacing(makeScale(1, spelling), scale)) << spelling;
  EXPECT_EQ(unitFactor("deg", "arcsec"), 3600);
  EXPECT_EQ(unitFactor("1/arcsec", "1/deg"), 3600);
  EXPECT_EQ(unitFactor("deg", "m"), std::nullopt);
}

TEST(Marks, OutweighTheLengths) {
  const AxisScale plain{1, "mm"};
  EXPECT_EQ(frameAxes({40, 384, 384}, {plain, plain, plain}), (std::vector{1, 2}));
  EXPECT_EQ(frameAxes({40, 384, 384}, {{1, "mm", Space}, plain, plain}), (std::vector{0, 1, 2}));
  EXPECT_EQ(frameAxes({40, 384, 384}, {{5000, "um", Space}, plain, plain}), (std::vector{1, 2}));
  EXPECT_EQ(frameAxes({32, 32, 32}, {{1, "mm", Frames}, plain, plain}), (std::vector{1, 2}));
  EXPECT_EQ(frameAxes({32, 32, 32}, {plain, plain, {.kind = Time}}), (std::vector{0, 1}));
  EXPECT_EQ(frameAxes({32}, {{1, "s", Time}}), std::vector{0});
}

TEST(Marks, OutliveASpacing) {
  const auto overridden = [](const char* text) {
    Calibration calibration{{.kind = Frames}, {1, "um", Space}, {}};
    overrideSpacing(calibration, parseSpacing(text));
    return calibration;
  };
  EXPECT_EQ(overridden("2nm"), (Calibration{{.kind = Frames}, {2, "nm", Space}, {2, "nm"}}));
  EXPECT_EQ(overridden("2s"), (Calibration{{2, "s", Time}, {1, "um", Space}, {}}));
  EXPECT_EQ(overridden("1px,3,2nm"), (Calibration{{.kind = Frames}, {3, "nm", Space}, {2, "nm"}}));
  EXPECT_EQ(overridden("4,3,2nm"), (Calibration{{4, "nm"}, {3, "nm", Space}, {2, "nm"}}));
}

TEST(Marks, LetTimeAnswerToT) {
  const Calibration film{{.kind = Frames}, {}, {}};
  EXPECT_EQ(resolveAxes(parseAxes("x,t"), film), (std::vector{0, 2}));
  EXPECT_EQ(resolveAxes(parseAxes("z"), film), std::vector{0});
  EXPECT_EQ(resolveAxes(parseAxes("t"), Calibration{{}, {1, "1/s"}}), std::vector{1});
  EXPECT_THROW(resolveAxes(parseAxes("t"), Calibration(3)), Error);
  EXPECT_THROW(resolveAxes(parseAxes("t,z"), film), UsageError);
}

Array placedVolume() {
  Array array({3, 5, 70}, SampleType::Int32);
  std::iota(array.values<std::int32_t>().begin(), array.values<std::int32_t>().end(), 0);
  array.placement = {.axes = {{.step = {0, 0, 3}}, {.step = {0, 2, 0}}, {.step = {1, 0, 0}}},
                     .origin = {{7, 8, 9}}};
  return array;
}

TEST(Orientation, AReversedAxisKeepsEachSampleInItsPlace) {
  const Array turned = placedVolume().cropped({{1, 5}, {0, 70}}).permuted({2, 0, 1}, {2});
  ASSERT_EQ(turned.shape(), (Shape{70, 3, 4}));
  EXPECT_EQ(turned.at((66 * 3 + 2) * 4 + 1), (2 * 5 + 3) * 70 + 66.0);
  const PlacedAxis& rows = turned.placement.axis(2);
  EXPECT_EQ(advanced(*turned.placement.origin, rows.step, static_cast<double>(rows.offset + 1)),
            (Vector3{7, 8 + 3 * 2, 9}));
}

TEST(Orientation, EveryOrderAndDirectionIsUndone) {
  const Array volume = placedVolume();
  std::vector order{0, 1, 2};
  do {
    for (const std::vector<int>& reversed : {std::vector<int>{}, {0}, {1, 2}}) {
      const Array back = inAxisOrderOf(volume.permuted(order, reversed), volume);
      EXPECT_EQ(back.shape(), volume.shape());
      EXPECT_TRUE(std::ranges::equal(back.values<std::int32_t>(), volume.values<std::int32_t>()));
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST(Orientation, WhatIsNotKnownIsLeftAlone) {
  const Array volume = placedVolume();
  Array other = volume.permuted({0, 1, 2}, {0});
  other.placement.world = World::Patient;
  EXPECT_EQ(inAxisOrderOf(other, volume).data(), other.data());
  other.placement = {};
  EXPECT_EQ(inAxisOrderOf(other, volume).data(), other.data());
  EXPECT_EQ(inAxisOrderOf(volume, volume).data(), volume.data());
}

TEST(Orientation, OnlyTheAxesInUseCanBeOblique) {
  Array volume = placedVolume();
  EXPECT_EQ(obliqueCellNotice(volume, {0, 1, 2}), std::nullopt);
  volume.placement.axes[0].step = {1, 0, 1};
  EXPECT_EQ(obliqueCellNotice(volume, {1, 2}), std::nullopt);
  EXPECT_THAT(obliqueCellNotice(volume, {0, 1, 2}).value_or(""),
              testing::HasSubstr("z and x meet at an angle of 45°"));
}

}  // namespace
}  // namespace fscope
