#include "core/data/module.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <fstream>

#include "core/data/error.h"

namespace fscope {
namespace {

std::filesystem::path modulePath(const std::string& module) { return moduleFolder() / (module + ".so"); }

}  // namespace

std::filesystem::path moduleFolder() {
  // The program's own entry has no name. Any other is that of Python's module, which lies with the others.
  link_map* loaded = nullptr;
  Dl_info ignored;
  dladdr1(reinterpret_cast<void*>(&moduleFolder), &ignored, reinterpret_cast<void**>(&loaded),
          RTLD_DL_LINKMAP);
  if (loaded != nullptr && *loaded->l_name != '\0')
    return std::filesystem::path(loaded->l_name).parent_path();
  std::error_code missing;
  return std::filesystem::read_symlink("/proc/self/exe", missing).parent_path().parent_path() /
         FSCOPE_MODULE_DIR;
}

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
