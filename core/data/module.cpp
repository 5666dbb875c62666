#include "core/data/module.h"

#include <dlfcn.h>

#include <filesystem>
#include <fstream>

#include "core/data/error.h"

namespace fscope {
namespace {

std::filesystem::path modulePath(const std::string& module) {
  std::error_code ignored;
  const auto program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  return program.parent_path().parent_path() / FSCOPE_MODULE_DIR / (module + ".so");
}

}  // namespace

void* loadModuleSymbol(const std::string& module, const char* symbol) {
  void* library = dlopen(modulePath(module).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) fail("the module {} cannot be loaded: {}", module, dlerror());
  return address;
}

std::optional<std::string> whyNoModule(const std::string& module) {
  std::error_code ignored;
  if (std::filesystem::exists(modulePath(module), ignored)) return std::nullopt;
  std::string reason = "it was not built";
  std::getline(std::ifstream(modulePath(module).replace_extension(".txt")), reason);
  return reason;
}

}  // namespace fscope
