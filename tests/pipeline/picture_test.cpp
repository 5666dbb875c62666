#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Pictures);

/// Compares each cell with the values of the layer that it covers.
void expectPooled(const Picture& picture, const Array& layer, bool takesLargest) {
  const PictureRequest& request = picture.request;
  ASSERT_EQ(picture.width, std::min<Index>(request.width, request.columns.length()));
  ASSERT_EQ(picture.height, std::min<Index>(request.height, request.rows.length()));
  const auto covered = [](Range range, Index cell, Index cells) {
    return Range{range.begin + cell * range.length() / cells,
                 range.begin + (cell + 1) * range.length() / cells};
  };
  forEachIndex({picture.height, picture.width}, [&](const Indices& cell, Index flat) {
    std::vector<Range> box(layer.rank());
    for (int axis = 0; axis < layer.rank(); ++axis)
      box[axis] = {request.position[axis], request.position[axis] + 1};
    if (request.rowAxis >= 0) box[request.rowAxis] = covered(request.rows, cell[0], picture.height);
    box[request.columnAxis] = covered(request.columns, cell[1], picture.width);
    if (request.projectAxis) box[*request.projectAxis] = {0, layer.shape()[*request.projectAxis]};
    const Array values = layer.cropped(box);
    Number largest = values.at(0), mean;
    for (Index index = 0; index < values.size(); ++index) {
      const Number value = values.at(index);
      if (takesLargest ? std::abs(value) > std::abs(largest) : value.real() > largest.real()) largest = value;
      mean += value / static_cast<double>(values.size());
    }
    const Number expected = takesLargest || request.projectAxis ? largest : mean;
    const Number shown = std::polar(1.0F, picture.cells[flat].phase) * picture.cells[flat].value;
    // A cell may cover a bin and its mirror, which are equally large.
    const bool mayTie = values.size() > 1;
    ASSERT_LE(std::min(std::abs(shown - expected), mayTie ? std::abs(std::conj(shown) - expected) : 1e9),
              1e-3 + 1e-5 * std::abs(expected))
        << "cell " << cell[0] << ", " << cell[1];
  });
}

TEST_P(Pictures, AnyPlaneOfAnyLayerAtAnyZoom) {
  const Shape shape{7, 30, 67};
  const std::vector<int> axes{0, 1, 2};
  for (unsigned seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 generator(seed);
    const Array data =
        noise(shape, std::array{SampleType::Float32, SampleType::Complex128, SampleType::Int16}[seed % 3]);
    const Basis basis = seed % 4 == 0 ? Basis::Cosine : Basis::Fourier;
    const Job job(data, Recipe().add(TransformStep{basis, axes}).add(KeepLargestStep{1}));
    PictureRequest request{
        .layer = std::array{Layer::Spectrum, Layer::Spectrum, Layer::Image, Layer::Result}[generator() % 4]};
    const auto rangeAlong = [&](int axis) {
      return Range{static_cast<Index>(generator() % 3), shape[axis] - static_cast<Index>(generator() % 3)};
    };
    request.columnAxis = static_cast<int>(generator() % 3);
    request.columns = rangeAlong(request.columnAxis);
    if (seed % 7 > 0) {
      request.rowAxis = static_cast<int>((request.columnAxis + 1 + generator() % 2) % 3);
      request.rows = rangeAlong(request.rowAxis);
      if (seed % 5 == 0) request.projectAxis = 3 - request.rowAxis - request.columnAxis;
    }
    for (const Index length : shape) request.position.push_back(static_cast<Index>(generator() % length));
    request.width = 1 + static_cast<int>(generator() % 80);
    request.height = 1 + static_cast<int>(generator() % 40);
    const bool isSpectrum = request.layer == Layer::Spectrum;
    const Array layer = !isSpectrum              ? data
                        : basis == Basis::Cosine ? naiveDct(data, axes)
                                                 : centred(naiveDft(data, axes), axes);
    expectPooled(engine().picture(job, request), layer, isSpectrum || isComplex(data.type()));
  }
}

TEST_P(Pictures, WideRowsAndManyBands) {
  const Job job(noise({40, 2100}, SampleType::Float32), {.output = {.shift = true}});
  const Array spectrum = engine().output(job);
  for (const int width : {3, 700, 2100})
    expectPooled(engine().picture(job, {Layer::Spectrum, 0, 1, {0, 40}, {0, 2100}, {0, 0}, width}), spectrum,
                 true);
}

TEST_P(Pictures, ARequestOutsideTheLayerIsRefused) {
  const Job job(noise({8, 8}, SampleType::Float32), {});
  EXPECT_THAT([&] { engine().picture(job, {Layer::Spectrum, 0, 1, {0, 9}, {0, 8}}); }, failsWith("outside"));
  EXPECT_THAT([&] { engine().valuesAt(job, Layer::Image, {{0, 8}}); }, failsWith("outside"));
}

}  // namespace
}  // namespace fscope::testing
