#include "ui/views/readout.h"

#include <fmt/ranges.h>

#include <QStringList>

#include "ui/model/quantities.h"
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
  const std::string unit = shownUnit(job, frequency.unit);
  const double radius = frequency.radius / unitFactor(frequency.unit, unit).value_or(1);
  parts << say("{} {}", number(radius), frequencyUnitName(unit));
  if (radius > 0) parts << say("period {} {}", number(1 / radius), unitName(unit));
  if (radius > 0 && bins.size() > 1) parts << say("{}°", degrees(frequency.angle, 1));
  if (radius > 0 && bins.size() > 2) parts << say("elevation {}°", degrees(frequency.elevation, 1));
  const Part fixed = fixedPart(job);
  if (fixed == Part::Complex)
    parts << valueText(job, "X", value, job.isComplex(Layer::Spectrum));
  else
    parts << valueText(job, nameOf(fixed), job.transform().isAveraged() ? std::norm(value) : value, false);
  return parts.join("    ");
}

QString readoutOf(const Job& job, const ViewState& view, Layer layer, const std::vector<Index>& sample,
                  std::complex<double> value) {
  if (layer == Layer::Spectrum) return spectrumReadout(job, sample, value);
  QStringList parts;
  for (int axis = 0; axis < std::ssize(sample); ++axis) {
    const Index place = sample[axis] + coordinateOffset(job, view, layer, axis);
    const AxisScale scale = axisScale(job.calibration()[axis]);
    parts << say("{} {}", axisLabel(job.calibration(), axis), place);
    if (scale.spacing)
      parts.back() +=
          say(" ({} {})", number(static_cast<double>(place) * *scale.spacing), unitName(scale.unit));
  }
  parts << valueText(job, "value", value, job.isComplex(layer));
  return parts.join("    ");
}

}  // namespace

std::function<QString(Engine&, const Progress&)> readerAt(const Pane& pane, QPointF point) {
  const Plane& plane = pane.scene().plane;
  const auto pointed = pane.sampleShownAt(point);
  if (!pointed) return {};
  if (plane.casting == Casting::Mean || plane.casting == Casting::Sum) {
    const PictureCell* cell = pane.cellAt(point);
    if (cell == nullptr) return {};
    QStringList parts;
    for (const PlaneAxis& axis :
         plane.camera ? std::vector<PlaneAxis>() : std::vector{plane.row, plane.column})
      parts << say("{} {} {}", axis.name,
                   number(axis.coordinateOf(static_cast<double>((*pointed)[axis.axis]))),
                   unitName(axis.unit));
    parts << say("{} {}", nameOf(plane.casting),
                 number(partOf(*cell, pane.scene().shading.part, pane.made()->picture.scale), 6));
    return [line = parts.join("    ")](Engine&, const Progress&) { return line; };
  }
  const QString mapped = pane.scene().overlay ? pane.scene().overlay->readoutAt(point) : QString();
  return [plane, pointed, mapped, job = pane.document()->job(), view = pane.document()->view()](
             Engine& engine, const Progress& progress) {
    // A projection shows the largest sample along its axis, so that is the one to read out.
    std::vector<std::vector<Index>> samples(
        plane.projectAxis ? job.shapeOf(plane.layer)[*plane.projectAxis] : 1, *pointed);
    for (Index depth = 1; depth < std::ssize(samples); ++depth) samples[depth][*plane.projectAxis] = depth;
    const bool centred = view.centredPhase && plane.layer == Layer::Spectrum && job.isComplex(plane.layer);
    const auto values = engine.valuesAt(job, plane.layer, samples, centred, progress);
    const bool bySize = plane.layer == Layer::Spectrum || job.isComplex(plane.layer);
    const auto largest = std::ranges::max_element(
        values, {}, [&](std::complex<double> value) { return bySize ? std::abs(value) : value.real(); });
    return readoutOf(job, view, plane.layer, samples[largest - values.begin()], *largest) +
           (mapped.isEmpty() ? "" : "    " + mapped);
  };
}

}  // namespace fscope::ui
