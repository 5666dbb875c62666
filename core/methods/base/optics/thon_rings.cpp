#include "core/methods/base/optics/thon_rings.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/backend/simd.h"
#include "core/data/error.h"
#include "core/methods/base/least_squares.h"

namespace fscope {
namespace {

constexpr double halfTurn = std::numbers::pi;
constexpr int ctfSectors = 12;

/// |sin|, to 1e-9. A fit spends its time here, and the C library's takes four times as long.
double sizeOfSine(double angle) {
  const double turns = angle * (1 / halfTurn), x = halfTurn * std::abs(turns - std::rint(turns)), q = x * x;
  const double tail = 1.0 / 362880 - q * (1.0 / 39916800 - q * (1.0 / 6227020800));
  return x * (1 - q * (1.0 / 6 - q * (1.0 / 120 - q * (1.0 / 5040 - q * tail))));
}

/// The means over boxes, of the entries that count.
class BoxMeans {
 public:
  template <class Counts>
  BoxMeans(const AmplitudeSpectrum& spectrum, const Counts& counts)
      : rows_(spectrum.rows), columns_(spectrum.columns), totals_(std::size_t(rows_ + 1) * (columns_ + 1)) {
    for (int y = 0; y < rows_; ++y) {
      std::array<double, 2> row{};
      for (int x = 0; x < columns_; ++x) {
        if (counts(y, x)) row = {row[0] + spectrum.values[std::size_t(y) * columns_ + x], row[1] + 1};
        totals_[indexOf(y + 1, x + 1)] = {totals_[indexOf(y, x + 1)][0] + row[0],
                                          totals_[indexOf(y, x + 1)][1] + row[1]};
      }
    }
  }

  double around(int y, int x, int down, int right) const {
    const int top = std::max(0, y - down), bottom = std::min(rows_, y + down + 1);
    const int left = std::max(0, x - right), end = std::min(columns_, x + right + 1);
    const auto total = [&](int kind) {
      return totals_[indexOf(bottom, end)][kind] - totals_[indexOf(top, end)][kind] -
             totals_[indexOf(bottom, left)][kind] + totals_[indexOf(top, left)][kind];
    };
    return total(0) / total(1);
  }

 private:
  std::size_t indexOf(int y, int x) const { return std::size_t(y) * (columns_ + 1) + x; }

