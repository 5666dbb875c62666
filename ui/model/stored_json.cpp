#include "ui/model/stored_json.h"

#include "core/io/atomic_file.h"
#include "ui/model/quantities.h"

namespace fscope::ui {

Json readStoredJson(const Path& path, std::string_view format, int version) {
  Json content = readJsonFile(path);
  if (!content.is_object() || content["format"] != format || !content["version"].is_number() ||
      content["version"] < 1)
    fail("it is not a {} file", format);
  if (content["version"] > version)
    fail("it has version {}, but this FourierScope reads up to version {}; update the program",
         content["version"].dump(), version);
  return content;
}

void writeStoredJson(const Path& path, std::string_view format, int version, const Json& content) {
  Json whole{{"format", format}, {"version", version}};
  whole.update(content);
  writeTextFile(path, dumpJson(whole, 2) + "\n");
}

Json member(const Json& object, const char* key, const Json& fallback) {
  if (!object.contains(key)) return fallback;
  if (std::string_view(object[key].type_name()) != fallback.type_name())
    fail("'{}' must be a JSON {}", key, fallback.type_name());
  return object[key];
}

}  // namespace fscope::ui
