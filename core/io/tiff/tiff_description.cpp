#include "core/io/tiff/tiff_description.h"

#include <cmath>
#include <map>

#include "core/io/base/limits.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"

namespace fscope::io {
namespace {

double numberOfKey(std::string_view text, std::string_view key) {
  return parseNumber(valueOfKey(text, key)).value_or(0);
}

/// The resolution tags come as floats.
double stepOf(double resolution) {
  return resolution > 1e-30 ? widenDecimal(static_cast<float>(1 / resolution)) : 0;
}

bool isPrintResolution(double resolution, std::string_view unit) {
  if (unit != "inch" && unit != "cm") return false;
  const double dpi = unit == "cm" ? 2.54 * resolution : resolution;
  return resolution == 1 || std::ranges::any_of(std::array{72, 96, 150, 300, 600},
                                                [&](int usual) { return std::abs(dpi - usual) < 0.1; });
}

}  // namespace

std::string_view valueOfKey(std::string_view text, std::string_view key) {
  for (auto at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    if (at > 0 && text[at - 1] != '\n' && text[at - 1] != '\r') continue;
    std::string_view rest = text.substr(at + key.size());
    rest = trim(rest.substr(0, rest.find_first_of("\r\n")));
    if (rest.starts_with('=')) return trim(rest.substr(1));
  }
  return {};
}

TiffStack imageJStack(std::string_view description, TiffResolution resolution) {
  const auto count = [&](std::string_view key) {
    const Index value = parseInteger(valueOfKey(description, key)).value_or(1);
    if (value > maxAxisLength)
      fail("its ImageJ description claims {} {}, beyond the limit of 2^30", value, key);
    return std::max<Index>(value, 1);
  };
  TiffStack stack{count("frames"), count("slices"), count("channels")};
  const Index images = count("images");
  if (stack.frames * stack.slices > images || stack.frames * stack.slices * stack.channels != images) {
    stack = {.slices = images};
  }
  const std::string_view unit = valueOfKey(description, "unit");
  const auto unitOr = [&](std::string_view key, std::string_view otherwise) {
    return valueOfKey(description, key).empty() ? otherwise : valueOfKey(description, key);
  };
  stack.calibration[0] = makeScale(numberOfKey(description, "finterval"), unitOr("tunit", "s"));
  if (!unit.empty() && !isPrintResolution(resolution.x, unit)) {
    stack.calibration[1] = makeScale(numberOfKey(description, "spacing"), unitOr("zunit", unit));
    stack.calibration[2] = makeScale(stepOf(resolution.y), unitOr("yunit", unit));
    stack.calibration[3] = makeScale(stepOf(resolution.x), unit);
  }
  markStackAxes(stack);
  std::string order = lowerCase(valueOfKey(description, "order"));
  if (order.starts_with("xy")) order = order.substr(2, 3);
  if (std::ranges::is_permutation(order, stack.order)) stack.order = order;
  return stack;
}

void markStackAxes(TiffStack& stack) {
  stack.calibration[0].kind = stack.calibration[0].spacing ? AxisKind::Time : AxisKind::Frames;
  if (isLengthUnit(stack.calibration[1].unit)) stack.calibration[1].kind = AxisKind::Space;
}

std::vector<Index> inPlaneOrder(const std::vector<Index>& pages, const TiffStack& stack) {
  std::map<char, Index> lengths{{'t', stack.frames}, {'z', stack.slices}, {'c', stack.channels}};
  std::map<char, Index> steps;
  Index step = 1;
  for (const char axis : stack.order) steps[axis] = std::exchange(step, step * lengths[axis]);
  std::vector<Index> planes;
  for (Index plane = 0; plane < std::ssize(pages); ++plane) {
    const Index picture = plane / stack.channels;
    planes.push_back(pages[plane % stack.channels * steps['c'] + picture % stack.slices * steps['z'] +
                           picture / stack.slices * steps['t']]);
  }
  return planes;
}

Calibration tifffileMarks(std::string_view description, const Shape& shape) {
  constexpr std::string_view key = "\"axes\": \"";
  const auto at = description.find(key);
  if (at == std::string_view::npos) return {};
  const std::string_view letters = split(description.substr(at + key.size(), 64), '"').front();
  if (letters.size() != shape.size()) return {};
  Calibration marks;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    marks.emplace_back();
    if (letters[axis] == 'Z') marks.back().kind = AxisKind::Space;
    if (letters[axis] == 'T' || letters[axis] == 'C') marks.back().kind = AxisKind::Frames;
  }
  return marks;
}

