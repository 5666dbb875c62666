#include "core/io/isolated/fits_cards.h"

#include <fitsio.h>

#include <cmath>

#include "core/data/text.h"
#include "core/io/base/bytes.h"
#include "core/io/base/metadata.h"

namespace fscope::io {
namespace {

/// The value without its quotes, or the text of a card of commentary.
std::string cardValue(std::string card) {
  char value[FLEN_VALUE + FLEN_CARD] = "";
  char comment[FLEN_COMMENT + FLEN_CARD] = "";
  int status = 0;
  card.resize(std::min<std::size_t>(card.size(), FLEN_CARD - 1));
  fits_parse_value(card.data(), value, comment, &status);
  const std::string_view text = value;
  if (text.empty()) return comment;
  return printable(trim(text.size() > 1 && text.starts_with('\'') ? text.substr(1, text.size() - 2) : text),
                   FLEN_CARD);
}

}  // namespace

std::string fitsKeyword(const std::string& card) {
  return std::string(
      trim(std::string_view(card).substr(0, card.starts_with("HIERARCH ") ? card.find('=') : 8)));
}

FitsCards::FitsCards(const std::vector<std::string>& cards) {
  for (const std::string& card : cards) {
    if (hasAt(card, 8, "=")) values_.emplace(fitsKeyword(card), cardValue(card));
  }
}

std::optional<double> FitsCards::number(const std::string& keyword) const {
  std::string value = text(keyword);
  std::ranges::replace(value, 'D', 'E');
  const auto number = parseNumber(value);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string FitsCards::text(const std::string& keyword) const {
  return has(keyword) ? values_.at(keyword) : "";
}

Metadata fitsMetadata(const std::vector<std::string>& cards) {
  Metadata metadata;
  for (const std::string& card : cards) addMetadata(metadata, fitsKeyword(card), cardValue(card));
  return metadata;
}

}  // namespace fscope::io
