#include "core/io/base/record_placement.h"

#include <cmath>

#include "core/io/base/bytes.h"

namespace fscope::io {
namespace {

/// FITS allows so many.
constexpr Index mostFileAxes = 999;

nlohmann::json scaleToJson(const AxisScale& scale) {
  nlohmann::json json{{"spacing", scale.spacing ? nlohmann::json(*scale.spacing) : nlohmann::json()},
                      {"unit", scale.unit}};
  if (scale.kind != AxisKind::Unknown) json["kind"] = nameOf(scale.kind);
  return json;
}

AxisScale scaleFrom(const nlohmann::json& entry) {
  AxisScale scale{std::nullopt, printable(entry.at("unit").get<std::string>())};
  if (!entry.at("spacing").is_null()) scale.spacing = entry.at("spacing").get<double>();
  if (scale.spacing && !(std::isfinite(*scale.spacing) && *scale.spacing > 0))
    failRecord("a spacing is not positive");
  if (entry.contains("kind")) scale.kind = enumFrom<AxisKind>(entry.at("kind"));
  return scale;
}

PlacedAxis placedAxisFrom(const nlohmann::json& entry) {
  const Index offset = integerFrom(entry.at("offset"));
  const Index fileAxis = integerFrom(entry.at("file_axis"));
  if (offset < -maxElements || offset > maxElements || fileAxis < -1 || fileAxis >= mostFileAxes)
    failRecord("an axis of its placement is impossible");
  return {entry.at("step").get<Vector3>(), scaleFrom(entry), offset, static_cast<int>(fileAxis),
          entry.at("squeezed").get<bool>()};
}

}  // namespace

void failRecord(std::string_view reason) {
  fail("its FourierScope record is damaged: {}", printable(reason, 200));
}

Index integerFrom(const nlohmann::json& value) {
  if (!value.is_number_integer()) failRecord("a whole number was expected");
  return value.get<Index>();
}

nlohmann::json toJson(const Calibration& calibration) {
  nlohmann::json list = nlohmann::json::array();
  for (const AxisScale& scale : calibration) list.push_back(scaleToJson(scale));
  return list;
}

Calibration calibrationFrom(const nlohmann::json& list, std::size_t rank) {
  if (!list.is_array() || list.size() != rank) failRecord("a calibration does not have one entry per axis");
  Calibration calibration;
  for (const nlohmann::json& entry : list) calibration.push_back(scaleFrom(entry));
  return calibration;
}

nlohmann::json toJson(const Placement& placement) {
  nlohmann::json json{
      {"world", nameOf(placement.world)}, {"unit", placement.unit}, {"value_unit", placement.valueUnit}};
  for (const PlacedAxis& axis : placement.axes) {
    nlohmann::json entry = scaleToJson(axis.scale);
    entry["step"] = axis.step;
    entry["offset"] = axis.offset;
    entry["file_axis"] = axis.fileAxis;
    entry["squeezed"] = axis.squeezed;
    json["axes"].push_back(entry);
  }
  if (placement.origin) json["origin"] = *placement.origin;
  if (const auto& header = placement.header)
    json["header"] = {{"format", header->format}, {"numbers", header->numbers}, {"lines", header->lines}};
  return json;
}

Placement placementFrom(const nlohmann::json& json, int rank) {
  Placement placement{.world = enumFrom<World>(json.at("world")),
                      .unit = printable(json.at("unit").get<std::string>()),
                      .valueUnit = printable(json.at("value_unit").get<std::string>(), 80)};
  for (const nlohmann::json& entry : json.at("axes")) placement.axes.push_back(placedAxisFrom(entry));
  if (!placement.fits(rank) || std::ssize(placement.axes) > mostFileAxes)
    failRecord("its placement has other axes than the data");
  if (json.contains("origin")) placement.origin = json.at("origin").get<Vector3>();
  if (json.contains("header")) {
    const nlohmann::json& stored = json.at("header");
    FileHeader header{stored.at("format").get<std::string>()};
    stored.at("numbers").get_to(header.numbers);
    stored.at("lines").get_to(header.lines);
    placement.header = std::make_shared<FileHeader>(std::move(header));
  }
  return placement;
}

}  // namespace fscope::io
