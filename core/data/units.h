#pragma once

#include <optional>
#include <string>
#include <string_view>

// The program's units are m, mm, um, nm and A; s; deg and arcsec; px; and their reciprocals, 1/m and so on.
namespace fscope {

/// A unit as a multiple of one of ours.
struct UnitMeaning {
  std::string unit;  ///< Empty for a placeholder such as "a.u.".
  double factor = 1;
};

/// What a spelling such as "microns", "h", "kHz" or "Å-1" means, or nothing if it is unknown. The letter
/// case counts where it tells two SI prefixes apart: Mm is not mm.
std::optional<UnitMeaning> findUnit(std::string_view spelling);

/// How many `to` make one `from`, or nothing where the two do not convert. Equal names always do.
std::optional<double> unitFactor(std::string_view from, std::string_view to);

bool isLengthUnit(std::string_view unit);
bool isAngleUnit(std::string_view unit);

/// "nm" and "1/nm" into each other. No unit stays none.
std::string reciprocalUnit(std::string_view unit);

}  // namespace fscope
