#pragma once

#include <string_view>

#include "core/io/base/codec.h"

// The formats that are built in; see base/codec.h. Those that need a slow library are in isolated/.
namespace fscope::io {

bool isNpy(std::string_view head);
Decoded readNpy(const Source& source);
Notices writeNpy(const Target& target, const Array& array);

bool isTiff(std::string_view head);
Decoded readTiff(const Source& source);
Notices writeTiff(const Target& target, const Array& array);

bool isMrc(std::string_view head);
bool isOldMrc(const std::filesystem::path& path, std::string_view head);
bool mrcHolds(SampleType type);
Decoded readMrc(const Source& source);
Notices writeMrc(const Target& target, const Array& array);

bool isNifti(std::string_view head);
bool isAnalyzeOrPair(const std::filesystem::path& path, std::string_view head);
Decoded readNifti(const Source& source);
Notices writeNifti(const Target& target, const Array& array);

bool isDm(std::string_view head);
Decoded readDm(const Source& source);

bool isNrrd(std::string_view head);
Decoded readNrrd(const Source& source);

bool isNetpbm(std::string_view head);
Decoded readNetpbm(const Source& source);

bool isMetaImage(std::string_view head);
Decoded readMetaImage(const Source& source);
Notices writeMetaImage(const Target& target, const Array& array);

bool isTia(std::string_view head);
Decoded readTia(const Source& source);

bool isGwyddion(std::string_view head);
Decoded readGwyddion(const Source& source);

bool isBartHeader(std::string_view head);
Decoded readBart(const Source& source);
Notices writeBart(const Target& target, const Array& array);

bool looksLikeText(std::string_view head);
Decoded readText(const Source& source);
Notices writeText(const Target& target, const Array& array);

Decoded readRaw(const Source& source);
Notices writeRaw(const Target& target, const Array& array);

}  // namespace fscope::io
