#include "core/examples/targets.h"

#include <algorithm>

#include "core/examples/generate.h"

namespace fscope::generated {

Array goldParticle() {
  const cv::Mat1f film = texture(768, 768, 1.5, 19);
  return generate({768, 768}, "0.02nm,0.02nm", 4, 20, [&](int, int y, int x) {
    const double down = 0.02 * (y - 370), right = 0.02 * (x - 400);
    const auto planes = [&](double degrees, double spacing) {
      return std::cos(
          turn * (right * std::cos(degrees * turn / 360) - down * std::sin(degrees * turn / 360)) / spacing);
    };
    const double thickness = std::sqrt(std::max(0.0, 1 - (down * down + right * right) / 4));
    return 100 + 3 * film(y, x) +
           thickness *
               (12 * planes(20, 0.2355) + 12 * planes(90.53, 0.2355) + 8 * planes(145.26, 0.204) - 25);
  });
}

Array slantedEdge() {
  return generate({200, 160}, "0.005mm,0.005mm", 4, 21, [](int, int y, int x) {
    const double across = (x - 80) * std::cos(turn / 72) - (y - 100) * std::sin(turn / 72);
    return 1200 + 800 * std::erf(across / (1.2 * std::numbers::sqrt2));
  });
}

Array strainedLayer() {
  return generate({384, 512}, "0.04nm,0.04nm", 5, 22, [](int, int y, int x) {
    const double unstrained = x - 0.03 * std::clamp(x - 390, 0, 70);
    return 20 + 25 * std::exp(0.9 *
                              (std::cos(turn * y * 0.04 / 0.39) + std::cos(turn * unstrained * 0.04 / 0.39)));
  });
}

Array hologram() {
  return generate({320, 360}, "0.1um,0.1um", 4, 23, [](int, int y, int x) {
    const double delay = 7 * std::exp(-std::pow(std::hypot((y - 165) / 85.0, (x - 175) / 110.0), 4)) +
                         2 * std::exp(-std::pow(std::hypot(y - 150, x - 200) / 28, 2));
    return 100 + 60 * std::cos(turn * (0.25 * x - 0.2 * y) + delay);
  });
}

Array stripedGrains() {
  struct Grain {
    double y, x, period, degrees;
  };
  static constexpr Grain grains[] = {
      {90, 110, 6, 20}, {110, 390, 9, 75}, {260, 260, 12, 130}, {410, 90, 7.5, 165}, {400, 410, 10, 45}};
  return generate({512, 512}, "0.5um,0.5um", 8, 24, [](int, int y, int x) {
    const Grain& grain = *std::ranges::min_element(
        grains, {}, [=](const Grain& each) { return std::hypot(y - each.y, x - each.x); });
    const double angle = grain.degrees * turn / 360;
    return 100 + 20 * std::cos(turn * (x * std::cos(angle) - y * std::sin(angle)) / grain.period);
  });
}

Array risingTone() {
  Array tone =
      generate({1, 24000}, "", 0.1, 25, [](int, int, int x) {
        const double time = x / 8000.0;
        return std::sin(turn * (200 + 2800 * time * time / 27) * time) + 0.2 * std::sin(turn * 1000 * time);
      }).reshaped({24000});
  tone.calibration = {makeScale(1 / 8000.0, "s")};
  return tone;
}

Array micrograph() {
  constexpr int side = 768;
  constexpr double pixel = 1.4, wavelength = 0.019687, aberration = 2.7e7;
  cv::Mat2f spectrum;
  cv::dft(texture(side, side, 0.7, 26), spectrum, cv::DFT_COMPLEX_OUTPUT);
  changeEach(spectrum, [](cv::Vec2f& value, const cv::Vec2i& at) {
    const double down = signedBin(at[0], side) / (side * pixel),
                 right = signedBin(at[1], side) / (side * pixel);
    const double square = down * down + right * right;
    const double defocus = 15000 + 600 * std::cos(2 * (std::atan2(down, right) - turn / 12));
    value *= -std::sin(
        turn / 2 * wavelength * square * (defocus - wavelength * wavelength * square * aberration / 2) + 0.1);
  });
  cv::Mat1f image;
  cv::idft(spectrum, image, cv::DFT_REAL_OUTPUT | cv::DFT_SCALE);
  return generate({side, side}, "1.4A,1.4A", 6, 27, [&](int, int y, int x) { return 40 + 4 * image(y, x); });
}

}  // namespace fscope::generated
