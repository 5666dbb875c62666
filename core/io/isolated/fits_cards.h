#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/io/io.h"

namespace fscope::io {

/// The keyword of a card, which is a line of a FITS header.
std::string fitsKeyword(const std::string& card);

/// The values of a header's cards. Where a keyword comes twice, the first counts.
class FitsCards {
 public:
  explicit FitsCards(const std::vector<std::string>& cards);

  bool has(const std::string& keyword) const { return values_.contains(keyword); }

  /// Nothing unless it is a finite number.
  std::optional<double> number(const std::string& keyword) const;

  /// Without quotes. Empty if there is none.
  std::string text(const std::string& keyword) const;

 private:
  std::map<std::string, std::string> values_;
};

Metadata fitsMetadata(const std::vector<std::string>& cards);

}  // namespace fscope::io
