#pragma once

#include <QString>
#include <string>
#include <string_view>

#include "core/recipe/job.h"

// Numbers and units as the window writes them. Nothing here depends on the locale.
namespace fscope::ui {

/// A QApplication adopts the user's locale for the C library too. Call this after it, so that no library
/// writes a decimal comma into a file.
void useNeutralNumbers();

/// "0.512", "5.2e6"
std::string number(double value, int digits = 4);

/// What the `digit`th significant digit of a positive value is worth: 0.1 for the second of 4.88.
double placeOfDigit(double value, int digit);

/// "4.88 ± 0.53". The mean has at most `digits`, and none beyond the last of the scatter's.
std::string withScatter(double mean, int digits, double scatter, int scatterDigits);

/// Without the sign for degrees. What would round up to a half or a whole turn is 0.
std::string degrees(double angle, int decimals);

QString superscript(int exponent);

/// "µm" for "um", "nm⁻¹" for "1/nm" or "cycles/nm", and "Hz" for "1/s".
std::string unitName(std::string_view unit);
/// The same of the frequencies of data in that unit.
std::string frequencyUnitName(std::string_view unit);

/// The same scale in a unit that keeps its numbers short, such as nm for a spacing of 3e-9 m.
AxisScale handyScale(const AxisScale& scale);

/// The same for the coordinates along an axis, which are many times its spacing: µm for a spacing of 130 nm.
AxisScale axisScale(const AxisScale& scale);

/// "0.512 nm"
std::string quantity(double value, const std::string& unit, int digits = 4);

/// The unit of the transformed axes if they have a length in common, else "px".
std::string lengthUnit(const Job& job);

/// The unit in which to show a measurement of the job that came in `unit`.
std::string shownUnit(const Job& job, const std::string& unit);

/// "HU²·mm²", or "value²·mm²" where the values have no unit.
std::string densityUnit(const std::string& valueUnit, const std::string& unit, int dimensions);

}  // namespace fscope::ui
