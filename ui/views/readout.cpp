#include "ui/views/readout.h"

#include <fmt/ranges.h>

#include <QStringList>

#include "ui/model/wording.h"
#include "ui/views/planes.h"

namespace fscope::ui {
namespace {

QString valueText(const Job& job, std::string_view name, std::complex<double> value, bool complex) {
  const int digits = job.transform().precision == Precision::Double ? 10 : 7;
  if (!complex) return say("{} {}", name, number(value.real(), digits));
  return say("|{}| {}    phase {}    {} {} {}i", name, number(std::abs(value), digits - 1),
             number(std::arg(value)), number(value.real(), 5), value.imag() < 0 ? "−" : "+",
             number(std::abs(value.imag()), 5));
}

QString spectrumReadout(const Job& job, const std::vector<Index>& sample, std::complex<double> value) {
  const Frequency frequency = job.frequencyAt(sample);
  const std::vector<Index> bins(frequency.bin.begin(), frequency.bin.end());
  QStringList parts{say("k ({})", fmt::join(bins, ", "))};
  const std::string unit =
      frequency.unit == "px" || !isLengthUnit(frequency.unit) ? frequency.unit : lengthUnit(job);
  const double radius = frequency.radius / unitFactor(frequency.unit, unit).value_or(1);
  parts << say("{} cycles/{}", number(radius), unitName(unit));
  if (radius > 0) parts << say("period {} {}", number(1 / radius), unitName(unit));
  if (radius > 0 && bins.size() > 1) parts << say("{:.1f}°", frequency.angle);
  const Part fixed = fixedPart(job);
  if (fixed == Part::Complex)
    parts << valueText(job, "X", value, job.isComplex(Layer::Spectrum));
  else
    parts << valueText(job, nameOf(fixed), job.transform().isAveraged() ? std::norm(value) : value, false);
  return parts.join("    ");
}

}  // namespace

QString readoutOf(const Job& job, const ViewState& view, Layer layer, const std::vector<Index>& sample,
                  std::complex<double> value) {
  if (layer == Layer::Spectrum) return spectrumReadout(job, sample, value);
  QStringList parts;
  for (int axis = 0; axis < std::ssize(sample); ++axis) {
    const Index place = sample[axis] + coordinateOffset(job, view, layer, axis);
    const AxisScale scale = handyScale(job.calibration()[axis]);
    parts << say("{} {}", axisLabel(job.calibration(), axis), place);
    if (scale.spacing)
      parts.back() +=
          say(" ({} {})", number(static_cast<double>(place) * *scale.spacing), unitName(scale.unit));
  }
  parts << valueText(job, "value", value, job.isComplex(layer));
  return parts.join("    ");
}

}  // namespace fscope::ui
