#pragma once

#include "app/cli/arguments.h"

namespace fscope::cli {

class Console;

struct Flag {
  std::string name;
  std::string value;  ///< What the help calls it. Empty for a flag that takes none.
  std::string help;
};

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
  void (*run)(const Arguments&, Console&);
};

std::vector<Command> allCommands();

void showInfo(const Arguments& arguments, Console& console);
void convertFile(const Arguments& arguments, Console& console);
void fourierTransform(const Arguments& arguments, Console& console);
void cosineTransform(const Arguments& arguments, Console& console);
void filterFile(const Arguments& arguments, Console& console);
void showProfile(const Arguments& arguments, Console& console);
void showPeaks(const Arguments& arguments, Console& console);
void showShellCorrelation(const Arguments& arguments, Console& console);
void showShift(const Arguments& arguments, Console& console);
void showPlan(const Arguments& arguments, Console& console);
void showDevices(const Arguments& arguments, Console& console);
void showTimings(const Arguments& arguments, Console& console);
void runRecipe(const Arguments& arguments, Console& console);

}  // namespace fscope::cli
