#include <fstream>
#include <random>
#include <set>

#include "core/data/text.h"
#include "core/io/base/input_file.h"
#include "core/io/io.h"
#include "tests/io/fuzz/parsers.h"

// Damages a file in many ways and reads each copy, in one process. Copies go into the current folder.
namespace fscope::fuzz {
namespace {

void mutateOnce(std::string& bytes, std::mt19937& random) {
  using namespace std::string_view_literals;
  constexpr std::string_view tokens[] = {"\0\0\0\0"sv,
                                         "\xff\xff\xff\xff",
                                         "\xff\xff\xff\x7f",
                                         "\0\0\0\x80"sv,
                                         "\x7f\xff\xff\xff",
                                         "-1",
                                         "0",
                                         "99999999999",
                                         "9223372036854775807",
                                         "1e308",
                                         "nan",
                                         "\n",
                                         "[[",
                                         "\""};
  // Most formats keep what matters near the front.
  const std::size_t reach = random() % 2 == 0 ? std::min<std::size_t>(bytes.size(), 256) : bytes.size();
  const std::size_t position = random() % (reach + 1);
  const std::string_view token = tokens[random() % std::size(tokens)];
  switch (random() % 6) {
    case 0: bytes.erase(position, 1 + random() % 8); break;
    case 1: bytes.insert(position, token); break;
    case 2: bytes.replace(position, token.size(), token); break;
    case 3: bytes.replace(position / 4 * 4, token.size(), token); break;
    default: bytes.replace(position, 1, 1, static_cast<char>(random() % (random() % 2 == 0 ? 256 : 16)));
  }
}

void mutate(std::string_view parser, const std::string& whole, Index rounds) {
  if (!feedParser(parser, whole, ".")) throw std::logic_error("the undamaged file is refused");
  std::mt19937 random(1);
  Index refused = 0;
  for (Index round = 0; round < rounds; ++round) {
    std::string bytes = whole;
    for (auto changes = 1 + random() % 3; changes > 0; --changes) mutateOnce(bytes, random);
    refused += feedParser(parser, bytes, ".") ? 0 : 1;
  }
  fmt::print("{{\"refused\": {}}}\n", refused);
}

/// Tries about `count` lengths, or all if there are no more, and lists those that were read.
void cut(const std::filesystem::path& path, const std::string& whole, Index count) {
  readFile(path);
  const Index size = std::ssize(whole);
  std::set<Index> lengths;
  for (Index step = 0; step < count; ++step) lengths.insert(step * size / count);
  for (Index missing = 1; missing < std::min(size, count); missing *= 2) lengths.insert(size - missing);
  const std::string copy = "cut-" + path.filename().string();
  std::string read;
  for (const Index length : lengths) {
    std::filesystem::remove(copy);
    std::ofstream(copy, std::ios::binary).write(whole.data(), length);
    try {
      readFile(copy);
      read += fmt::format("{}{}", read.empty() ? "" : ", ", length);
    } catch (const Error& error) {
      if (!std::string_view(error.what()).starts_with(copy)) throw std::logic_error(error.what());
    }
  }
  fmt::print("{{\"read\": [{}]}}\n", read);
}

}  // namespace
}  // namespace fscope::fuzz

int main(int count, char** words) try {
  using namespace fscope;
  if (count < 3 || count > 4) fail("usage: fscope-damage FILE CUTS, or fscope-damage FILE MUTATIONS PARSER");
  const std::string whole = io::InputFile(words[1]).readAll({});
  const Index tries = parseInteger(words[2]).value_or(0);
  if (count == 4) {
    fuzz::mutate(words[3], whole, tries);
  } else {
    fuzz::cut(words[1], whole, tries);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