Shape tifffileShape(std::string_view description) {
  if (!description.starts_with('{') && !description.starts_with("shape=(")) return {};
  const auto begin = description.find_first_of("[(", description.find("shape"));
  if (begin == std::string_view::npos) return {};
  const auto end = description.find_first_of("])", begin);
  Shape shape;
  Index count = 1;
  for (const std::string_view word : splitWords(description.substr(begin + 1, end - begin - 1), ", ")) {
    const Index length = parseInteger(word).value_or(0);
    if (length < 1 || length > maxElements / count) return {};
    count *= length;
    shape.push_back(length);
  }
  return shape;
}

Calibration feiScales(std::string_view text) {
  const auto section = [&](std::string_view name) {
    const auto begin = text.find(name);
    return begin == std::string_view::npos ? "" : text.substr(begin, text.find("\n[", begin) - begin);
  };
  double width = numberOfKey(section("[Scan]"), "PixelWidth");
  double height = numberOfKey(section("[Scan]"), "PixelHeight");
  // The navigation camera gives only its field of view.
  if (const double columns = numberOfKey(section("[Image]"), "ResolutionX"); width == 0 && columns > 0) {
    width = numberOfKey(section("[IRBeam]"), "HFW") / columns;
  }
  if (!(width > 0)) return {};
  return {makeScale(height > 0 ? height : width, "m"), makeScale(width, "m")};
}

Calibration zeissScales(std::string_view text, Index columns) {
  AxisScale scale;
  if (const auto width = parseQuantity(valueOfKey(text, "Width"))) {
    scale = makeScale(width->first / static_cast<double>(columns), width->second);
  }
  // The fourth of the bare numbers at the start is the size in metres of a pixel at 1024 columns.
  const auto lines = splitWords(text.substr(0, 200), "\r\n");
  if (!isLengthUnit(scale.unit) && lines.size() > 3) {
    scale = makeScale(parseNumber(lines[3]).value_or(0) * 1024 / static_cast<double>(columns), "m");
  }
  return isLengthUnit(scale.unit) ? Calibration{scale, scale} : Calibration{};
}

std::optional<TiffStack> lsmStack(std::string_view info) {
  enum Position : std::size_t { Slices = 16, Frames = 24, VoxelSizes = 40, Interval = 112, End = 120 };
  if (info.size() < End || !info.starts_with("LI")) return std::nullopt;
  const auto count = [&](Position at) { return std::max<Index>(numberAt<std::int32_t>(info, at), 1); };
  TiffStack stack{count(Frames), count(Slices)};
  stack.calibration[0] = makeScale(numberAt<double>(info, Interval), "s");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    stack.calibration[3 - axis] = makeScale(1e6 * numberAt<double>(info, VoxelSizes + 8 * axis), "um");
  }
  markStackAxes(stack);
  return stack;
}

Calibration resolutionScales(TiffResolution resolution, std::string_view unit) {
  constexpr double finestPrintDpi = 2400;
  if (unit.empty() || resolution.x * (unit == "cm" ? 2.54 : 1) <= finestPrintDpi + 1) return {};
  return {makeScale(stepOf(resolution.y > 0 ? resolution.y : resolution.x), unit),
          makeScale(stepOf(resolution.x), unit)};
}

}  // namespace fscope::io
