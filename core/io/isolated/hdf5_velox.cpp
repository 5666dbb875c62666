#include "core/io/isolated/hdf5_velox.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"

namespace fscope::io {
namespace {

/// Null or discarded, and so without any key, where there is no sound JSON.
nlohmann::json veloxJson(const char* text) {
  const auto isShallow = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    return depth <= maxNesting;
  };
  return nlohmann::json::parse(text, isShallow, false);
}

/// Each column of Metadata is the JSON of one frame, padded with zeros.
nlohmann::json firstFrameJson(const Hdf5Handle& group) {
  std::vector<char> text = group.open("Metadata").firstColumn<char>(H5T_NATIVE_UCHAR, maxHeaderBytes);
  text.push_back('\0');
  return veloxJson(text.data());
}

/// Numbers are strings too. Empty where there is none.
std::string textAt(const nlohmann::json& json, const std::string& pointer) {
  const nlohmann::json::json_pointer place(pointer);
  return json.is_object() && json.contains(place) && json.at(place).is_string()
             ? json.at(place).get<std::string>()
             : "";
}

void addJsonValues(Metadata& metadata, const nlohmann::json& json, const std::string& path) {
  for (const auto& [key, value] : json.items()) {
    if (value.is_structured()) addJsonValues(metadata, value, path + printable(key) + ".");
    if (value.is_string()) addMetadata(metadata, path + key, value.get<std::string>());
  }
}

std::string withoutPercentCodes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned code = 0;
    const bool isCode =
        text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(&text[at + 1], text.data() + at + 3, code, 16).ptr == text.data() + at + 3;
    plain += isCode ? static_cast<char>(code) : text[at];
    if (isCode) at += 2;
  }
  return plain;
}

/// By the path of the image's group.
std::map<std::string, std::string> displayLabels(const Hdf5Handle& file) {
  std::map<std::string, std::string> labels;
  const Hdf5Handle displays = file.open("/Presentation/Displays/ImageDisplay");
  for (const std::string& name : displays.members()) {
    const nlohmann::json display = veloxJson(displays.open(name).storedText().c_str());
    labels.emplace(textAt(display, "/dataPath"), withoutPercentCodes(textAt(display, "/display/label")));
  }
  return labels;
}

}  // namespace

bool isVeloxImage(const std::string& path) {
  return path.starts_with("/Data/Image/") && path.ends_with("/Data");
}

Calibration veloxScales(const Hdf5Handle& group) {
  const nlohmann::json json = firstFrameJson(group);
  const auto scale = [&](const std::string& side, const std::string& unit) {
    return makeScale(parseNumber(textAt(json, "/BinaryResult/PixelSize/" + side)).value_or(0),
                     textAt(json, "/BinaryResult/" + unit));
  };
  return {scale("height", "PixelUnitY"), scale("width", "PixelUnitX"), {.kind = AxisKind::Frames}};
}

Metadata veloxMetadata(const Hdf5Handle& group) {
  const nlohmann::json json = firstFrameJson(group);
  Metadata metadata;
  if (json.is_object()) addJsonValues(metadata, json, "");
  addElectronOptics(metadata, parseNumber(textAt(json, "/Optics/AccelerationVoltage")).value_or(0) / 1000);
  return metadata;
}

std::map<std::string, std::string> nameVeloxImages(const Hdf5Handle& file,
                                                   std::vector<ChoiceNeeded::Option>& arrays) {
  std::map<std::string, std::string> labels = displayLabels(file);
  std::map<std::string, std::string> paths;
  for (ChoiceNeeded::Option& array : arrays) {
    if (!isVeloxImage(array.name)) continue;
    const std::string group = array.name.substr(0, array.name.rfind('/'));
    const std::string label =
        printable(labels[group].empty() ? textAt(firstFrameJson(file.open(group)), "/BinaryResult/Detector")
                                        : labels[group]);
    if (label.empty()) continue;
    std::string name = label;
    for (int number = 2; paths.contains(name); ++number) name = fmt::format("{}.{}", label, number);
    paths[name] = std::exchange(array.name, name);
  }
  return paths;
}

}  // namespace fscope::io
