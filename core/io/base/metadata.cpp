#include "core/io/base/metadata.h"

#include <cmath>

#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"

namespace fscope::io {

bool isFull(const Metadata& metadata) { return std::ssize(metadata) >= maxMetadataEntries; }

void addMetadata(Metadata& metadata, std::string_view key, std::string_view value) {
  if (isFull(metadata)) return;
  const std::string text(trim(printable(value, maxMetadataBytes)));
  if (!text.empty()) metadata.emplace_back(trim(printable(key, maxMetadataBytes)), text);
}

void addMetadataLines(Metadata& metadata, std::string_view text) {
  std::string section;
  for (const std::string_view line : splitWords(text.substr(0, maxHeaderBytes), {"\r\n\0", 3})) {
    const auto equals = line.find('=');
    if (line.starts_with('[') && line.ends_with(']')) {
      section = printable(line.substr(1, line.size() - 2)) + ".";
    } else if (equals != std::string_view::npos) {
      addMetadata(metadata, section + std::string(line.substr(0, equals)), line.substr(equals + 1));
    }
  }
}

void addElectronOptics(Metadata& metadata, double kilovolts, double csMillimetres) {
  for (const auto& [key, value] :
       {std::pair(sphericalAberrationKey, csMillimetres), {voltageKey, kilovolts}}) {
    if (std::isfinite(value) && value > 0)
      metadata.emplace(metadata.begin(), key, fmt::format("{:.7g}", value));
  }
}

}  // namespace fscope::io
