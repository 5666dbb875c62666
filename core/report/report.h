#pragma once

#include <optional>

#include "core/data/array.h"
#include "core/report/table.h"

namespace fscope {

/// What a method found. The command line, batches and the window show any report.
struct Report {
  struct Value {
    /// The first stands for a value that could not be found.
    using Data =
        std::variant<std::monostate, bool, Index, double, std::string, std::vector<double>,
                     std::vector<std::string>, Shape, std::vector<Shape>, std::vector<std::vector<double>>>;

    std::string key;    ///< In JSON, where "resolution/0.5" nests.
    std::string title;  ///< Without one it is only for JSON.
    std::string unit;   ///< As Column::unit.
    Data data;
    std::vector<std::string> components;  ///< A name for each of a list of numbers.

    /// For people, without its unit.
    std::string text() const;
  };

  /// Columns of the table against another, by their keys.
  struct Curve {
    std::string x;
    std::vector<std::string> ys;
    bool isLogarithmic = false;
    std::vector<double> levels;  ///< Drawn across it.
    std::string title;           ///< To tell it from others.
    std::string yTitle;          ///< Where that of the first column does not suit the others.
  };

  /// Values across the image, to be shown in colour on top of it.
  struct Map {
    enum class Kind { Amount, FromZero, Signed, Cyclic };
    std::string title;
    std::string unit;
    Kind kind = Kind::Amount;
    Array values;  ///< Rows and columns of floats.
    Array trust;   ///< Of each value, from 0 to 1. Empty if all hold.
    /// What the cells cover together, from edge to edge, in samples of the whole image: top, left, bottom,
    /// right.
    std::array<double, 4> box{};
    double turn = 0;  ///< Where cyclic values repeat.
  };

  /// A line through points y, x: samples of the whole image, or in the spectrum cycles per pixel.
  struct Outline {
    bool isInSpectrum = false;
    std::vector<std::array<double, 2>> points;
    bool operator==(const Outline&) const = default;
  };

  /// A parameter that counts, with the value for which the method would have given this report.
  struct Rounds {
    std::string key;
    Index done = 0;
  };

  std::string summary;  ///< A sentence that comes first, or nothing.
  std::vector<Value> values;
  std::optional<Table> table;
  std::optional<Curve> curve;
  std::vector<Curve> otherCurves;
  std::vector<Map> maps;  ///< Only if they were wanted.
  std::vector<Outline> outlines;
  /// Places in the spectrum, one for each row of the table, in cycles per pixel along each transformed axis.
  std::vector<std::vector<double>> marks;
  /// Empty unless MethodInfo::image names it and it was wanted.
  Array image;
  bool isImageCentred = false;  ///< Its coordinates count from the middle, as a correlation's lags do.
  bool isImageDensity = false;  ///< It spans many decades, and is itself a picture of spectra.
  std::vector<std::string> notices;
  std::optional<Rounds> rounds;  ///< Set where the method has paused.
  bool holds = true;  ///< False where a check has found a difference, which a script should hear of.

  /// Null if there is none.
  const Value* find(std::string_view key) const;

  /// It must be there, and of that type.
  template <class T>
  const T& get(std::string_view key) const {
    if (find(key) == nullptr) throw std::logic_error(fmt::format("a report has no value '{}'", key));
    return std::get<T>(find(key)->data);
  }

  /// The table, with a column for each value that has a title. Without rows of its own it has one.
  Table flattened() const;

  /// That one row, without the table.
  Table summarised() const { return Report{.values = values}.flattened(); }
};

/// With its lengths and frequencies in that unit, if they convert to it. It must have the value `unit`.
Report inUnit(Report report, const std::string& shown);

}  // namespace fscope
