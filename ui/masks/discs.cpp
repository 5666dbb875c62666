#include "ui/masks/discs.h"

#include <fmt/ranges.h>

#include "core/parameters/typed_values.h"
#include "ui/masks/mask_units.h"
#include "ui/model/quantities.h"
#include "ui/model/typed_numbers.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

void addDisc(const SpectrumMap& map, const std::vector<double>& bins, double radius,
             std::vector<QPainterPath>& paths) {
  if (const auto disc = map.discOf(bins, radius)) paths.push_back(ellipseAt(map.pointOf(bins), *disc));
}

std::optional<Gesture> gripDisc(const MaskPress& press, const std::vector<double>& bins, double radius,
                                const std::function<Operation(const std::vector<double>&)>& moved,
                                const std::function<Operation(double)>& resized) {
  const SpectrumMap map = press.map;
  const auto disc = map.discOf(bins, radius);
  if (!disc) return std::nullopt;
  const QPointF middle = map.pointOf(bins);
  const double scale = press.binsPerPixelFrom(middle);
  const double distance = map.binsBetween(middle, press.point) / scale;
  const double edge = (map.hasColumns() ? disc->width() : disc->height()) / scale;
  if (distance > edge + gripReach - 1) return std::nullopt;
  if (distance > std::max(edge - gripReach / 2, gripReach - 1)) {
    return Gesture{.shape = [=](QPointF point) { return resized(draggedRadius(map, bins, point)); },
                   .cursor = Qt::SizeFDiagCursor};
  }
  const auto shape = [=, start = press.point](QPointF point) {
    const std::vector<double> from = map.binsAt(middle);
    std::vector<double> to = map.binsAt(middle + point - start);
    for (std::size_t at = 0; at < to.size(); ++at) to[at] = bins[at] + to[at] - from[at];
    return moved(cyclesPerPixel(to, "bin", map.job()));
  };
  return Gesture{.shape = shape, .cursor = Qt::SizeAllCursor};
}

double draggedRadius(const SpectrumMap& map, const std::vector<double>& bins, QPointF point) {
  const double radius = std::hypot(map.binsBetween(map.pointOf(bins), point), map.depthOf(bins));
  return std::max(0.5, std::round(radius * 10) / 10);
}

double clickedRadius(const MaskPress& press) {
  const double pixel = std::max(press.map.hasColumns() ? press.pixel.width() : 0,
                                press.map.hasRows() ? press.pixel.height() : 0);
  return std::max(3.0, std::round(4 * pixel));
}

std::vector<double> firstFrequency(const Job& job, std::size_t back) {
  std::vector<double> vector(job.transform().axes.size());
  vector[vector.size() - 1 - back] = 0.125;
  return vector;
}

std::string frequencyCaption(const std::vector<double>& vector, const std::string& unit, const Job& job) {
  const Frequency frequency = job.frequencyOfBin(job.binsOf(vector, unit));
  if (frequency.radius == 0) return "at zero";
  return quantity(1 / frequency.radius, frequency.unit, 3) +
         (frequency.bin.size() > 1 ? fmt::format(", {:.0f}°", frequency.angle) : "");
}

FormFields frequencyFields(std::vector<double>& cycles, const Job& job, const QString& suffix) {
  const std::vector<double> bins = job.binsOf(cycles, "px");
  const std::string unit = lengthUnit(job);
  FormFields fields{{"period", "Period" + suffix, "The spacing of the wave, in px or a length",
                     text(quantity(1 / radiusOf(cycles, job, unit), unit)),
                     [&cycles, job, unit](const std::string& typed) {
                       const auto [period, given] = readQuantity(typed);
                       cycles = withPeriod(cycles, job, period, given.empty() ? unit : given);
                     }}};
  if (bins.size() > 1) {
    fields.push_back(
        {"angle", "Angle" + suffix, "Of the wave vector, anticlockwise from x",
         say("{}°", number(job.frequencyOfBin(bins).angle)),
         [&cycles, job](const std::string& typed) { cycles = withAngle(cycles, job, readNumber(typed)); }});
  }
  std::vector<std::string> shown(bins.size());
  std::ranges::transform(bins, shown.begin(),
                         [](double bin) { return number(std::round(bin * 100) / 100, 8); });
  fields.push_back({"bin", "Bin" + suffix, "Signed bins from zero frequency, one for each transformed axis",
                    say("{}", fmt::join(shown, ", ")), [&cycles, job](const std::string& typed) {
                      cycles = cyclesPerPixel(parseNumbers(typed), "bin", job);
                    }});
  return fields;
}

}  // namespace fscope::ui
