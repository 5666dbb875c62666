#include <numbers>

#include "core/data/axes.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Transforms);

/// A seeded shape of odd, prime and unit lengths, with some of its axes.
struct Draw {
  explicit Draw(unsigned seed) {
    std::mt19937 generator(seed);
    const std::vector<Index> lengths{1, 2, 3, 4, 5, 7, 8, 12, 13, 17, 30, 67, 131, 256};
    const int rank = 1 + static_cast<int>(seed % maxAxes);
    for (int axis = 0; axis < rank; ++axis) {
      shape.push_back(lengths[generator() % (rank > 2 ? 10 : lengths.size())]);
      if (generator() % 3 > 0) axes.push_back(axis);
    }
    if (axes.empty()) axes.push_back(static_cast<int>(generator() % rank));
    type = static_cast<SampleType>(generator() % 2 == 0 ? generator() % 12 : 8 + generator() % 4);
    norm = static_cast<Norm>(generator() % 3);
    precision = static_cast<Precision>(generator() % 2);
    data = noise(shape, type, seed);
  }

  std::string describe() const {
    return fmt::format("{} {} over {}, {} {}", formatShape(shape), nameOf(type),
                       formatAxes(axes, data.rank()), nameOf(norm), nameOf(precision));
  }

  Shape shape;
  std::vector<int> axes;
  SampleType type;
  Norm norm;
  Precision precision;
  Array data;
};

TEST_P(Transforms, FourierEqualsTheNaiveDftAndInverts) {
  for (unsigned seed = 0; seed < 48; ++seed) {
    const Draw draw(seed);
    SCOPED_TRACE(draw.describe());
    Recipe recipe = Recipe().add(TransformStep{Basis::Fourier, draw.axes, draw.norm, draw.precision});
    const auto size = static_cast<double>(Job(draw.data, recipe).transform().transformSize());
    Array expected =
        scaled(naiveDft(draw.data, draw.axes), std::pow(size, -0.5 * static_cast<int>(draw.norm)));
    recipe.output.shift = seed % 3 == 1;
    recipe.output.half = seed % 5 < 2 && !isComplex(draw.type);
    std::vector<int> shiftedAxes = draw.axes;
    if (recipe.output.half) {
      std::vector<Range> box = resolveRanges({}, draw.shape);
      box[draw.axes.back()].end = draw.shape[draw.axes.back()] / 2 + 1;
      expected = expected.cropped(box);
      shiftedAxes.pop_back();
    }
    const Array spectrum = output(draw.data, recipe);
    EXPECT_TRUE(isClose(spectrum, recipe.output.shift ? centred(expected, shiftedAxes) : expected));
    const Array back = output(spectrum);
    EXPECT_TRUE(isClose(back, draw.data));
    EXPECT_EQ(isComplex(back.type()), isComplex(draw.type));
    EXPECT_NO_THROW(measure("verify", Job(draw.data, recipe)));
    EXPECT_NO_THROW(measure("verify", Job(spectrum, {})));
  }
}

TEST_P(Transforms, CosineEqualsTheNaiveDctAndInverts) {
  for (unsigned seed = 0; seed < 48; ++seed) {
    const Draw draw(seed);
    const Index block = seed % 3 == 0 ? 3 + seed % 7 : 0;
    SCOPED_TRACE(fmt::format("{}, block {}", draw.describe(), block));
    const Recipe recipe =
        Recipe().add(TransformStep{Basis::Cosine, draw.axes, draw.norm, draw.precision, block});
    const Array spectrum = output(draw.data, recipe);
    EXPECT_TRUE(isClose(spectrum, naiveDct(draw.data, draw.axes, draw.norm, block)));
    EXPECT_EQ(isComplex(spectrum.type()), isComplex(draw.type));
    EXPECT_TRUE(isClose(output(spectrum), draw.data, draw.precision == Precision::Single ? 4e-6 : 2e-13));
    EXPECT_NO_THROW(measure("verify", Job(draw.data, recipe)));
    EXPECT_NO_THROW(measure("verify", Job(spectrum, {})));
  }
}

