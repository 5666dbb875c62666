#include "ui/plots/colour_bar.h"

#include <QImage>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr int barGap = 4;
constexpr int barWidth = 8;
constexpr int longestTickLabel = 5;

int decadeOf(double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); }

QString withMinus(QString written) { return written.replace('-', u'−'); }

QString powerOfTen(int exponent) { return exponent == 0 ? QString() : "×10" + superscript(exponent); }

bool areShort(const ColourTicks& found) {
  return std::ranges::all_of(found.ticks,
                             [](const auto& tick) { return tick.label.size() <= longestTickLabel; });
}

ColourTicks decadeTicks(Interval range, int most) {
  const int first = -decadeOf(1 / range.low), last = decadeOf(range.high);
  const int step = (last - first) / most + 1;
  ColourTicks found;
  for (int exponent = first; exponent <= last; ++exponent) {
    if (exponent % step == 0) found.ticks.push_back({std::pow(10, exponent), "10" + superscript(exponent)});
  }
  if (found.ticks.size() < 2)
    found.ticks = {{std::pow(10, first), "10" + superscript(first)},
                   {std::pow(10, last), "10" + superscript(last)}};
  return found;
}

/// For a logarithmic range of about one to three decades.
ColourTicks subdecadeTicks(Interval range, int most) {
  const int first = decadeOf(range.low);
  const int exponent = first >= -2 && range.high < 1e5 ? 0 : first;
  const bool isRoomy = 3 * std::log10(range.high / range.low) <= most;
  ColourTicks found{.common = powerOfTen(exponent)};
  for (int decade = first; decade <= decadeOf(range.high); ++decade) {
    for (const double digit : isRoomy ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0, 3.0}) {
      const double value = digit * std::pow(10, decade);
      if (value >= range.low && value <= range.high)
        found.ticks.push_back({value, text(number(value / std::pow(10, exponent), 5))});
    }
  }
  return found;
}

ColourTicks evenTicks(Interval range, int most) {
  const double least = (range.high - range.low) / std::max(most, 5);
  double step = std::pow(10, decadeOf(least));
  step *= least > 5 * step ? 10 : least > 2 * step ? 5 : least > step ? 2 : 1;
  const auto written = [&](double offset, int exponent) {
    ColourTicks found{.common = powerOfTen(exponent)};
    if (offset != 0)
      found.common =
          say("{} {} {}", found.common, offset < 0 ? "−" : "+", number(std::abs(offset), 15)).trimmed();
    const double first = std::ceil((range.low - offset) / step - 1e-9);
    for (int count = 0; count <= most + 5 && (first + count) * step <= range.high - offset + 1e-9 * step;
         ++count) {
      const double rest = (first + count) * step;
      found.ticks.push_back({offset + rest, withMinus(say("{:.{}f}", rest / std::pow(10, exponent) + 0.0,
                                                          std::max(0, exponent - decadeOf(step))))});
    }
    return found;
  };
  const int size = decadeOf(std::max(-range.low, range.high));
  for (const int exponent : {0, size - (size % 3 + 3) % 3, size}) {
    if (ColourTicks found = written(0, exponent); areShort(found)) return found;
  }
  const double unit = std::pow(10, decadeOf(range.high - range.low) + 1);
  const double offset = std::floor(range.low / unit) * unit;
  ColourTicks plain = written(offset, 0);
  return areShort(plain) ? plain : written(offset, decadeOf(step));
}

}  // namespace

ColourTicks colourTicksOf(Interval range, bool logarithmic, int most) {
  most = std::max(most, 2);
  if (!std::isnormal(range.high - range.low) || range.high < range.low) return {};
  const double decades = logarithmic ? std::log10(range.high) - std::log10(range.low) : 0;
  return decades > 2.3  ? decadeTicks(range, most)
         : decades >= 1 ? subdecadeTicks(range, most)
                        : evenTicks(range, most);
}

int colourBarRoom(const QFontMetrics& metrics) {
  return barGap + barWidth + 2 + metrics.horizontalAdvance("−0000") + 1;
}

void paintColourBar(QPainter& painter, const QRect& frame, const Shading& shading, const ColourTicks& ticks,
                    const QColor& ink) {
  const QRect bar(frame.right() + 1 + barGap, frame.top(), barWidth, frame.height());
  QImage colours(1, 256, QImage::Format_RGB32);
  std::ranges::reverse_copy(coloursOf(shading.map), reinterpret_cast<std::uint32_t*>(colours.bits()));
  painter.drawImage(bar, colours);

  const Scale scale(shading.range, shading.logarithmic);
  const double line = painter.fontMetrics().height();
  double lastTop = HUGE_VAL;
  painter.setPen(ink);
  for (const auto& [value, label] : ticks.ticks) {
    const double share = scale.shareOf(value);
    const double height = bar.top() + (1 - share) * (bar.height() - 1);
    const bool isDark = qGray(coloursOf(shading.map)[static_cast<int>(share * 255)]) < 128;
    painter.fillRect(QRectF(bar.left(), std::round(height), barWidth / 2.0, 1),
                     isDark ? Qt::white : Qt::black);
    const double top = std::max<double>(bar.top() - 3, std::min(height - line / 2, bar.bottom() + 4 - line));
    if (top + line - 2 > lastTop) continue;
    painter.drawText(QPointF(bar.right() + 3, top + painter.fontMetrics().ascent()), label);
    lastTop = top;
  }
}

}  // namespace fscope::ui