  int rows_, columns_;
  std::vector<std::array<double, 2>> totals_;
};

/// The sums for a straight line through pairs, and for their correlation.
struct PairSums {
  double count = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  void add(double first, double second, double weight = 1) {
    count += weight;
    x += weight * first;
    y += weight * second;
    xx += weight * first * first;
    xy += weight * first * second;
    yy += weight * second * second;
  }
  double slope() const { return xx * count > x * x ? (xy * count - x * y) / (xx * count - x * x) : 0; }
  double lineAt(double first) const { return y / count + slope() * (first - x / count); }
  double correlation() const {
    return yy * count > y * y ? slope() * std::sqrt(std::max(0.0, xx * count - x * x) / (yy * count - y * y))
                              : 0;
  }
};

}  // namespace

ThonRings::ThonRings(const AmplitudeSpectrum& spectrum, double lowest, double highest)
    : lowest_(lowest),
      step_(std::max(spectrum.down, spectrum.right)),
      nyquist_(std::min(spectrum.down * spectrum.rows, spectrum.right * spectrum.columns) / 2) {
  highest_ = std::min(highest, nyquist_);
  const int middleRow = spectrum.rows / 2, middleColumn = spectrum.columns / 2;
  // The edges of the tiles leave a cross.
  const int cross = std::min(spectrum.rows, spectrum.columns) >= 128 ? 1 : 0;
  const auto squareAt = [&](int y, int x) {
    return std::pow((y - middleRow) * spectrum.down, 2) + std::pow((x - middleColumn) * spectrum.right, 2);
  };
  const auto counts = [&](int y, int x) {
    return std::abs(y - middleRow) > cross && std::abs(x - middleColumn) > cross &&
           squareAt(y, x) > 0.5 * lowest * lowest;
  };
  const BoxMeans background(spectrum, counts);
  const auto halfBox = [&](double step) { return std::max(2, static_cast<int>(0.7 * lowest / step)); };
  const int boxRows = halfBox(spectrum.down), boxColumns = halfBox(spectrum.right);
  all_.reserve(spectrum.values.size() / 2);
  for (int y = middleRow + 1; y < spectrum.rows; ++y) {
    for (int x = 0; x < spectrum.columns; ++x) {
      const double square = squareAt(y, x), down = (y - middleRow) * spectrum.down,
                   right = (x - middleColumn) * spectrum.right;
      if (!counts(y, x) || square > nyquist_ * nyquist_) continue;
      const double level = background.around(y, x, boxRows, boxColumns);
      // As a share of the background, so that a bright centre does not outweigh the rings.
      const double value = level > 0 ? spectrum.values[std::size_t(y) * spectrum.columns + x] / level - 1 : 0;
      all_.push_back({square, (right * right - down * down) / square, 2 * right * down / square, value});
      if (square >= lowest * lowest && square <= highest_ * highest_) fitted_.push_back(all_.back());
    }
  }
  if (fitted_.size() < 200)
    fail(
        "only {} bins lie between {:.3g} A and {:.3g} A; check the pixel size, or choose another range "
        "(--range)",
        fitted_.size(), 1 / lowest, 1 / highest_);

  // The spots of a crystal are no rings.
  std::vector<double> sizes(fitted_.size());
  std::ranges::transform(fitted_, sizes.begin(), [](const Bin& bin) { return std::abs(bin.value); });
  std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
  const double most = 8 * sizes[sizes.size() / 2];
  for (std::vector<Bin>* bins : {&all_, &fitted_}) {
    for (Bin& bin : *bins) bin.value = std::clamp(bin.value, -most, most);
  }
}

std::vector<CtfModel> ThonRings::scan(CtfModel model, double leastDefocus, double mostDefocus, bool fitsPhase,
                                      const Progress& progress) const {
  const auto rings = static_cast<std::size_t>(2 * highest_ / step_) + 2;
  const double mean = std::transform_reduce(fitted_.begin(), fitted_.end(), 0.0, std::plus<>(),
                                            [](const Bin& bin) { return bin.value; }) /
                      static_cast<double>(fitted_.size());
  std::vector<std::array<double, ctfSectors>> totals(rings);
  for (const Bin& bin : fitted_) {
    const auto sector =
        std::lround(std::atan2(bin.doubledSine, bin.doubledCosine) / (2 * halfTurn) * ctfSectors);
    totals[std::lround(2 * std::sqrt(bin.square) / step_)][(sector + ctfSectors) % ctfSectors] +=
        bin.value - mean;
  }

  constexpr int mostSteps = 4000;
  const double step = std::max(defocusStep(model), (mostDefocus - leastDefocus) / mostSteps);
  const int steps = static_cast<int>((mostDefocus - leastDefocus) / step) + 1;
  const int mostAstigmatism = std::clamp(static_cast<int>(3000 / step), 1, 24);
  std::vector<std::pair<double, CtfModel>> best(steps, {-1e300, model});
  for (int shift = 0; shift < (fitsPhase ? 8 : 1); ++shift) {
    progress.check();
    model.phaseShift = shift * halfTurn / 8;
    // How well each sector suits each defocus.
    std::vector<std::array<double, ctfSectors>> suits(steps + 2 * mostAstigmatism);
    for (int index = 0; index < std::ssize(suits); ++index) {
      for (std::size_t ring = 0; ring < rings; ++ring) {
        const double value = sizeOfSine(model.phaseAt(std::pow(static_cast<double>(ring) * step_ / 2, 2),
                                                      leastDefocus + (index - mostAstigmatism) * step));
        for (int sector = 0; sector < ctfSectors; ++sector)
          suits[index][sector] += value * totals[ring][sector];
      }
    }
    for (int trial = ctfSectors - 1; trial < (mostAstigmatism + 1) * ctfSectors; ++trial) {
      const int size = trial / ctfSectors;
      const double angle = 2 * halfTurn * (trial % ctfSectors) / ctfSectors;
      std::array<int, ctfSectors> moves{};
      for (int sector = 0; sector < ctfSectors; ++sector)
        moves[sector] =
            mostAstigmatism +
            static_cast<int>(std::lround(size * std::cos(2 * halfTurn * sector / ctfSectors - angle)));
      model.cosine = size * step * std::cos(angle);
      model.sine = size * step * std::sin(angle);
      for (int index = 0; index < steps; ++index) {
        double sum = 0;
        for (int sector = 0; sector < ctfSectors; ++sector) sum += suits[index + moves[sector]][sector];
        model.defocus = leastDefocus + index * step;
        if (sum > best[index].first) best[index] = {sum, model};
      }
    }
  }

  std::ranges::stable_sort(best, std::greater<>(), &std::pair<double, CtfModel>::first);
  std::vector<CtfModel> models;
  for (const auto& [sum, each] : best) {
    if (models.size() == 3 || (!models.empty() && sum < 0.7 * best.front().first)) break;
    const double defocus = each.defocus;
    if (std::ranges::all_of(
            models, [&](const CtfModel& known) { return std::abs(known.defocus - defocus) > 4.5 * step; }))
      models.push_back(each);
  }
  return models;
}

ThonRings::Result ThonRings::refine(const CtfModel& start, bool fitsPhase) const {
  Result result{start};
  CtfModel& model = result.model;
  PairSums sums;
  const Residuals residualsOf = [&](const std::vector<double>& values, std::span<double> residuals) {
    std::tie(model.defocus, model.cosine, model.sine) = std::tie(values[0], values[1], values[2]);
    if (fitsPhase) model.phaseShift = values[3];
    runVectorised([&, tried = model] {
      PairSums own;
      for (std::size_t index = 0; const Bin& bin : fitted_) {
        const double size =
            sizeOfSine(tried.phaseAt(bin.square, tried.defocusAlong(bin.doubledCosine, bin.doubledSine)));
        own.add(residuals[index++] = size, bin.value);
      }
      sums = own;
    });
    const double offset = sums.lineAt(0), slope = sums.slope();
    for (std::size_t index = 0; index < fitted_.size(); ++index)
      residuals[index] = offset + slope * residuals[index] - fitted_[index].value;
  };
  std::vector<double> values{start.defocus, start.cosine, start.sine}, scales(3, defocusStep(start));
  if (fitsPhase) {
    values.push_back(start.phaseShift);
    scales.push_back(halfTurn / 8);
  }
  const Fit fit = leastSquares(values, scales, fitted_.size(), residualsOf);
  const auto residualsAt = [&](double move) {
    values = fit.values;
    values[0] += move * scales[0];
    std::vector<double> residuals(fitted_.size());
    residualsOf(values, residuals);
    return residuals;
  };
  const std::vector<double> below = residualsAt(-0.25), above = residualsAt(0.25), at = residualsAt(0);
  result.score = sums.correlation();
  result.significance = result.score * std::sqrt(sums.count);
  // Real rings are rounder than the model's, so the squares rise more slowly than its slopes promise.
  double promised = 0, risen = 0;
  for (std::size_t index = 0; index < at.size(); ++index) {
    promised += std::pow(below[index] - at[index], 2) + std::pow(above[index] - at[index], 2);
    risen += below[index] * below[index] + above[index] * above[index] - 2 * at[index] * at[index];
  }
  result.defocusError = fit.errors[0] * (risen > 0 ? std::max(1.0, promised / risen) : 1);
  return result;
}

ThonRings::Result ThonRings::fit(const CtfModel& optics, double leastDefocus, double mostDefocus,
                                 bool fitsPhase, const Progress& progress) const {
  Result best{optics, -1};
  for (const CtfModel& start : scan(optics, leastDefocus, mostDefocus, fitsPhase, progress)) {
    progress.check();
    if (const Result result = refine(start, fitsPhase); result.score > best.score) best = result;
  }
  return best;
}

ThonRings::Profile ThonRings::profile(const CtfModel& model) const {
  std::vector<PairSums> rings(static_cast<std::size_t>(nyquist_ / step_) + 1);
  for (const Bin& bin : all_) {
    const double phase = model.phaseAt(bin.square, model.defocusAlong(bin.doubledCosine, bin.doubledSine));
    const double alongMean = std::sqrt(model.squareAt(phase, model.defocus)), own = std::sqrt(bin.square);
    const auto ring = static_cast<std::size_t>(
        std::lround((std::abs(alongMean - own) < own / 2 ? alongMean : own) / step_));
    if (ring < rings.size()) rings[ring].add(sizeOfSine(phase), bin.value);
  }
  Profile profile;
  std::vector<double> phases;
  for (std::size_t ring = 0; ring < rings.size(); ++ring) {
    const double frequency = static_cast<double>(ring) * step_;
    if (rings[ring].count == 0 || frequency < lowest_) continue;
    profile.frequency.push_back(frequency);
    profile.model.push_back(rings[ring].x / rings[ring].count);
    profile.amplitude.push_back(rings[ring].y / rings[ring].count);
    phases.push_back(model.phaseAt(frequency * frequency, model.defocus));
  }

  const std::vector<double> shape = profile.model;
  bool holds = true;
  for (std::size_t ring = 0; ring < shape.size(); ++ring) {
    PairSums near;
    for (std::size_t other = 0; other < shape.size(); ++other) {
      if (std::abs(phases[other] - phases[ring]) < 1.5 * halfTurn ||
          std::max(ring, other) - std::min(ring, other) < 6)
        near.add(shape[other], profile.amplitude[other]);
    }
    profile.agreement.push_back(near.correlation());
    profile.model[ring] = near.y / near.count + std::abs(near.slope()) * (shape[ring] - near.x / near.count);
    // The first ring is the specimen's as much as the microscope's.
    holds = holds && (near.correlation() >= 0.5 || phases[ring] < 2 * halfTurn);
    if (!holds) continue;
    profile.reach = profile.frequency[ring];
    if (profile.reach <= highest_) profile.ringCount = (phases[ring] - phases[0]) / halfTurn;
  }
  return profile;
}

}  // namespace fscope
