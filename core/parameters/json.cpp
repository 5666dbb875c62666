#include "core/parameters/json.h"

#include <array>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

namespace fscope {
namespace {

constexpr std::size_t maxJsonBytes = 16 << 20;

}  // namespace

void expectJson(bool condition, const std::string& place, std::string_view what) {
  if (!condition) fail("{} must be {}", place, what);
}

Json parseJson(std::string_view text) {
  if (text.size() > maxJsonBytes) fail("it is larger than the limit of 16 MiB");
  constexpr int maxNesting = 16;
  std::array<int, maxNesting + 2> keys{};  // Of each open object, at the depth of its keys.
  try {
    // With a callback the library searches a list after each object in it, so this pass keeps nothing.
    std::ignore = Json::parse(text, [&](int depth, Json::parse_event_t event, Json&) {
      if (depth > maxNesting) fail("it is nested more than {} deep", maxNesting);
      // Keys are looked up one by one, so a flood of them would take minutes.
      if (event == Json::parse_event_t::object_start) keys[depth + 1] = 0;
      if (event == Json::parse_event_t::key && ++keys[depth] > 100)
        fail("it has an object with more than 100 keys");
      using enum Json::parse_event_t;
      return event == object_start || event == array_start || event == key;
    });
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    fail("it is not valid JSON: {}", reason.substr(reason.find(' ') + 1, 200));
  }
}

Json readJsonFile(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 16> piece; stream && text.size() <= maxJsonBytes;)
    text.append(piece.data(), stream.read(piece.data(), piece.size()).gcount());
  if (!stream.is_open() || stream.bad()) fail("cannot be read: {}", std::strerror(errno));
  return parseJson(text);
}

std::string dumpJson(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace fscope
