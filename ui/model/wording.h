#pragma once

#include <QString>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/axes.h"
#include "core/methods/methods.h"
#include "ui/model/paths.h"

// Sentences, titles and captions as the window writes them.
namespace fscope::ui {

// NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed too.
inline QString text(std::string_view utf8) { return QString::fromUtf8(utf8.data(), std::ssize(utf8)); }

template <class... Args>
QString say(fmt::format_string<Args...> pattern, Args&&... args) {
  return text(fmt::format(pattern, std::forward<Args>(args)...));
}

inline constexpr const char* cancelledText = "Cancelled. Press F5 to try again.";

/// With a full stop and, unless it starts with a name, a capital; and without flags between brackets, which
/// are for the command line. Nothing stays nothing.
QString sentence(std::string_view clause, bool capital = true);

QString capitalised(std::string_view words);

/// As axisName and formatAxes, but the axis of time or frames is t, as it is for --axes.
std::string axisLabel(const Calibration& calibration, int axis);
std::string axesLabel(const Calibration& calibration, const std::vector<int>& axes);

/// "Hann window, mean removed."
QString measuringText(const Job& job);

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
