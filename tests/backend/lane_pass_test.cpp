#include "core/backend/lane_pass.h"

#include "core/data/thread_pool.h"
#include "tests/support/reference.h"

namespace fscope::testing {
namespace {

/// Over the middle axes of a complex array [outer, lengths..., inner]. Real rows lie at the start of theirs.
template <class Real>
void transformInLanes(Array& data, const Shape& lengths, FftKind kind, Direction direction, bool isWide,
                      const void* source = nullptr) {
  ThreadPool pool(2);
  const auto pass =
      makeLanePass<Real>(data.shape().front(), lengths, data.shape().back(), kind, pool, isWide);
  Array work({pass->workBytes()}, SampleType::UInt8);
  pass->execute({reinterpret_cast<Complex<Real>*>(data.data()), source, work.data(), direction, {}});
}

template <class Real>
void checkLanes(bool isWide) {
  const Precision precision = sizeof(Real) == 4 ? Precision::Single : Precision::Double;
  const SampleType complex = floatingType(precision, true);
  // Every radix, first and last; and a length with more stages than stay in the cache.
  for (const Index length : {2, 3, 4, 6, 8, 11, 16, 30, 49, 64, 106, 143, 257, 600}) {
    SCOPED_TRACE(length);
    for (const Index inner : {1, 19}) {
      const Array signal = noise({inner > 1 ? 2 : 19, length, inner}, complex);
      for (const Direction direction : {Direction::Forward, Direction::Inverse}) {
        Array data = scaled(signal, 1).converted(complex);
        transformInLanes<Real>(data, {length}, FftKind::Complex, direction, isWide);
        EXPECT_TRUE(isClose(data, naiveDft(signal, {1}, direction == Direction::Forward ? -1 : 1)));
      }
    }
    const Array signal = noise({3, 7, length, 1}, floatingType(precision, false));
    Array half({3, 7, length / 2 + 1, 1}, complex);
    transformInLanes<Real>(half, {7, length}, FftKind::RealToComplex, Direction::Forward, isWide,
                           signal.data());
    EXPECT_TRUE(isClose(half, naiveDft(signal, {1, 2}).cropped({{0, length / 2 + 1}, {0, 1}})));
    transformInLanes<Real>(half, {7, length}, FftKind::ComplexToReal, Direction::Inverse, isWide);
    const Array rows({3, 7, 2 * (length / 2 + 1), 1}, signal.type(), {std::shared_ptr<void>(), half.data()});
    EXPECT_TRUE(
        isClose(rows.cropped({{0, length}, {0, 1}}), scaled(signal, 7.0 * static_cast<double>(length))));
  }
}

TEST(LinesInLanes, EqualTheDefinition) {
  checkLanes<float>(false);
  checkLanes<double>(false);
}

TEST(LinesInLanes, EqualItInWideVectorsToo) {
  if (!hasAvx512()) GTEST_SKIP() << "the processor, or this build, has no AVX-512";
  checkLanes<float>(true);
  checkLanes<double>(true);
}

}  // namespace
}  // namespace fscope::testing
