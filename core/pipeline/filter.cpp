#include "core/pipeline/filter.h"

#include "core/kernels/filter.h"
#include "core/recipe/edges.h"

namespace fscope {
namespace {

Selection selectionOf(const Job& job) {
  Selection selection;
  for (const Operation& mask : job.recipe().masks()) {
    std::visit(
        [&]<class Kind>(const Kind& step) {
          if constexpr (Kind::stage == Stage::Select) step.applyTo(selection);
        },
        mask);
  }
  return selection;
}

/// The key of the weakest among the `wanted` strongest coefficients, found digit by digit.
template <class Value>
std::uint64_t leastKeyOf(Workbench& bench, const Demand::Piece<double>& sums,
                         const Strengths<Value>& strengths, double wanted) {
  constexpr int bits = Strengths<Value>::digitBits;
  std::uint64_t key = 0;
  for (int shift = Strengths<Value>::keyBits - bits; shift >= 0; shift -= bits) {
    const std::vector<double> counts =
        bench.sum(CountStrengths<Value>{strengths, key, shift}, sums, 1 << bits);
    std::uint64_t digit = counts.size() - 1;
    for (; digit > 0 && counts[digit] < wanted; --digit) wanted -= counts[digit];
    key = key << bits | digit;
  }
  return key;
}

/// A stored spectrum's inverse is shown beside its filtered one, so the two have buffers of their own.
bool isPlainInverse(const Job& job, Layer layer) {
  return job.transform().stored && layer != Layer::Removed &&
         (layer == Layer::Image || !job.recipe().hasMasks());
}

double energyUnitOf(const Spectrum& spectrum) {
  return unitFor(spectrum.data().bounds().magnitude(), spectrum.transform().precision);
}

}  // namespace

Masking::Masking(Demand& demand, const Job& job)
    : shown_(job.transform().forFiltering()),
      spectrum_(demand, job.data(), filterTransformOf(job), SpectrumUse::Filtering),
      table_(job),
      selection_(selectionOf(job)),
      masks_(demand.kept(job.data(), table_.count > 0 ? "masks" : "no masks",
                         Identity::of(identityOf(job, Layer::Mask)), MaskTable::bytesFor(table_.count),
                         Purpose::Tables)),
      leastKey_(demand.kept(job.data(), selection_.share < 1 ? "least key" : "no least key",
                            Identity::of(job.data().token(), spectrum_.transform(), selection_.share), 0,
                            Purpose::Tables)),
      counts_(demand.exchange<double>(1 << Strengths<float>::digitBits)) {
  checkMasks(job);
  if (selection_.noiseShare > 0) noise_.emplace(demand, spectrum_);
  if (std::ranges::count(job.recipe().masks(), Stage::Factor, stageOf) > 0)
    factors_.emplace(demand, job, spectrum_.transform());
}

template <class Value>
Gains<Value> Masking::gains(Workbench& bench) const {
  const Transform& transform = spectrum_.transform();
  const Geometry geometry = spectrum_.geometry();
  const bool isFourier = geometry.basis == Basis::Fourier;
  const Strengths<Value> strengths{geometry.spectrum<Value>(spectrum_.on(bench)),
                                   isFourier ? 1 / std::sqrt(geometry.transformSize()) : 1};
  const Resident& masks = bench.provide(
      masks_, [&](const Resident& resident) { bench.upload(resident.values.data(), table_.bytes); });
  const Resident& leastKey = bench.provide(leastKey_, [&](Resident& resident) {
    const double wanted = std::max(
        1.0, std::round(selection_.share * static_cast<double>(elementCount(transform.paddedShape))));
    resident.notes = selection_.share < 1 ? leastKeyOf(bench, counts_, strengths, wanted) : 0;
  });
  return {.space = maskSpaceOf<RealOf<Value>>(shown_, transform),
          .strengths = strengths,
          .masks = reinterpret_cast<const Mask<RealOf<Value>>*>(masks.values.data()),
          .maskCount = table_.count,
          .anyAdds = table_.anyAdds,
          .keepsOrigin = table_.keepsOrigin,
          .selects = selection_.share < 1 || selection_.level >= 0,
          .level = selection_.level >= 0 ? selection_.level * selection_.level : -1,
          .leastKey = std::any_cast<std::uint64_t>(leastKey.notes),
          .ringNoise = noise_ ? noise_->on(bench, spectrum_) : nullptr,
          .noiseShare = selection_.noiseShare,
          .rings = noise_ ? noise_->metric() : RingMetric(),
          .factors = factors_ ? factors_->geometry().spectrum<Value>(factors_->on(bench)) : Block<Value>()};
}

template Gains<float> Masking::gains(Workbench&) const;
template Gains<double> Masking::gains(Workbench&) const;
template Gains<Complex<float>> Masking::gains(Workbench&) const;
template Gains<Complex<double>> Masking::gains(Workbench&) const;

Filtered::Filtered(Demand& demand, const Job& job, Layer layer)
    : masking_(demand, layer == Layer::Image ? job.with(Recipe(job.recipe()).removeMasks()) : job),
      writesRemoved_(layer == Layer::Removed),
      change_(demand, spectrum().geometry(), Direction::Inverse),
      values_(demand.kept(job.data(), isPlainInverse(job, layer) ? "inverse" : "result",
                          identityOf(job, layer), geometry().bytes(), Purpose::Spectra)),
      // The result and what was removed leave the same sums.
      energies_(demand.kept(job.data(), isPlainInverse(job, layer) ? "inverse energies" : "energies",
                            Identity::of(identityOf(job, writesRemoved_ ? Layer::Result : layer)),
                            bufferAlignment, Purpose::Tables)),
      guard_(demand, job.data(), geometry().precision,
             geometry().transformSize() / normScale(spectrum().transform())),
      amplifies_(job.recipe().hasMaskThat(&MaskTraits::amplifies)),
      spareSums_(demand.exchange<double>(ApplyMasks<float>::EnergyCount)) {
  if (job.recipe().findOr<TransformStep>().overlap) overlap_.emplace(demand, spectrum().transform());
}

void Filtered::overlapBlocks(Workbench& bench, void* target) const {
  const Geometry& wider = overlap_.value().geometry();
  visitValue(wider.precision, wider.realSpectrum(), [&]<class Value>(Value) {
    // The strength that a coefficient needs is found once, so that it is the same at every offset.
    Gains<Value> gains = masking_.gains<Value>(bench);
    gains.space.grid = wider.grid;
    overlap_->run(bench, spectrum(), target, [&](void* values) {
      gains.strengths.spectrum = wider.spectrum<Value>(values);
      bench.run(ApplyMasks<Value>{gains,
                                  writesRemoved_,
                                  gains.strengths.spectrum,
                                  1,
                                  {bench[spareSums_], ApplyMasks<Value>::EnergyCount}});
    });
  });
}

std::vector<double> Filtered::fetchEnergies(Workbench& bench) const {
  const std::byte* resident = bench.provide(energies_, [](const Resident&) {}).values.data();
  return bench.fetch(reinterpret_cast<const double*>(resident), ApplyMasks<float>::EnergyCount);
}

/// No sample changes by more than the root of the energy of all changes, which spares a look at each.
bool Filtered::mayHaveOverflowed(Workbench& bench) const {
  if (overlap_) return true;
  const double change =
      std::sqrt(fetchEnergies(bench)[ApplyMasks<float>::Removed]) * energyUnitOf(spectrum());
  const double level = std::abs(masking_.originGain()) * spectrum().data().bounds().magnitude();
  return nearsOverflow((change + level) * geometry().transformSize(), geometry().precision);
}

void* Filtered::on(Workbench& bench) const {
  const auto make = [&](const Resident& result) {
    void* target = result.values.data();

    bench.outdate(energies_);
    bench.provide(energies_, [&](const Resident& energies) {
      visitValue(geometry().precision, geometry().realSpectrum(), [&]<class Value>(Value) {
        bench.run(ApplyMasks<Value>{
            masking_.gains<Value>(bench),
            writesRemoved_,
            geometry().spectrum<Value>(target),
            energyUnitOf(spectrum()),
            {reinterpret_cast<double*>(energies.values.data()), ApplyMasks<Value>::EnergyCount}});
      });
    });
    bench.progress().report("Transforming back", 0);
    change_.apply(bench, spectrum().tables(bench), target);
    if (overlap_) overlapBlocks(bench, target);
    if (const auto& aside = spectrum().aside()) {
      const double size = geometry().transformSize(), passed = masking_.originGain();
      aside->add(bench, target, size * (writesRemoved_ ? 1 - passed : passed), writesRemoved_ ? size : 0);
    }
    guard_.checkSignal(bench, geometry(), target, amplifies_ && mayHaveOverflowed(bench));
  };
  return bench.provide(values_, make).values.data();
}

Energies Filtered::energies(Workbench& bench) const {
  if (!bench.isCurrent(energies_)) {
    outdate(bench);
    on(bench);
  }
  using Kernel = ApplyMasks<float>;
  const std::vector<double> sums = fetchEnergies(bench);
  const double unit = std::pow(energyUnitOf(spectrum()), 2);
  if (!spectrum().aside())
    return {sums[Kernel::Varying] * unit, sums[Kernel::Kept] * unit, sums[Kernel::Removed] * unit};
  // The spectrum's sums take in the padding, and those of what was set aside do not.
  const Transform& transform = spectrum().transform();
  const double scale = unit * static_cast<double>(elementCount(transform.signalShape)) /
                       static_cast<double>(elementCount(transform.paddedShape));
  const auto [plane, waves] = spectrum().aside()->energy(bench);
  const double passed = masking_.originGain();
  return {sums[Kernel::Varying] * scale + plane + waves, sums[Kernel::Kept] * scale + passed * passed * plane,
          sums[Kernel::Removed] * scale + (1 - passed) * (1 - passed) * plane + waves};
}

}  // namespace fscope
