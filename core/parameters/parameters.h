#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/data/array.h"
#include "core/data/conventions.h"
#include "core/data/error.h"
#include "core/data/shape.h"

// A step or a method declares its parameters once. Its JSON, checks, flags, help and editor all read that.
namespace fscope {

struct About {
  std::string_view name;   ///< In recipes, and as a flag or a command.
  std::string_view title;  ///< In the window.
  std::string_view summary;
};

/// A length or a time, typed as "2px", "0.3um" or "20ms". A frequency, such as "8Hz", is read as its period.
struct Quantity {
  double value = 1;
  std::string unit = "px";
  bool operator==(const Quantity&) const = default;
};

/// Typed as "4GB". 0 stands for none.
struct ByteCount {
  Index bytes = 0;
};

/// A further array that a step or a method works on. In the window, a method's is one of the open files.
struct OtherInput {
  std::string path;
  Array array;  ///< A step keeps it here, once readStepFiles has read it.
  bool operator==(const OtherInput& other) const {
    return path == other.path && array.token() == other.array.token();
  }
};

using Region = std::vector<Range>;

/// As the low end of a range: any value above 0.
inline constexpr double aboveZero = 1e-30;

/// What there is to say of a parameter besides its key and type.
struct Spec {
  struct Bounds {
    double low = -1e30;
    double high = 1e30;
  };

  std::string_view label;  ///< In the window. Default: the key.
  std::string_view unit;   ///< With "%" the window shows a share as a percentage.
  Bounds range;            ///< Of each number, both ends included.
  /// What is typed for an empty list or no choice. With it, a whole number may be 0 whatever its range.
  std::optional<std::string_view> none;
  std::string_view help;
  /// A value as typed. Help shows it, and the test of all steps and methods tries it.
  std::string_view example;
  bool isRequired = false;
  bool hasSlider = false;  ///< A logarithmic one.
  bool needsFlag = false;  ///< Of an OtherInput: no operand stands for it.
  /// What the user may point at in the window instead of typing it.
  enum class Pointed { Nothing, Spots, Box } pointed = Pointed::Nothing;
};

/// A value of any enumeration that has names, perhaps an optional one.
struct ChoiceSlot {
  std::span<const std::string_view> names;
  void* target;
  int (*get)(const void* target);  ///< -1 for none.
  void (*set)(void* target, int index);
  bool isOptional;
};

/// Where a parameter's value lies. Its type decides how it is typed: a list of `int` as axes, one of Index as
/// a shape.
using Slot = std::variant<bool*, Index*, double*, std::optional<double>*, std::string*, ChoiceSlot, Quantity*,
                          ByteCount*, OtherInput*, std::vector<int>*, Shape*, std::vector<double>*, Region*,
                          std::vector<Shape>*, std::vector<std::vector<double>>*, std::vector<Region>*>;

/// Refers to the value in a step or a method, which must outlive it.
struct Parameter {
  std::string_view key;
  Slot slot;
  Spec spec;

  template <class T>
  bool holds() const {
    return std::holds_alternative<T*>(slot);
  }

  /// A list of lists. Its items are typed between semicolons, or each with a flag of its own.
  bool isRepeatable() const;

  /// "--gpu-memory" for the key "gpu_memory".
  std::string flag() const;
  std::string label() const;

  /// As typed. Reading it back gives the same value exactly.
  std::string text() const;
  /// Throws a UsageError that shows what to type.
  void read(std::string_view typed) const;

  /// Throws a UsageError if the value is out of range, or is required and missing.
  void check() const;
};

/// Collects declarations.
class Parameters : public std::vector<Parameter> {
 public:
  template <class T>
  void operator()(std::string_view key, T& value, const Spec& spec = {}) {
    push_back({key, slotOf(value), spec});
  }

  /// Throws a UsageError that lists the keys if there is no such one.
  const Parameter& named(std::string_view key) const;

 private:
  template <class T>
  static Slot slotOf(T& value) {
    return &value;
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  static Slot slotOf(Enum& value) {
    return ChoiceSlot{namesOf(value), &value,
                      [](const void* target) { return static_cast<int>(*static_cast<const Enum*>(target)); },
                      [](void* target, int index) { *static_cast<Enum*>(target) = static_cast<Enum>(index); },
                      false};
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  static Slot slotOf(std::optional<Enum>& value) {
    using Optional = std::optional<Enum>;
    return ChoiceSlot{namesOf(Enum{}), &value,
                      [](const void* target) {
                        const auto& own = *static_cast<const Optional*>(target);
                        return own ? static_cast<int>(*own) : -1;
                      },
                      [](void* target, int index) {
                        *static_cast<Optional*>(target) = index < 0 ? Optional() : static_cast<Enum>(index);
                      },
                      true};
  }
};

template <class Declaring>
Parameters parametersOf(Declaring& owner) {
  Parameters parameters;
  owner.parameters(parameters);
  return parameters;
}

/// For the rules that tie several parameters together.
inline void require(bool condition, const char* rule) {
  if (!condition) throw UsageError(rule);
}

/// Its ranges, and then its own `check`, if it has one.
template <class Declaring>
void checkParameters(Declaring owner) {
  for (const Parameter& parameter : parametersOf(owner)) parameter.check();
  if constexpr (requires { owner.check(); }) owner.check();
}

}  // namespace fscope
