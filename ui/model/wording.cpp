#include "ui/model/wording.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <QStringList>
#include <clocale>
#include <cmath>

namespace fscope::ui {
namespace {

struct StepWording {
  const Job& job;

  static std::string_view verb(const MaskStyle& style) { return style.keep ? "Keep" : "Remove"; }

  std::string periodOf(const std::vector<double>& vector, const std::string& unit) const {
    const Frequency frequency = job.frequencyOfBin(job.binsOf(vector, unit));
    if (frequency.radius == 0) return "at zero";
    return quantity(1 / frequency.radius, frequency.unit, 3) +
           (frequency.bin.size() > 1 ? fmt::format(", {:.0f}°", frequency.angle) : "");
  }

  std::string ringPeriod(double period, const std::string& unit) const {
    const std::string shown = lengthUnit(job);
    return quantity(period * job.spacingIn(shown).back() / job.spacingIn(unit).back(), shown, 3);
  }

  std::string operator()(const TransformStep& step) const {
    const std::string name = step.basis == Basis::Fourier ? "Fourier" : "Cosine";
    const std::string blocks = step.block > 0 ? fmt::format(", blocks of {}", step.block) : "";
    return fmt::format("{} over {}{}", name, axesLabel(job.calibration(), job.transform().axes), blocks);
  }
  std::string operator()(const InverseStep&) const { return "Read as a spectrum"; }
  std::string operator()(const RegionStep& step) const {
    Shape shape;
    for (const Range& range : step.ranges) shape.push_back(range.length());
    return "Region " + formatShape(shape, "×");
  }
  std::string operator()(const DetrendStep& step) const { return "Detrend: " + nameOf(step.trend); }
  std::string operator()(const WindowStep& step) const {
    return fmt::format("Window: {}", titleOf(step.window));
  }
  std::string operator()(const PadStep& step) const {
    return "Pad to " + (step.lengths.empty() ? "a fast size" : formatShape(step.lengths, "×"));
  }
  std::string operator()(const AverageStep& step) const {
    if (step.tile == 0) return step.frames ? "Power density" : "No averaging";
    return fmt::format("Average tiles of {}", step.tile);
  }
  std::string operator()(const SpotStep& step) const {
    return fmt::format("{} spot {}", verb(step.style), periodOf(step.centre, step.unit));
  }
  std::string operator()(const RingStep& step) const {
    if (step.shortest && step.longest) {
      return fmt::format("Band {} {} to {}", step.style.keep ? "pass" : "stop",
                         ringPeriod(*step.shortest, step.unit), ringPeriod(*step.longest, step.unit));
    }
    return fmt::format("{} pass {}", step.shortest.has_value() == step.style.keep ? "Low" : "High",
                       ringPeriod(step.shortest.value_or(step.longest.value_or(0)), step.unit));
  }
  std::string operator()(const WedgeStep& step) const {
    return fmt::format("{} wedge {:.1f}°", verb(step.style), step.angle);
  }
  std::string operator()(const LatticeStep& step) const {
    return fmt::format("{} lattice {}", verb(step.style),
                       step.vectors.empty() ? "" : periodOf(step.vectors.front(), step.unit));
  }
  std::string operator()(const KeepLargestStep& step) const {
    return fmt::format("Keep largest {}%", number(100 * step.share));
  }
  std::string operator()(const ThresholdStep& step) const { return "Keep above " + number(step.level); }
};

}  // namespace

void useNeutralNumbers() { std::setlocale(LC_NUMERIC, "C"); }

QString sentence(std::string_view clause, bool capital) {
  QString written = text(clause);
  if (written.isEmpty()) return written;
  // A first word with a dot or a colon in it is a file's name.
  if (capital && !written.section(' ', 0, 0).contains(QRegularExpression("[.:A-Z]")))
    written[0] = written[0].toUpper();
  return written.endsWith('.') ? written : written + '.';
}

std::string number(double value, int digits) {
  if (value == 0) return "0";
  if (std::isinf(value)) return value > 0 ? "∞" : "-∞";
  std::string written = fmt::format("{:.{}g}", value, digits);
  const auto mark = written.find('e');
  if (mark == std::string::npos) return written;
  const int exponent = std::stoi(written.substr(mark + 1));
  if (exponent > 0 && exponent < 5) return fmt::format("{:.0f}", value);
  return fmt::format("{}e{}", written.substr(0, mark), exponent);
}

std::string unitName(std::string_view unit) {
  if (unit.starts_with("1/")) return "cycles/" + unitName(unit.substr(2));
  if (unit == "um") return "µm";
  return std::string(unit == "A" ? "Å" : unit);
}

AxisScale handyScale(const AxisScale& scale) {
  if (!scale.spacing || !isLengthUnit(scale.unit) || *scale.spacing >= 0.01) return scale;
  for (const std::string_view unit : {"mm", "um", "nm"}) {
    const double spacing = *scale.spacing * *unitFactor(scale.unit, unit);
    if (spacing >= 0.1 || (unit == "nm" && scale.unit != "A")) return {spacing, std::string(unit)};
  }
  return scale;
}

std::string quantity(double value, const std::string& unit, int digits) {
  const AxisScale handy = value > 0 ? handyScale({value, unit}) : AxisScale{value, unit};
  return number(*handy.spacing, digits) + (unit.empty() ? "" : " ") + unitName(handy.unit);
}

std::string lengthUnit(const Job& job) {
  const auto metric = findMetric(job.calibration(), job.transform().axes);
  if (!metric || !isLengthUnit(metric->unit)) return "px";
  return handyScale({metric->spacing.back(), metric->unit}).unit;
}

std::string shownUnit(const Job& job, const std::string& unit) {
  return isLengthUnit(unit) && unitFactor(unit, lengthUnit(job)) ? lengthUnit(job) : unit;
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
  if (transform.average.tile > 0) parts << say("tiles of {}", transform.average.tile);
  if (transform.axes.size() < transform.signalShape.size()) parts << "frames averaged";
  return sentence(parts.join(", ").toStdString());
}

std::string densityUnit(const std::string& unit, int dimensions) {
  constexpr std::string_view powers[] = {"", "²", "³", "⁴"};
  return fmt::format("value²·{}{}", unitName(unit), powers[dimensions - 1]);
}

QString titleOf(Part part) {
  constexpr const char* titles[] = {"Value",         "Magnitude", "Log magnitude", "Power",
                                    "Power density", "Phase",     "Real part",     "Imaginary part"};
  return titles[static_cast<int>(part)];
}

QString titleOf(WindowKind window) {
  constexpr const char* titles[] = {"none", "Hann", "Hamming", "Blackman", "Tukey", "periodic"};
  return titles[static_cast<int>(window)];
}

QString describe(const Operation& operation, const Job& job) {
  try {
    return text(std::visit(StepWording{job}, operation));
  } catch (const Error&) {
    // Only a step that is switched off can be in a unit that the data lack.
    return "Mask for other data";
  }
}

QString plainTip(const QString& tip) {
  return "<p style='white-space:pre-wrap'>" + tip.toHtmlEscaped() + "</p>";
}

QString plainCaption(QString caption) { return caption.replace('&', "&&").replace('\t', ' '); }

}  // namespace fscope::ui
