#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/data/shape.h"

namespace fscope {

struct Column {
  using Cells =
      std::variant<std::vector<double>, std::vector<Index>, std::vector<std::string>, std::vector<Shape>>;

  std::string key;  ///< In JSON.
  std::string title;
  std::string unit;  ///< "B" for bytes, which people get in MB or GB.
  Cells cells;
  /// In JSON it is one entry of a list, with the other columns of its key.
  bool isComponent = false;

  Index size() const;

  /// "period (nm)"
  std::string header() const;

  /// In six significant digits. Empty for a number that is not finite, and past the column's end.
  std::string textAt(Index row) const;
};

/// Results for a terminal, a widget or a spreadsheet. Stored by column, since a long signal has millions of
/// rows.
struct Table {
  /// In JSON, that of the list of rows. Without one, each column is a list under its own key.
  std::string key;
  std::vector<Column> columns;

  Index rows() const;

  /// The first column of that key, which must be there.
  const Column& column(std::string_view key) const;
  const std::vector<double>& numbers(std::string_view key) const { return std::get<0>(column(key).cells); }
  const std::vector<Index>& counts(std::string_view key) const { return std::get<1>(column(key).cells); }

  /// These rows, in this order.
  Table subset(const std::vector<int>& rows) const;

  /// Adds the other's rows. Columns are matched by header, so numbers in different units never share one.
  void append(const Table& other);
};

}  // namespace fscope