TEST_P(Transforms, LongBlocksWithShortOnesAtTheEdgesEqualTheNaiveDct) {
  for (const Index block : {16, 17, 24}) {
    for (const SampleType type : {SampleType::Float32, SampleType::Float64, SampleType::Complex128}) {
      SCOPED_TRACE(fmt::format("{}, block {}", nameOf(type), block));
      const Array data = noise({2, 49, 53}, type);
      const Array spectrum =
          output(data, Recipe().add(TransformStep{Basis::Cosine, {1, 2}, Norm::Ortho, {}, block}));
      EXPECT_TRUE(isClose(spectrum, naiveDct(data, {1, 2}, Norm::Ortho, block)));
      EXPECT_TRUE(isClose(output(spectrum), data, isDouble(type) ? 2e-13 : 4e-6));
    }
  }
}

TEST_P(Transforms, FourAxes) {
  const Recipe all = Recipe().add(TransformStep{.axes = {0, 1, 2, 3}});
  for (const Shape& shape : {Shape{3, 5, 4, 7}, Shape{11, 2, 6, 10}}) {
    for (const SampleType type : {SampleType::Float32, SampleType::Complex128}) {
      const Array data = noise(shape, type);
      EXPECT_TRUE(isClose(output(data, all), naiveDft(data, {0, 1, 2, 3})));
      EXPECT_NO_THROW(measure("verify", Job(data, all)));
    }
  }
}

TEST_P(Transforms, InverseOfAnyComplexArray) {
  const Array data = noise({9, 14}, SampleType::Complex128);
  EXPECT_TRUE(
      isClose(output(data, Recipe().add(InverseStep{})), scaled(naiveDft(data, {0, 1}, 1), 1.0 / 126)));
  EXPECT_TRUE(isClose(output(centred(data, {0, 1}), Recipe().add(InverseStep{.shifted = true})),
                      scaled(naiveDft(data, {0, 1}, 1), 1.0 / 126)));
}

TEST_P(Transforms, HalfSpectrumOfAnOddLengthNeedsThatLength) {
  const Array data = noise({6, 11}, SampleType::Float64);
  const Array half = naiveDft(data, {0, 1}).cropped({{0, 6}});
  EXPECT_TRUE(isClose(output(half, Recipe().add(InverseStep{.half = true, .length = 11})), data));
  EXPECT_EQ(output(half, Recipe().add(InverseStep{.half = true})).shape(), (Shape{6, 10}));
}

TEST_P(Transforms, ConstantGivesOnlyZeroFrequency) {
  for (const Index side : {240, 128}) {
    const Array data =
        tabulated({side, side}, SampleType::Complex64, [](const Indices&) { return Number(1, 1); });
    const double total = side == 240 ? 57600 : 16384;
    EXPECT_TRUE(isClose(output(data), tabulated({side, side}, SampleType::Complex128, [&](const Indices& at) {
                          return at == Indices{0, 0} ? Number(total, total) : 0;
                        })));
  }
}

TEST_P(Transforms, RowsAndColumnsAreNotSwapped) {
  const Array data = tabulated({50, 5}, SampleType::Complex128,
                               [](const Indices& at) { return Number(1, 1) * (at[1] + 1.0); });
  const std::array<Number, 5> row{
      {{15, 15}, {-5.9410, 0.9410}, {-3.3123, -1.6877}, {-1.6877, -3.3123}, {0.9410, -5.9410}}};
  EXPECT_TRUE(isClose(
      output(data, Recipe().add(TransformStep{.axes = {-1}})),
      tabulated({50, 5}, SampleType::Complex128, [&](const Indices& at) { return row[at[1]]; }), 1e-5));
  EXPECT_TRUE(isClose(output(data, Recipe().add(TransformStep{.axes = {0}})),
                      tabulated({50, 5}, SampleType::Complex128, [](const Indices& at) {
                        return at[0] == 0 ? Number(50, 50) * (at[1] + 1.0) : 0;
                      })));
}

