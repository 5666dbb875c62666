#pragma once

#include "core/io/io.h"

// Collects a file's tags for LoadedFile::metadata.
namespace fscope::io {

/// Makes both printable and short. An empty value, and an entry beyond the limit, is left out.
void addMetadata(Metadata& metadata, std::string_view key, std::string_view value);

/// Adds each line "key=value" of a text, with the "[section]" that it stands under.
void addMetadataLines(Metadata& metadata, std::string_view text);

/// Puts an electron microscope's settings first. A number that is not positive and finite is left out.
void addElectronOptics(Metadata& metadata, double kilovolts, double csMillimetres = 0);

bool isFull(const Metadata& metadata);

}  // namespace fscope::io
