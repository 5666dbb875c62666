#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/kernels/base/parts.h"

namespace fscope::testing {
namespace {

TEST(Elementary, TheExponentialIsRightOverAllOfAFloatsRange) {
  for (int step = -8700; step <= 8870; ++step) {
    const float value = static_cast<float>(step) / 100;
    ASSERT_NEAR(exponential(value) / std::exp(double{value}), 1, 3e-7) << value;
  }
  EXPECT_EQ(exponential(0.0F), 1);
  EXPECT_EQ(exponential(-1e30F), 0);
  EXPECT_TRUE(std::isinf(exponential(1e30F)));
}

TEST(Elementary, TheSineIsRightWithinAQuarterTurn) {
  for (int step = -1000; step <= 1000; ++step) {
    const float angle = static_cast<float>(step) / 2000 * std::numbers::pi_v<float>;
    ASSERT_NEAR(sineNearZero(angle), std::sin(double{angle}), 2e-7) << angle;
  }
}

}  // namespace
}  // namespace fscope::testing
