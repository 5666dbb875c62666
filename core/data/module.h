#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace fscope {

/// Where the modules and the codecs' programs lie.
std::filesystem::path moduleFolder();

/// The address of an `extern "C"` symbol in `lib/fourierscope/<module>.so` beside the program's folder.
/// Modules hold the libraries that are optional or slow to load, and stay loaded.
/// Throws with the loader's reason if the module or a library that it needs is missing.
void* loadModuleSymbol(const std::string& module, const char* symbol);

/// Nothing if the module is there; else the reason that the build left in `<module>.txt`.
std::optional<std::string> whyNoModule(const std::string& module);

}  // namespace fscope
