#include <map>

#include "core/data/axes.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Reductions);

Method reduction(std::string_view axes, std::string_view op) {
  return methodNamed("reduce").with("axes", axes).with("op", op);
}

Array naiveReduction(const Array& data, const std::vector<int>& axes, const std::string& op) {
  const auto without = [&](Indices indices) {
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) indices.erase(indices.begin() + *axis);
    return indices;
  };
  std::map<Indices, std::vector<Number>> groups;
  forEachIndex(data.shape(),
               [&](const Indices& at, Index flat) { groups[without(at)].push_back(data.at(flat)); });
  const Shape shape = without(data.shape());
  return tabulated(shape.empty() ? Shape{1} : shape, SampleType::Complex128,
                   [&](const Indices& at) -> Number {
                     const std::vector<Number>& group = groups.at(shape.empty() ? Indices() : at);
                     const auto count = static_cast<double>(group.size());
                     Number sum;
                     for (const Number value : group) sum += value;
                     double largest = -HUGE_VAL, squares = 0;
                     for (const Number value : group) {
                       largest = std::max(largest, isComplex(data.type()) ? std::abs(value) : value.real());
                       squares += std::norm(op == "std" ? value - sum / count : value);
                     }
                     const std::map<std::string, Number> results{{"sum", sum},
                                                                 {"mean", sum / count},
                                                                 {"max", largest},
                                                                 {"std", std::sqrt(squares / count)},
                                                                 {"rss", std::sqrt(squares)}};
                     return results.at(op);
                   });
}

TEST_P(Reductions, EqualPlainLoops) {
  struct Case {
    Shape shape;
    SampleType type;
    std::vector<int> axes;
  };
  for (const auto& [shape, type, axes] : std::vector<Case>{{{5, 131, 127}, SampleType::UInt16, {0}},
                                                           {{7, 13, 530}, SampleType::Float32, {2}},
                                                           {{3, 11, 5, 17}, SampleType::Complex64, {0, 2}},
                                                           {{3, 11, 5, 17}, SampleType::Complex128, {1, 3}},
                                                           {{19, 23}, SampleType::Int32, {0, 1}},
                                                           {{40009}, SampleType::Float64, {0}},
                                                           {{6007, 3}, SampleType::Float64, {0}}}) {
    const Array data = noise(shape, type);
    for (const char* op : {"sum", "mean", "max", "std", "rss"}) {
      const Array result = measure(reduction(formatAxes(axes, data.rank()), op), Job(data, {})).image;
      EXPECT_TRUE(isClose(result, naiveReduction(data, axes, op))) << op << " of " << formatShape(shape);
    }
  }
}

TEST_P(Reductions, HeedTheRegionAndKeepTheOtherAxesCalibration) {
  Array data = noise({6, 20, 31}, SampleType::Float32);
  data.calibration = parseSpacing("0.5s,2um,3um");
  const Region region{{1, 5}, {3, 14}, {2, 29}};
  const Array result = measure(reduction("t", "max"), Job(data, Recipe().add(RegionStep{region}))).image;
  EXPECT_TRUE(isClose(result, naiveReduction(data.cropped(region), {0}, "max")));
  EXPECT_EQ(result.calibration, Calibration(data.calibration.begin() + 1, data.calibration.end()));
  EXPECT_THAT([&] { measure(reduction("z", "sum"), Job(result, {})); }, failsWith("no axis z"));
}

TEST_P(Reductions, KeepSmallDifferencesOnALargeLevelAndSquaresOfAnySize) {
  const auto levels = [](SampleType type, double low, double high) {
    return Job(tabulated({8, 3}, type, [&](const Indices& at) { return at[0] % 2 == 0 ? low : high; }), {});
  };
  EXPECT_EQ(measure(reduction("y", "std"), levels(SampleType::UInt32, 4e9, 4e9 + 2)).image.at(0).real(), 1);
  for (const double size : {1e-200, 1e200})
    EXPECT_DOUBLE_EQ(
        measure(reduction("y", "rss"), levels(SampleType::Float64, 3 * size, 4 * size)).image.at(0).real(),
        10 * size);
  EXPECT_THAT([&] { measure(reduction("y", "sum"), levels(SampleType::Float32, 3e38, 2e38)); },
              failsWith("precision"));
}

}  // namespace
}  // namespace fscope::testing
