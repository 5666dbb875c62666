#pragma once

#include <QString>
#include <string>
#include <string_view>
#include <vector>

#include "core/methods/methods.h"
#include "ui/model/paths.h"

// Numbers, units and names as the window writes them. Nothing here depends on the locale.
namespace fscope::ui {

// NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed too.
inline QString text(std::string_view utf8) { return QString::fromUtf8(utf8.data(), std::ssize(utf8)); }

template <class... Args>
QString say(fmt::format_string<Args...> pattern, Args&&... args) {
  return text(fmt::format(pattern, std::forward<Args>(args)...));
}

inline constexpr const char* cancelledText = "Cancelled. Press F5 to try again.";

/// A QApplication adopts the user's locale for the C library too. Call this after it, so that no library
/// writes a decimal comma into a file.
void useNeutralNumbers();

/// With a full stop and, unless it starts with a name, a capital. Nothing stays nothing.
QString sentence(std::string_view clause, bool capital = true);

QString capitalised(std::string_view words);

/// "0.512", "5.2e6"
std::string number(double value, int digits = 4);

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

/// As axisName and formatAxes, but the axis of time or frames is t, as it is for --axes.
std::string axisLabel(const Calibration& calibration, int axis);
std::string axesLabel(const Calibration& calibration, const std::vector<int>& axes);

/// "Hann window, mean removed."
QString measuringText(const Job& job);

/// "value²·mm²"
std::string densityUnit(const std::string& unit, int dimensions);

/// "Period (µm)"
QString titleOf(const Column& column);
QString titleOf(Part part);
QString titleOf(WindowKind window);

/// The window shows a job's axes at all times, so a report need not name them.
void dropAxisNotices(Report& report, const MethodInputs& inputs);

/// A tooltip that shows the text as it is, even if it looks like markup.
QString plainTip(const QString& tip);

/// The same for a menu entry or a button, where an ampersand would mark a shortcut.
QString plainCaption(QString caption);

}  // namespace fscope::ui

template <>
struct fmt::formatter<QString> : fmt::formatter<fmt::string_view> {
  auto format(const QString& value, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(value.toStdString(), context);
  }
};