TEST_P(Transforms, ElevenBinsAreCentredAtFive) {
  const Job job(tabulated({11}, SampleType::Float32, [](const Indices&) { return 1; }),
                {.output = {.shift = true}});
  EXPECT_NEAR(engine().output(job).at(5).real(), 11, 1e-5);
  EXPECT_NEAR(engine().valuesAt(job, Layer::Spectrum, {{5}})[0].real(), 11, 1e-5);
  EXPECT_EQ(job.frequencyAt({5}).radius, 0);
}

TEST_P(Transforms, PhaseOriginMovesToTheCentre) {
  for (const Index length : {8, 9}) {
    const Job job(
        tabulated({length}, SampleType::Float64, [](const Indices& at) { return at[0] == 4 ? 1 : 0; }), {});
    for (Index bin = 0; bin < length; ++bin) {
      if (length == 8) {
        EXPECT_NEAR(std::abs(engine().output(job).at(bin) - (bin % 2 == 0 ? 1.0 : -1.0)), 0, 1e-14);
      }
      EXPECT_NEAR(std::abs(engine().valuesAt(job, Layer::Spectrum, {{bin}}, true)[0] - 1.0), 0, 1e-14);
    }
  }
}

TEST_P(Transforms, CosineOfTwoByTwo) {
  const Array data =
      tabulated({2, 2}, SampleType::Float64, [](const Indices& at) { return 1.0 + 2 * at[0] + at[1]; });
  const std::array<double, 4> expected{5, -1, -2, 0};
  EXPECT_TRUE(isClose(output(data, Recipe().add(TransformStep{Basis::Cosine})),
                      tabulated({2, 2}, SampleType::Float64,
                                [&](const Indices& at) { return expected[2 * at[0] + at[1]]; })));
}

TEST_P(Transforms, EachPart) {
  const Array data = noise({37, 301}, SampleType::Complex64);
  const Array spectrum = naiveDft(data, {0, 1});
  const std::vector<std::pair<Part, double (*)(Number)>> parts{
      {Part::Magnitude, [](Number z) { return std::abs(z); }},
      {Part::LogMagnitude, [](Number z) { return std::log1p(std::abs(z)); }},
      {Part::Power, [](Number z) { return std::norm(z); }},
      {Part::Phase, [](Number z) { return std::arg(z); }},
      {Part::Real, [](Number z) { return z.real(); }},
      {Part::Imag, [](Number z) { return z.imag(); }}};
  for (const auto& each : parts) {
    const Array expected = tabulated(data.shape(), SampleType::Float64,
                                     [&](const Indices& at) { return each.second(valueAt(spectrum, at)); });
    EXPECT_TRUE(isClose(output(data, withPart({}, each.first)), expected)) << nameOf(each.first);
  }
}

TEST_P(Transforms, AnExportLargerThanTheExchangeBufferComesInPieces) {
  // A line that is longer than any slab has no slabs to come in.
  const Shape shape = isInSlabs() ? Shape{300, 200} : Shape{60000};
  const auto isImpulse = [](const Indices& at) {
    return at.back() == 3 && at.front() == (at.size() > 1 ? 0 : 3);
  };
  const Array data =
      tabulated(shape, SampleType::Float64, [&](const Indices& at) { return isImpulse(at) ? 1 : 0; });
  EXPECT_TRUE(isClose(output(data), tabulated(shape, SampleType::Complex128, [&](const Indices& at) {
                        return std::polar(1.0, -6 * std::numbers::pi * at.back() / shape.back());
                      })));
}

TEST_P(Transforms, ASpectrumCarriesItsCalibrationAndGivesItBack) {
  Array data = noise({12, 10}, SampleType::Float32);
  data.calibration = {{0.1, "nm"}, {0.05, "nm"}};
  const Array spectrum = output(data, Recipe().add(PadStep{{16, 20}}));
  EXPECT_EQ(spectrum.calibration, (Calibration{{1 / (16 * 0.1), "1/nm"}, {1.0, "1/nm"}}));
  const Array back = output(spectrum);
  EXPECT_EQ(back.calibration, data.calibration);
  EXPECT_TRUE(isClose(back, data));
  EXPECT_THAT([&] { output(output(data, withPart({}, Part::Magnitude))); }, failsWith("only the magnitude"));
}

}  // namespace
}  // namespace fscope::testing
