#pragma once

#include <functional>

#include "core/parameters/arguments.h"
#include "core/recipe/method.h"

namespace fscope::cli {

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
};

std::vector<Command> allCommands();

void showInfo(const Arguments& arguments, Console& console);
void convertFile(const Arguments& arguments, Console& console);
void fourierTransform(const Arguments& arguments, Console& console);
void cosineTransform(const Arguments& arguments, Console& console);
void filterFile(const Arguments& arguments, Console& console);
void showDevices(const Arguments& arguments, Console& console);
void runRecipe(const Arguments& arguments, Console& console);

/// The command of any method.
void runMethod(Method method, Arguments arguments, Console& console);

}  // namespace fscope::cli
