#include "core/examples/examples.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

#include "core/examples/generate.h"
#include "core/examples/targets.h"

namespace fscope {
namespace {

using namespace generated;

/// A hexagonal crystal with planes 0.235 nm apart, on an amorphous film.
Array crystalLattice() {
  const cv::Mat1f film = texture(512, 512, 1.6, 1);
  return generate({512, 512}, "0.02nm,0.02nm", 6, 2, [&](int, int y, int x) {
    double waves = 0;
    double facet = 0;
    for (const double degrees : {12, 72, 132}) {
      const double along =
          (x - 256) * std::cos(degrees * turn / 360) - (y - 256) * std::sin(degrees * turn / 360);
      waves += std::cos(turn * along * 0.02 / 0.235);
      facet = std::max(facet, std::abs(along));
    }
    return 100 + 7 * film(y, x) + 13 * softStep((200 - facet) / 8) * std::exp(0.8 * waves);
  });
}

/// Hills under a moon, behind two sets of stripes of that strength.
Array landscape(double stripes, double noise) {
  const cv::Mat1f grass = texture(480, 640, 1.5, 3);
  return generate({480, 640}, "", noise, 4, [&](int, int y, int x) {
    double scene = 120 + 0.25 * y + 85 * softStep(44 - std::hypot(x - 470, y - 105));
    for (int hill = 0; hill < 4; ++hill) {
      const double crest =
          215 + 62 * hill + 30 * std::sin(x / (88.0 - 9 * hill) + 2 * hill) + 8 * std::sin(x / 23.0 + hill);
      scene += softStep(y - crest) * (140 - 28 * hill + (1 + hill) * grass(y, x) - scene);
    }
    return scene + stripes * (26 * std::cos(turn * (x / 10.0 + y / 24.0)) +
                              18 * std::cos(turn * (y / 8.0 - x / 32.0)));
  });
}

Array stripedPicture() { return landscape(1, 2); }
Array noisyPicture() { return landscape(0, 14); }

/// A shell that holds a few bodies and a grating.
Array phantom() {
  struct Body {
    double z, y, x, depth, height, width, density;
  };
  static constexpr Body bodies[] = {{48, 64, 56, 42, 58, 48, 1000}, {48, 64, 56, 38, 53, 43, -750},
                                    {48, 54, 40, 16, 22, 8, -170},  {50, 52, 72, 14, 17, 7, -170},
                                    {44, 28, 56, 9, 9, 9, 260},     {62, 76, 78, 5, 5, 5, 500}};
  return generate({96, 128, 112}, "1.5,1.5,1.5mm", 6, 5, [](int z, int y, int x) {
    double density = 0;
    for (const Body& body : bodies) {
      const double reach =
          std::hypot((z - body.z) / body.depth, (y - body.y) / body.height, (x - body.x) / body.width);
      if (reach < 1.5) density += body.density * softStep(1.5 * (1 - reach) * body.width);
    }
    const bool inGrating = std::abs(z - 48) < 14 && std::abs(y - 93) < 10 && std::abs(x - 56) < 18;
    return density + (inGrating ? 150 * std::cos(turn * x / 5) : 0);
  });
}

/// Ripples from two sources that move apart.
Array frameStack() {
  return generate({24, 256, 256}, "0.04s,2um,2um", 0.15, 6, [](int frame, int y, int x) {
    const auto ripple = [&](double sourceX) {
      const double distance = std::hypot(x - sourceX, y - 128);
      return std::cos(turn * (distance / (12 - frame / 4.0) - frame / 6.0)) * std::exp(-distance / 90);
    };
    return ripple(116 - frame) + ripple(140 + frame);
  });
}

/// Flat fields with vignetting, and noise that peaks at middle frequencies, as a CT scanner's does.
Array scannerNoise() {
  const cv::Mat1f fine = texture(8 * 384, 384, 0.8, 7);
  cv::Mat1f coarse;
  cv::GaussianBlur(fine, coarse, {}, 1.6);
  return generate({8, 384, 384}, "5,0.5,0.5mm", 1, 8, [&](int frame, int y, int x) {
    const double vignette = ((x - 192) * (x - 192) + (y - 192) * (y - 192)) / 2500.0;
    return 40 - vignette + 14 * (fine(frame * 384 + y, x) - coarse(frame * 384 + y, x));
  });
}

/// One specimen under noise of its own, shifted by whole samples.
template <int Seed>
Array exposure() {
  const cv::Mat1f specimen = texture(384, 384, 1.5, 9) + texture(384, 384, 5, 10);
  return generate({384, 384}, "0.1,0.1nm", 8, Seed,
                  [&](int, int y, int x) { return 100 + 10 * specimen(y, x); });
}

/// A narrow core with a wide skirt.
cv::Mat1f spreadOfLens() {
  const auto gaussian = [](double sigma) -> cv::Mat1f {
    const cv::Mat line = cv::getGaussianKernel(41, sigma, CV_32F);
    return cv::Mat(line * line.t());
  };
  return cv::Mat(0.7 * gaussian(2.2) + 0.3 * gaussian(6));
}

Array lensPsf() {
  return generate({41, 41}, "0.065um,0.065um", 0, 0,
                  [spread = spreadOfLens()](int, int y, int x) { return spread(y, x); });
}

/// Photon counts of filaments that run on past the borders, seen through that lens.
Array blurredFilaments() {
  const cv::Mat1f field = texture(480, 480, 14, 13), staining = texture(480, 480, 30, 14);
  cv::Mat1f scene(field.size());
  changeEach(scene, [&](float& value, const cv::Vec2i& at) {
    value = static_cast<float>(
        40 + 2500 * std::exp(0.4 * staining(at[0], at[1]) - std::pow(field(at[0], at[1]) / 0.04, 2)));
  });
  cv::filter2D(scene, scene, -1, spreadOfLens());
  cv::RNG random(15);
  return generate({384, 384}, "0.065um,0.065um", 0, 0, [&](int, int y, int x) {
    const double mean = scene(y + 48, x + 48);
    return std::max(0.0, std::round(mean + random.gaussian(std::sqrt(mean))));
  });
}

/// Frames that are mostly noise, of particles that drift fast at first.
Array driftingMovie() {
  const cv::Mat1f specimen = texture(360, 360, 3, 16);
  return generate({16, 320, 320}, "0.2s,0.1nm,0.1nm", 25, 17, [&](int frame, int y, int x) {
    const int down = static_cast<int>(std::lround(14 * (1 - std::exp(-frame / 4.0))));
    return 100 - 14 * softStep(4 * (specimen(y + 20 - down, x + 20 + frame) - 0.8));
  });
}

/// What someone might get who meant to take the 2-D transform of the striped picture.
Array mistakenTransform() {
  Array picture = stripedPicture();
  cv::Mat rows;
  cv::dft(cv::Mat1f(480, 640, picture.values<float>().data()), rows,
          cv::DFT_ROWS | cv::DFT_COMPLEX_OUTPUT | cv::DFT_SCALE);
  Array result(picture.shape(), SampleType::Complex64);
  std::copy_n(reinterpret_cast<const std::byte*>(rows.data), result.bytes(), result.data());
  return result;
}

/// A slice of the phantom as four coils around it receive it.
Array coilKSpace() {
  constexpr int coils = 4, rows = 128, columns = 112;
  Array volume = phantom();
  const cv::Mat1f slice(rows, columns, &volume.values<float>()[std::size_t{48} * rows * columns]);
  Array result({coils, rows, columns}, SampleType::Complex64);
  result.calibration = {{.kind = AxisKind::Frames},
                        makeScale(1 / (1.5 * rows), "1/mm"),
                        makeScale(1 / (1.5 * columns), "1/mm")};
  cv::RNG random(18);
  // For even lengths, a chequered sign on both sides of the transform centres both.
  const auto chequer = [](const cv::Vec2i& at) { return (at[0] + at[1]) % 2 == 0 ? 1.0F : -1.0F; };
  for (int coil = 0; coil < coils; ++coil) {
    cv::Mat2f samples(rows, columns,
                      reinterpret_cast<cv::Vec2f*>(result.data()) + std::ptrdiff_t{coil} * rows * columns);
    random.fill(samples, cv::RNG::NORMAL, 0, 6);
    changeEach(samples, [&](cv::Vec2f& value, const cv::Vec2i& at) {
      const double distance = std::hypot(at[0] - 64 - 80 * std::sin(turn * coil / coils),
                                         at[1] - 56 - 70 * std::cos(turn * coil / coils));
      const auto gain =
          std::polar(std::exp(-distance / 90), distance / 40 + coil) * double{slice(at[0], at[1])};
      value =
          (value + cv::Vec2f(static_cast<float>(gain.real()), static_cast<float>(gain.imag()))) * chequer(at);
    });
    cv::dft(samples, samples);
    changeEach(samples, [&](cv::Vec2f& value, const cv::Vec2i& at) { value *= chequer(at); });
  }
  return result;
}

constexpr Example allExamples[] = {
    {"lattice", "Crystal lattice", "Measure the spacing of its planes", crystalLattice},
    {"stripes", "Striped picture", "Take the stripes off with two spots", stripedPicture},
    {"phantom", "3-D phantom", "Slice through a volume and its spectrum", phantom},
    {"frames", "Frame stack", "Play the frames and watch the spectrum", frameStack},
    {"noise", "Scanner noise", "Take a noise power spectrum", scannerNoise},
    {"exposure-a", "Exposure A", "Compare it with exposure B for the resolution", exposure<11>},
    {"exposure-b", "Exposure B", "The same specimen under other noise", exposure<12>},
    {"filaments", "Blurred filaments", "Deconvolve them with their PSF", blurredFilaments},
    {"psf", "Their PSF", "What the lens makes of a point", lensPsf},
    {"movie", "Drifting movie", "Align its frames, and sum them", driftingMovie},
    {"mistake", "Mistaken FFT", "Of the striped picture: find what went wrong", mistakenTransform},
    {"noisy", "Noisy picture", "Denoise it with overlapping cosine blocks", noisyPicture},
    {"kspace", "MRI k-space", "Four coils: apodise, zero fill, undersample", coilKSpace, true},
    {"particle", "Gold particle", "Its broad spots give 0.2355 nm and 0.204 nm", goldParticle},
    {"edge", "Slanted edge", "Take its MTF: a half at 31.2 cycles/mm", slantedEdge},
    {"strained", "Strained layer", "Map the strain: 3% along x in the layer", strainedLayer},
    {"hologram", "Hologram", "Demodulate it, and unwrap the phase of a cell", hologram},
    {"grains", "Grains", "Map the period and direction of their stripes", stripedGrains},
    {"chirp", "Rising tone", "Follow its frequency in a spectrogram", risingTone},
    {"micrograph", "Cryo-EM micrograph", "Fit the CTF: 15,600 and 14,400 Å at 300 kV", micrograph}};

}  // namespace

std::span<const Example> examples() { return allExamples; }

const Example& findExample(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Example& example : allExamples) names.push_back(example.name);
  return allExamples[indexOfName(name, names)];
}

}  // namespace fscope
