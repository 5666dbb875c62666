#include "ui/model/quantities.h"

#include <clocale>
#include <cmath>

#include "ui/model/wording.h"

namespace fscope::ui {

void useNeutralNumbers() { std::setlocale(LC_NUMERIC, "C"); }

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

double placeOfDigit(double value, int digit) {
  return std::pow(10, std::floor(std::log10(value)) + 1 - digit);
}

std::string withScatter(double mean, int digits, double scatter, int scatterDigits) {
  const double step = placeOfDigit(scatter, scatterDigits);
  if (std::isfinite(mean / step) && std::isfinite(step)) mean = std::round(mean / step) * step;
  return number(mean, digits) + " ± " + number(scatter, scatterDigits);
}

std::string degrees(double angle, int decimals) {
  const double scale = std::pow(10, decimals);
  const double rounded = std::round(angle * scale) / scale;
  const bool wraps = (rounded == 180 && angle < 180) || rounded == 360;
  return fmt::format("{:.{}f}", wraps ? 0 : rounded + 0.0, decimals);
}

QString superscript(int exponent) {
  QString written;
  for (const QChar digit : QString::number(exponent))
    written += QStringView(u"⁻⁰¹²³⁴⁵⁶⁷⁸⁹")[digit.digitValue() + 1];
  return written;
}

std::string unitName(std::string_view unit) {
  if (unit.ends_with("^2")) return unitName(unit.substr(0, unit.size() - 2)) + "²";
  if (unit.starts_with("cycles/")) return unitName(reciprocalUnit(unit.substr(7)));
  if (unit == "1/s") return "Hz";
  if (unit.starts_with("1/"))
    return isLengthUnit(unit.substr(2)) ? unitName(unit.substr(2)) + "⁻¹"
                                        : "cycles/" + unitName(unit.substr(2));
  if (unit == "degrees") return "°";
  if (unit == "um") return "µm";
  return std::string(unit == "A" ? "Å" : unit);
}

std::string frequencyUnitName(std::string_view unit) { return unitName(reciprocalUnit(unit)); }

AxisScale handyScale(const AxisScale& scale) {
  const bool isReciprocal = isLengthUnit(reciprocalUnit(scale.unit));
  if (!scale.spacing ||
      (isReciprocal ? *scale.spacing < 100 : !isLengthUnit(scale.unit) || *scale.spacing >= 0.01))
    return scale;
  for (const std::string_view length : {"mm", "um", "nm"}) {
    const std::string unit = isReciprocal ? reciprocalUnit(length) : std::string(length);
    const double spacing = *scale.spacing * *unitFactor(scale.unit, unit);
    if ((isReciprocal ? spacing < 1 : spacing >= 0.1) || (length == "nm" && !scale.unit.ends_with('A')))
      return {spacing, unit, scale.kind};
  }
  return scale;
}

AxisScale axisScale(const AxisScale& scale) {
  AxisScale handy = handyScale(scale);
  for (const auto& [unit, next] : {std::pair("A", "nm"), {"nm", "um"}, {"um", "mm"}}) {
    if (handy.spacing >= 100 && handy.unit == unit)
      handy = {*handy.spacing * *unitFactor(unit, next), next, scale.kind};
  }
  return handy;
}

std::string quantity(double value, const std::string& unit, int digits) {
  const AxisScale handy = value > 0 ? handyScale({value, unit}) : AxisScale{value, unit};
  return number(*handy.spacing, digits) + (unit.empty() ? "" : " ") + unitName(handy.unit);
}

std::string lengthUnit(const Job& job) {
  const auto metric = findMetric(job.calibration(), job.transform().axes);
  if (!metric || !isLengthUnit(metric->unit)) return "px";
  return axisScale({metric->spacing.back(), metric->unit}).unit;
}

std::string shownUnit(const Job& job, const std::string& unit) {
  const auto metric = findMetric(job.calibration(), job.transform().axes);
  const std::string handy = metric ? axisScale({metric->spacing.back(), metric->unit}).unit : unit;
  return unitFactor(unit, handy) ? handy : unit;
}

std::string densityUnit(const std::string& valueUnit, const std::string& unit, int dimensions) {
  const bool isAWord = valueUnit.find_first_of("/ ^*.") == std::string::npos;
  const std::string values = valueUnit.empty() ? "value" : isAWord ? valueUnit : "(" + valueUnit + ")";
  if (isLengthUnit(reciprocalUnit(unit)))
    return fmt::format("{}²·{}{}", values, frequencyUnitName(unit), superscript(-dimensions));
  return fmt::format("{}²·{}{}", values, unitName(unit),
                     dimensions > 1 ? superscript(dimensions) : QString());
}

}  // namespace fscope::ui
