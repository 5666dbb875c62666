#include "ui/model/wording.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <QStringList>

#include "core/data/axes.h"
#include "ui/model/quantities.h"

namespace fscope::ui {

QString sentence(std::string_view clause, bool capital) {
  QString written = text(clause);
  if (written.isEmpty()) return written;
  // A first word with a dot or a colon in it is a file's name.
  if (capital && !written.section(' ', 0, 0).contains(QRegularExpression("[.:A-Z]")))
    written[0] = written[0].toUpper();
  written.remove(QRegularExpression(R"( \(--[a-z-]+\))"));
  return written.endsWith('.') || written.endsWith('?') ? written : written + '.';
}

QString capitalised(std::string_view words) {
  const QString written = text(words);
  return written.left(1).toUpper() + written.mid(1);
}

std::string axisLabel(const Calibration& calibration, int axis) {
  const auto rank = static_cast<int>(calibration.size());
  const bool isTime = std::ranges::find_if(calibration, isFrameAxis) == calibration.begin() + axis;
  return isTime && rank < maxAxes ? "t" : axisName(axis, rank);
}

std::string axesLabel(const Calibration& calibration, const std::vector<int>& axes) {
  std::string label;
  for (const int axis : axes) label += (label.empty() ? "" : ",") + axisLabel(calibration, axis);
  return label;
}

QString measuringText(const Job& job) {
  const Transform& transform = job.transform();
  QStringList parts{transform.window == WindowKind::None ? "no window"
                                                         : titleOf(transform.window) + " window"};
  if (transform.trend != Trend::None) parts << say("{} removed", nameOf(transform.trend));
  if (transform.tile > 0) parts << say("tiles of {}", transform.tile);
  if (transform.axes.size() < transform.signalShape.size()) parts << "frames averaged";
  return sentence(parts.join(", ").toStdString());
}

QString titleOf(const Column& column) {
  const bool isSymbol = std::min(column.title.find(' '), column.title.size()) <= 2;
  return (isSymbol ? text(column.title) : capitalised(column.title)) +
         (column.unit.empty() ? "" : say(" ({})", unitName(column.unit)));
}

QString titleOf(Part part) {
  switch (part) {
    case Part::Complex: return "Value";
    case Part::LogMagnitude: return "Log magnitude";
    case Part::Psd: return "Power density";
    case Part::Real: return "Real part";
    case Part::Imag: return "Imaginary part";
    default: return capitalised(nameOf(part));
  }
}

QString titleOf(WindowKind window) {
  const bool isAName = window != WindowKind::None && window != WindowKind::Periodic;
  return isAName ? capitalised(nameOf(window)) : text(nameOf(window));
}

void dropAxisNotices(Report& report, const MethodInputs& inputs) {
  for (const std::string& notice : inputs.job ? axisNotices(*inputs.job) : std::vector<std::string>())
    std::erase(report.notices, notice);
}

QString plainTip(const QString& tip) {
  return "<p style='white-space:pre-wrap'>" + tip.toHtmlEscaped() + "</p>";
}

QString plainCaption(QString caption) { return caption.replace('&', "&&").replace('\t', ' '); }

}  // namespace fscope::ui
