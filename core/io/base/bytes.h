#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/data/error.h"
#include "core/data/index.h"

namespace fscope::io {

static_assert(std::endian::native == std::endian::little, "the readers take the host to be little-endian");

/// The number at a position of a header.
template <class T>
T numberAt(std::string_view bytes, std::size_t position, bool bigEndian = false) {
  if (position > bytes.size() || bytes.size() - position < sizeof(T)) fail("the header is cut short");
  std::array<char, sizeof(T)> copy{};
  std::memcpy(copy.data(), bytes.data() + position, sizeof(T));
  if (bigEndian) std::ranges::reverse(copy);
  return std::bit_cast<T>(copy);
}

/// Stores a little-endian number in a header, which grows if it must.
template <class T>
void putNumber(std::string& bytes, std::size_t position, T value) {
  bytes.resize(std::max(bytes.size(), position + sizeof(T)));
  std::memcpy(bytes.data() + position, &value, sizeof(T));
}

template <class T>
void appendNumber(std::string& bytes, T value) {
  putNumber(bytes, bytes.size(), value);
}

inline bool hasAt(std::string_view bytes, std::size_t position, std::string_view mark) {
  return position <= bytes.size() && bytes.substr(position).starts_with(mark);
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool isPlainAscii(char letter) { return letter >= ' ' && letter <= '~'; }

/// Each item as `form` prints it. fmt::join would compile fmt's printing of numbers again in every unit.
template <class List>
std::string joined(const List& items, std::string_view separator, std::string_view form = "{}") {
  std::string text;
  for (std::string_view before; const auto& item : items) {
    text += std::exchange(before, separator);
    text += fmt::format(fmt::runtime(form), item);
  }
  return text;
}

/// The pieces between runs of the separators. None is empty.
std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators = " \t\r\n");

/// Text from a file, fit for a message or a label: short, valid UTF-8 and free of control characters.
/// Bytes that are no UTF-8 are taken as Latin-1.
std::string printable(std::string_view text, std::size_t maxBytes = 60);

/// As UTF-8. Each half of a surrogate pair becomes the replacement character.
std::string fromUtf16(std::string_view bytes, bool bigEndian);

/// Orders names as people do: 2 before 10.
bool naturalLess(std::string_view left, std::string_view right);

}  // namespace fscope::io
