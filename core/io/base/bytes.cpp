#include "core/io/base/bytes.h"

#include "core/data/text.h"

namespace fscope::io {
namespace {

/// The length of the well-formed UTF-8 sequence of several bytes that starts the text, or 0.
std::size_t sequenceLength(std::string_view text) {
  const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  unsigned code = text[0] & (0x7F >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  constexpr unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
  return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

/// Lower case, with each run of digits led by its length, so that a plain comparison is the natural one.
std::string naturalKey(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    std::string_view digits = name.substr(0, name.find_first_not_of("0123456789"));
    if (digits.empty()) key += name.front();
    name.remove_prefix(std::max<std::size_t>(digits.size(), 1));
    if (digits.empty()) continue;
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    key += fmt::format("{:04}{}", digits.size(), digits);
  }
  return lowerCase(key);
}

}  // namespace

std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (auto begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, begin);
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return words;
}

std::string printable(std::string_view text, std::size_t maxBytes) {
  std::string result;
  while (!text.empty() && result.size() < maxBytes) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::size_t length = sequenceLength(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else if (byte >= 0xA0) {
      result += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
    } else {
      result += byte < 0x20 || byte > 0x7E ? ' ' : text[0];
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text.empty() ? result : result + "...";
}

std::string fromUtf16(std::string_view bytes, bool bigEndian) {
  std::string text;
  for (std::size_t position = 0; position + 1 < bytes.size(); position += 2) {
    int code = numberAt<std::uint16_t>(bytes, position, bigEndian);
    if (code >= 0xD800 && code < 0xE000) code = 0xFFFD;
    if (code >= 0x800) text += static_cast<char>(0xE0 | code >> 12);
    if (code >= 0x80) text += static_cast<char>(code >= 0x800 ? 0x80 | (code >> 6 & 0x3F) : 0xC0 | code >> 6);
    text += static_cast<char>(code >= 0x80 ? 0x80 | (code & 0x3F) : code);
  }
  return text;
}

bool naturalLess(std::string_view left, std::string_view right) {
  return std::pair(naturalKey(left), left) < std::pair(naturalKey(right), right);
}

}  // namespace fscope::io
