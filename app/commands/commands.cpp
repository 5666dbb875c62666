#include "app/commands/commands.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/methods/methods.h"
#include "core/recipe/input_flags.h"
#include "core/recipe/step_flags.h"

namespace fscope::commands {
namespace {

using Flags = std::vector<Flag>;

Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

/// Of the flags that prepare a transform, those among the names, or with `wanted` false all others.
Flags stepFlags(std::string_view names, bool wanted = true) {
  Flags flags = preparationFlags();
  std::erase_if(flags, [&](const Flag& flag) {
    return (std::ranges::count(split(names, ' '), flag.name) > 0) != wanted;
  });
  return flags;
}

/// Where a name comes twice, the first flag has it.
std::vector<FlagGroup> groupsOf(const Flags& own, bool reads = true, bool computes = true) {
  std::vector<FlagGroup> groups{
      {"Options", own + Flags{{"--json", "", "Print one JSON object instead of a table"}}}};
  if (reads) groups.push_back({"Reading", inputFlags()});
  if (computes) {
    groups.push_back(
        {"Computing",
         stepFlags("--precision") +
             Flags{
                 {"--device", "auto|cpu|cuda|cuda:N",
                  "auto takes the faster for the job. A named device never falls back"},
                 {"--memory-limit", "4GB", "Most memory to use on the chosen device: MB, GB, MiB or GiB"},
                 {"--scratch", "DIR", "For arrays that do not fit in memory. Default: $TMPDIR, or /var/tmp"},
                 {"--threads", "N", "CPU threads. Default: all that the process may use"}}});
  }
  std::vector<std::string> taken;
  for (FlagGroup& group : groups) {
    std::erase_if(group.flags, [&](const Flag& flag) {
      return std::ranges::count(taken, taken.emplace_back(flag.name)) > 1;
    });
  }
  return groups;
}

Flags listFlag() {
  return {
      {"--list", "FILE", "Also take the files that this one names, one on each line; - is standard input"}};
}

Flags summaryFlag() {
  return {{"--summary", "", "Give one row for each file: its numbers, without its curve or list"}};
}

Flags namingFlags() {
  return {{"--format", "tif", "The extension of the arrays in --out-dir"},
          {"--name", "{stem}", "Their names, from {stem}, {name} and {folder} of the inputs"}};
}

Command commandOf(Method method) {
  const MethodInfo& info = method.info();
  Flags own;
  for (const Parameter& parameter : method.parameters()) own.push_back(flagOf(parameter));
  Command command{method.name(), std::string(info.about.summary), std::string(info.example)};
  command.run = [method](const Arguments& arguments, Console& console) {
    runMethod(method, arguments, console);
  };
  const Flags table{{"--output", "OUT.csv", "Write the table; - prints it as CSV"}};
  if (info.takes == MethodInfo::Takes::Nothing) {
    const Parameter operand = method.parameters().front();
    command.operands = {operand.label(), std::string(operand.spec.help), operand.spec.isRequired ? 1 : 0,
                        operand.isRepeatable() ? -1 : 1};
    command.groups = groupsOf(table + Flags(own.begin() + 1, own.end()), false);
    return command;
  }
  if (!info.image.empty()) command.arrayFlag = info.outputsImage() ? "--output" : info.imageFlag;
  if (info.outputsImage() && info.aim != MethodInfo::Aim::Compare) command.gives = Command::Gives::AlsoArray;
  if (!info.measures) command.gives = Command::Gives::OnlyArray;
  for (const Parameter& input : method.otherInputs()) {
    if (!input.spec.needsFlag) command.secondFlag = input.flag();
  }
  if (!info.imageFlag.empty())
    own.push_back({std::string(info.imageFlag), "OUT", fmt::format("Write the {}", info.image)});
  command.operands = {
      "FILES",
      command.secondFlag.empty() ? "One or many" : "Two files, or many with the second given by its flag", 0,
      -1};
  const Flags image{
      {"--output", "OUT",
       fmt::format("Write the {}{}", info.image, info.measures ? "; of many files, their table" : "")},
      {"--out-dir", "DIR", fmt::format("Write the {} of each file there", info.image)}};
  command.groups =
      groupsOf((!info.outputsImage() ? table : image + namingFlags()) + own + stepFlags(info.stepFlags) +
               listFlag() + (info.measures ? summaryFlag() : Flags()));
  return command;
}

}  // namespace

std::vector<Command> allCommands() {
  const Flags output{
      {"--output", "OUT", "The extension picks the format. The file appears whole or not at all"}};
  const Flags part{
      {"--part", "PART", "complex (default), magnitude, log-magnitude, power, psd, phase, real or imag"}};
  const Flags bothWays{{"--inverse", "",
                        "Transform back. A spectrum saved as HDF5 or TIFF needs no other option. A window "
                        "and padding then act on the spectrum"},
                       {"--verify", "", "Transform back too, report the error, and fail if it is too large"}};
  const Flags halves{
      {"--shift", "", "Zero frequency at index N/2. With --inverse: the input is centred"},
      {"--half", "", "As numpy.fft.rfftn, or with --inverse as irfftn"},
      {"--length", "N", "With --inverse --half: the last axis's original length"},
      {"--origin", "corner|centre", "The sample of the signal from which phase counts: the first, or N/2"}};
  const Command::Operands file{"FILE", "A file, or a folder of images", 1, 1};

  std::vector<Command> commands{
      {"info", "Show a file's shape, type and calibration", "info stack.tif --json", file,
       groupsOf(stepFlags("--roi") + Flags{{"--metadata", "", "Also list the file's own tags"}}), showInfo},
      {"convert", "Write the array as it was read, in another format", "convert series/ -o volume.nii.gz",
       file, groupsOf(output + stepFlags("--roi")), convertFile, "--output", "", Command::Gives::OnlyArray},
      {"fft", "Fourier transform; with no option, as numpy.fft.fftn",
       "fft image.tif --window hann --part log-magnitude --shift -o spectrum.tif", file,
       groupsOf(output + part + halves + bothWays +
                stepFlags("--basis --block --edges --overlap --precision", false)),
       fourierTransform, "--output", "", Command::Gives::OnlyArray},
      {"dct", "Cosine transform; with no option, as scipy.fft.dctn(norm=\"ortho\")",
       "dct frames.npy --axes y,x --block 8 -o coefficients.npy", file,
       groupsOf(output + part + bothWays + stepFlags("--basis --edges --overlap --precision", false)),
       cosineTransform, "--output", "", Command::Gives::OnlyArray},
      {"filter", "Transform, mask and transform back", "filter scan.png --remove-peaks 20 -o clean.png", file,
       groupsOf(output + maskFlags() + Flags{{"--removed", "", "Write what was removed instead"}} + part +
                stepFlags("--window --detrend --tile --average --precision", false)),
       filterFile, "--output", "", Command::Gives::OnlyArray}};
  std::ranges::transform(allMethods(), std::back_inserter(commands), commandOf);
  commands.push_back({"devices",
                      "List the CPU and the GPUs with their memory",
                      "devices --json",
                      {},
                      groupsOf({}, false, false),
                      showDevices});
  commands.push_back(
      {"run",
       "Apply a recipe to many files",
       "run stripes.json scans/*.tif --out-dir clean --skip-existing",
       {"FILES", "The recipe, then the files", 1, -1},
       groupsOf(Flags{{"--out-dir", "DIR", "Where the arrays and tables go. Several processes may share it"},
                      {"--skip-existing", "", "Leave the arrays that are there: resumes a run"},
                      {"--shard", "3/20", "Take every 20th of the files, from number 3, counted from 0"}} +
                namingFlags() + listFlag() + summaryFlag() + stepFlags("--axes --roi")),
       runRecipe});
  return commands;
}

}  // namespace fscope::commands
