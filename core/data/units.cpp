#include "core/data/units.h"

#include <algorithm>
#include <cmath>

#include "core/data/text.h"

namespace fscope {
namespace {

struct UnitSpelling {
  std::string_view names;  // lower case, separated by spaces
  std::string_view unit;
  double factor;
};

constexpr UnitSpelling unitSpellings[] = {
    {"m meter meters metre metres", "m", 1},
    {"km", "m", 1000},
    {"cm centimeter centimeters centimetre centimetres", "mm", 10},
    {"in inch inches", "mm", 25.4},
    {"mm millimeter millimeters millimetre millimetres", "mm", 1},
    {"um µm μm \xb5m \\u00b5m micron microns micrometer micrometers micrometre micrometres", "um", 1},
    {"nm nanometer nanometers nanometre nanometres", "nm", 1},
    {"a Å \u212b å \xc5 \\u00c5 \\u212b ang angstrom angstroms ångström Ångström", "A", 1},
    {"pm picometer picometers picometre picometres", "A", 0.01},
    {"s sec secs second seconds", "s", 1},
    {"ms msec millisecond milliseconds", "s", 1e-3},
    {"us µs μs \xb5s \\u00b5s usec µsec microsecond microseconds", "s", 1e-6},
    {"ns nsec nanosecond nanoseconds", "s", 1e-9},
    {"min mins minute minutes", "s", 60},
    {"h hr hrs hour hours", "s", 3600},
    {"d day days", "s", 86400},
    {"hz hertz", "1/s", 1},
    {"khz", "1/s", 1e3},
    {"deg degree degrees °", "deg", 1},
    {"arcmin", "arcsec", 60},
    {"arcsec arcsecs arcsecond arcseconds", "arcsec", 1},
    {"mas", "arcsec", 1e-3},
    {"px pixel pixels pix voxel voxels", "px", 1},
    {"<undefined> undefined none unknown ??? a.u.", "", 1},
};

using Power = std::pair<std::string_view, int>;

constexpr Power siPrefixes[] = {{"Y", 24},  {"Z", 21},  {"E", 18},  {"P", 15},  {"T", 12},
                                {"G", 9},   {"M", 6},   {"k", 3},   {"h", 2},   {"da", 1},
                                {"d", -1},  {"c", -2},  {"m", -3},  {"u", -6},  {"n", -9},
                                {"p", -12}, {"f", -15}, {"a", -18}, {"z", -21}, {"y", -24}};

/// Longest first.
constexpr Power lengthUnits[] = {{"m", 0}, {"mm", -3}, {"um", -6}, {"nm", -9}, {"A", -10}};

std::optional<int> decimalExponent(std::string_view lengthUnit) {
  const auto* found = std::ranges::find(lengthUnits, lengthUnit, &Power::first);
  return found != std::end(lengthUnits) ? std::optional(found->second) : std::nullopt;
}

std::optional<UnitMeaning> prefixedUnit(std::string_view spelling) {
  for (const auto& [prefix, exponent] : siPrefixes) {
    if (!spelling.starts_with(prefix)) continue;
    const std::string_view base = spelling.substr(prefix.size());
    if (base == "s" || base == "Hz") return {{base == "s" ? "s" : "1/s", std::pow(10.0, exponent)}};
    if (base != "m") continue;
    for (const auto& [unit, own] : lengthUnits) {
      if (own <= exponent || unit == "A") return {{std::string(unit), std::pow(10.0, exponent - own)}};
    }
  }
  return std::nullopt;
}

std::optional<UnitMeaning> plainUnit(std::string_view spelling) {
  if (auto meaning = prefixedUnit(spelling)) return meaning;
  const std::string lower = lowerCase(spelling);
  for (const auto& [names, unit, factor] : unitSpellings) {
    if (std::ranges::count(split(names, ' '), lower) > 0) return {{std::string(unit), factor}};
  }
  return std::nullopt;
}

/// The "nm" of "1/nm", "nm-1" and the like.
std::optional<std::string_view> denominator(std::string_view spelling) {
  for (const std::string_view start : {"1/", "1 /", "/"}) {
    if (spelling.starts_with(start)) return trim(spelling.substr(start.size()));
  }
  for (const std::string_view end : {"^-1", "**-1", "^(-1)", "**(-1)", "^{-1}", "⁻¹", "-1"}) {
    if (spelling.ends_with(end)) return trim(spelling.substr(0, spelling.size() - end.size()));
  }
  return std::nullopt;
}

}  // namespace

std::optional<UnitMeaning> findUnit(std::string_view spelling) {
  spelling = trim(spelling);
  const auto base = denominator(spelling);
  auto meaning = plainUnit(base.value_or(spelling));
  if (base && meaning) meaning = {reciprocalUnit(meaning->unit), 1 / meaning->factor};
  return meaning;
}

bool isLengthUnit(std::string_view unit) { return decimalExponent(unit).has_value(); }

bool isAngleUnit(std::string_view unit) { return unit == "deg" || unit == "arcsec"; }

std::optional<double> unitFactor(std::string_view from, std::string_view to) {
  if (from == to) return 1.0;
  if (from.starts_with("1/") && to.starts_with("1/")) return unitFactor(to.substr(2), from.substr(2));
  if (isAngleUnit(from) && isAngleUnit(to)) return from == "deg" ? 3600 : 1.0 / 3600;
  if (!isLengthUnit(from) || !isLengthUnit(to)) return std::nullopt;
  return std::pow(10.0, *decimalExponent(from) - *decimalExponent(to));
}

std::string reciprocalUnit(std::string_view unit) {
  if (unit.empty()) return {};
  return unit.starts_with("1/") ? std::string(unit.substr(2)) : "1/" + std::string(unit);
}

}  // namespace fscope
