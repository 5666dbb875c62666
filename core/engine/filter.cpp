#include "core/engine/filter.h"

#include <algorithm>

#include "core/engine/basis_change.h"
#include "core/engine/mask_table.h"
#include "core/engine/spectrum.h"

namespace fscope {
namespace {

struct Selection {
  double share = 1;
  double level = -1;
};

Selection selectionOf(const std::vector<Operation>& masks) {
  Selection selection;
  for (const Operation& mask : masks) {
    if (const auto* keep = std::get_if<KeepLargestStep>(&mask))
      selection.share = std::min(selection.share, keep->share);
    if (const auto* cut = std::get_if<ThresholdStep>(&mask))
      selection.level = std::max(selection.level, cut->level);
  }
  return selection;
}

/// The key of the weakest among the `wanted` strongest coefficients, found digit by digit.
template <class Value>
std::uint64_t leastKeyOf(Workbench& bench, const Strengths<Value>& strengths, double wanted) {
  constexpr int bits = Strengths<Value>::digitBits;
  std::uint64_t key = 0;
  for (int shift = Strengths<Value>::keyBits - bits; shift >= 0; shift -= bits) {
    const std::vector<double> counts = bench.sum(CountStrengths<Value>{strengths, key, shift}, 1 << bits);
    std::uint64_t digit = counts.size() - 1;
    for (; digit > 0 && counts[digit] < wanted; --digit) wanted -= counts[digit];
    key = key << bits | digit;
  }
  return key;
}

/// The order of magnitude of the values, from a few of them; 1 unless that is extreme.
double typicalSize(const Array& data) {
  double largest = 0;
  for (Index index = 0; index < data.size(); index += data.size() / 61 + 1)
    largest = std::max(largest, std::abs(data.at(index)));
  return largest > 1e8 || (largest > 0 && largest < 1e-8) ? largest : 1;
}

Content contentOf(const Job& job, Layer layer) {
  Content content{.transform = job.transform().plain(), .removed = layer == Layer::Removed};
  if (layer != Layer::Image) content.masks = masksOf(job);
  if (!content.masks.empty()) content.calibration = job.calibration();
  return content;
}

template <class Value>
Gains<Value> unmasked(const Geometry& geometry, const Resident& spectrum) {
  const bool isFourier = geometry.basis == Basis::Fourier;
  return {.masks = {.grid = geometry.grid,
                    .fourier = isFourier,
                    .mirrored = isFourier && spectrum.content->transform.real,
                    .block = geometry.block},
          .strengths = {geometry.spectrum<Value>(spectrum.values.data()),
                        isFourier ? 1 / std::sqrt(geometry.transformSize()) : 1}};
}

}  // namespace

template <class Value>
Gains<Value> gainsOf(Workbench& bench, const Job& job) {
  using Real = RealOf<Value>;
  const Content content = contentOf(job, Layer::Result);
  const Transform& plain = content.transform;
  const std::vector<Mask<Real>> table = maskTable<Real>(job);
  const Selection selection = selectionOf(content.masks);
  auto gains = unmasked<Value>(Geometry::ofWork(plain), spectrumOf(bench, job.data(), plain, Role::Plain));

  Resident& resident = bench.residents().get(job.data(), Role::Masks);
  if (resident.content != content) {
    const std::optional<Content> before = std::exchange(resident.content, std::nullopt);
    bench.residents().resize(resident.tables, maskTableBytes(static_cast<int>(content.masks.size())),
                             Purpose::Tables);
    bench.upload(reinterpret_cast<Mask<Real>*>(resident.tables.data()), table);
    if (!before || before->transform != plain || selectionOf(before->masks).share != selection.share) {
      const double wanted =
          std::max(1.0, std::round(selection.share * static_cast<double>(elementCount(plain.paddedShape))));
      resident.leastKey = selection.share < 1 ? leastKeyOf(bench, gains.strengths, wanted) : 0;
    }
    resident.content = content;
  }
  gains.masks.masks = reinterpret_cast<const Mask<Real>*>(resident.tables.data());
  gains.masks.count = static_cast<int>(table.size());
  gains.masks.anyKept = std::ranges::any_of(table, &Mask<Real>::keep);
  gains.masks.keepsOrigin = std::ranges::any_of(
      table, [](const Mask<Real>& mask) { return mask.keep && mask.shape != MaskShape::Ring; });
  gains.selects = selection.share < 1 || selection.level >= 0;
  gains.level = selection.level >= 0 ? selection.level * selection.level : -1;
  gains.leastKey = resident.leastKey;
  return gains;
}

template Gains<float> gainsOf(Workbench&, const Job&);
template Gains<double> gainsOf(Workbench&, const Job&);
template Gains<Complex<float>> gainsOf(Workbench&, const Job&);
template Gains<Complex<double>> gainsOf(Workbench&, const Job&);

Resident& resultOf(Workbench& bench, const Job& job, Layer layer) {
  const Content content = contentOf(job, layer);
  const Transform& plain = content.transform;
  const bool isInverse = plain.stored && content.masks.empty() && !content.removed;
  Resident& result = bench.residents().get(job.data(), isInverse ? Role::Inverse : Role::Result);
  if (result.content == content) return result;

  result.content.reset();
  const Geometry geometry = Geometry::ofWork(plain);
  const Resident& spectrum = spectrumOf(bench, job.data(), plain, Role::Plain);
  bench.residents().resize(result.values, geometry.bytes(), Purpose::Spectra);
  bench.residents().resize(result.tables, energyBytes, Purpose::Tables);
  const BasisChange change{bench, geometry, Tables(plain, spectrum.tables.data()), result.values.data(),
                           geometry.block > 0 ? bench.scratch() : nullptr};
  visitValue(plain.precision, geometry.realSpectrum(), [&]<class Value>(Value) {
    bench.run(ApplyMasks<Value>{
        content.masks.empty() ? unmasked<Value>(geometry, spectrum) : gainsOf<Value>(bench, job),
        content.removed,
        geometry.spectrum<Value>(change.input()),
        typicalSize(job.data()),
        {reinterpret_cast<double*>(result.tables.data()), ApplyMasks<Value>::EnergyCount}});
  });
  bench.progress().report("Transforming back", 0);
  change.apply(Direction::Inverse, change.input());
  result.content = content;
  return result;
}

Energies energiesOf(Workbench& bench, const Job& job) {
  // Either layer leaves the same sums, so take the one that is resident.
  const bool holdsRemoved =
      bench.residents().get(job.data(), Role::Result).content == contentOf(job, Layer::Removed);
  const Resident& result = resultOf(bench, job, holdsRemoved ? Layer::Removed : Layer::Result);
  using Kernel = ApplyMasks<float>;
  const auto sums = bench.fetch(reinterpret_cast<const double*>(result.tables.data()), Kernel::EnergyCount);
  const double unit = std::pow(typicalSize(job.data()), 2);
  return {sums[Kernel::Varying] * unit, sums[Kernel::Kept] * unit, sums[Kernel::Removed] * unit};
}

}  // namespace fscope
