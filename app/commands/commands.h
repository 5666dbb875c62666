#pragma once

#include <functional>

#include "core/parameters/arguments.h"
#include "core/parameters/json.h"
#include "core/recipe/method.h"

namespace fscope::commands {

class Console;

struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

struct Command {
  struct Operands {
    std::string name;
    std::string help;
    int fewest = 0;
    int most = 0;  ///< -1 for any number.
  };

  std::string name;
  std::string summary;
  std::string example;
  Operands operands;
  std::vector<FlagGroup> groups;
  std::function<void(const Arguments&, Console&)> run;

  /// The flag that names the file of the array that it makes, if it makes one.
  std::string arrayFlag;
  /// The flag of the further input that a second operand may stand for, if any.
  std::string secondFlag;
  /// Whether that array is all that it is for, what its user mostly wants beside its numbers, or an extra.
  enum class Gives { OnlyArray, AlsoArray, Numbers } gives = Gives::Numbers;
};

std::vector<Command> allCommands();

/// Its shape, type and calibration, under the keys of `info`.
Json describeArray(const Array& array);

void showInfo(const Arguments& arguments, Console& console);
void convertFile(const Arguments& arguments, Console& console);
void fourierTransform(const Arguments& arguments, Console& console);
void cosineTransform(const Arguments& arguments, Console& console);
void filterFile(const Arguments& arguments, Console& console);
void showDevices(const Arguments& arguments, Console& console);
void runRecipe(const Arguments& arguments, Console& console);

/// The command of any method.
void runMethod(Method method, Arguments arguments, Console& console);

}  // namespace fscope::commands
