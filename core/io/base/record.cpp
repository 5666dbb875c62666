#include "core/io/base/record.h"

#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"
#include "core/io/base/record_placement.h"

namespace fscope::io {
namespace {

using Json = nlohmann::json;

/// Readers pass over keys that they do not know, so an optional one needs no new version.
constexpr int recordVersion = 1;

Json parseBounded(std::string_view text) {
  if (std::ssize(text) > maxHeaderBytes) failRecord("it is beyond the limit of 1 MiB");
  return Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > maxNesting) failRecord("it is nested too deeply");
    return true;
  });
}

std::vector<Index> integersFrom(const Json& list) {
  if (!list.is_array() || list.empty() || list.size() > maxAxes) failRecord("1 to 4 numbers were expected");
  std::vector<Index> numbers;
  for (const Json& value : list) numbers.push_back(integerFrom(value));
  return numbers;
}

/// The engine indexes by these numbers without a second look.
void checkSpectrum(const SpectrumRecord& record, const Array& array) {
  checkShape(record.transformShape);
  checkShape(record.originalShape);
  const std::size_t rank = array.shape().size();
  if (record.transformShape.size() != rank || record.originalShape.size() != rank) {
    failRecord("its shapes have another number of axes than the data");
  }
  const bool fourier = record.basis == Basis::Fourier;
  if (record.half && !(fourier && record.realSource)) failRecord("only a real signal has a half spectrum");
  if (record.block < 0 || record.block > maxAxisLength || (fourier && record.block != 0)) {
    failRecord("its block size is impossible");
  }
  Shape stored = record.transformShape;
  if (record.half) stored[record.axes.back()] = stored[record.axes.back()] / 2 + 1;
  if (stored != array.shape()) {
    failRecord(fmt::format("it describes a spectrum of {}, but the data are {}", formatShape(stored),
                           formatShape(array.shape())));
  }
  const bool whole = record.part == Part::Complex;
  if (isComplex(array.type()) != (whole && (fourier || !record.realSource))) {
    failRecord(
        fmt::format("the part '{}' cannot be stored as {}", nameOf(record.part), nameOf(array.type())));
  }
  for (int axis = 0; whole && axis < array.rank(); ++axis) {
    const Index padding = record.transformShape[axis] - record.originalShape[axis];
    if (padding < 0 || (padding > 0 && !std::ranges::binary_search(record.axes, axis))) {
      failRecord("its original shape does not fit its transform");
    }
  }
}

SpectrumRecord spectrumFrom(const Json& json, const Array& array) {
  SpectrumRecord record;
  for (const Index axis : integersFrom(json.at("axes"))) {
    if (axis <= (record.axes.empty() ? -1 : record.axes.back()) || axis >= array.rank()) {
      failRecord("its axes are not those of the data, in rising order");
    }
    record.axes.push_back(static_cast<int>(axis));
  }
  record.basis = enumFrom<Basis>(json.at("basis"));
  record.norm = enumFrom<Norm>(json.at("norm"));
  record.part = enumFrom<Part>(json.at("part"));
  record.shifted = json.at("shifted").get<bool>();
  record.half = json.at("half").get<bool>();
  record.block = integerFrom(json.at("block"));
  record.window = enumFrom<WindowKind>(json.at("window"));
  record.realSource = json.at("real_source").get<bool>();
  record.transformShape = integersFrom(json.at("transform_shape"));
  record.originalShape = integersFrom(json.at("original_shape"));
  record.originalCalibration = calibrationFrom(json.at("original_calibration"), array.shape().size());
  record.averaged = json.value("averaged", false);
  record.centredPhase = json.value("centred_phase", false);
  if (json.contains("original_placement"))
    record.originalPlacement = placementFrom(json.at("original_placement"), array.rank());
  checkSpectrum(record, array);
  return record;
}

Shape withoutOnes(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

}  // namespace

std::string recordOf(const Array& array) {
  Json json{{"version", recordVersion}, {"shape", array.shape()}, {"calibration", toJson(array.calibration)}};
  if (const auto& record = array.spectrum) {
    json["spectrum"] = {{"basis", nameOf(record->basis)},
                        {"axes", record->axes},
                        {"norm", nameOf(record->norm)},
                        {"part", nameOf(record->part)},
                        {"shifted", record->shifted},
                        {"half", record->half},
                        {"block", record->block},
                        {"window", nameOf(record->window)},
                        {"real_source", record->realSource},
                        {"transform_shape", record->transformShape},
                        {"original_shape", record->originalShape},
                        {"original_calibration", toJson(record->originalCalibration)}};
    if (record->averaged) json["spectrum"]["averaged"] = true;
    if (record->centredPhase) json["spectrum"]["centred_phase"] = true;
    if (record->originalPlacement.fits(array.rank()))
      json["spectrum"]["original_placement"] = toJson(record->originalPlacement);
  }
  if (array.placement.fits(array.rank())) json["placement"] = toJson(array.placement);
  // FITS cards have equals signs, and readers of ImageJ's description allow one to a line.
  const std::string text = json.dump(-1, ' ', true, Json::error_handler_t::replace);
  return joined(split(text, '='), "\\u003d");
}

bool applyRecord(std::string_view text, Array& array) try {
  const Json json = parseBounded(text);
  const Index version = integerFrom(json.at("version"));
  if (version < 1) failRecord("its version is below 1");
  if (version > recordVersion) {
    fail("it was saved in format version {}, but this program reads up to {}; update FourierScope", version,
         recordVersion);
  }
  const Shape shape = integersFrom(json.at("shape"));
  if (withoutOnes(shape) != withoutOnes(array.shape())) return false;
  Array result = array.reshaped(shape);
  result.calibration = calibrationFrom(json.at("calibration"), shape.size());
  if (json.contains("placement")) result.placement = placementFrom(json.at("placement"), result.rank());
  if (json.contains("spectrum")) result.spectrum = spectrumFrom(json.at("spectrum"), result);
  array = result;
  return true;
} catch (const Json::exception& error) {
  failRecord(error.what());
}

}  // namespace fscope::io
