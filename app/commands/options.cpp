#include "app/commands/options.h"

#include <fstream>

#include "app/commands/array_io.h"
#include "core/batch/input.h"
#include "core/data/host_room.h"
#include "core/data/text.h"
#include "core/data/thread_pool.h"
#include "core/recipe/input_flags.h"
#include "core/recipe/step_flags.h"

namespace fscope::commands {

EngineOptions engineOptions(const Arguments& arguments, Index expectedJobs) {
  return {.device = arguments.text("--device").value_or("auto"),
          .memoryLimit = arguments.get("--memory-limit", parseBytes).value_or(0),
          .expectedJobs = expectedJobs};
}

bool limitProcess(const Arguments& arguments) {
  limitThreads(static_cast<int>(arguments.integer("--threads", 1, 4096).value_or(0)));
  if (const auto folder = arguments.text("--scratch")) useScratchFolder(*folder);
  const EngineOptions options = engineOptions(arguments);
  if (options.memoryLimit == 0 || options.device.starts_with("cuda") || arguments.has("--gpu-memory"))
    return false;
  if (options.device != "cpu" && Engine(options).devices().devices.size() > 1) return false;
  boundHostMemory(options.memoryLimit);
  return true;
}

Recipe withOptions(Recipe recipe, const Arguments& arguments, Console& console) {
  readInputFlags(arguments, recipe.input);
  readStepFlags(arguments, recipe);
  for (Step& step : recipe.steps) {
    if (OtherInput* file = fileOf(step.operation);
        file != nullptr && console.givenArray(file->path) != nullptr)
      file->array = openNamed(file->path, {}, console).array;
  }
  readStepFiles(recipe, console.progress());
  recipe.output.part = arguments.choice<Part>("--part").value_or(recipe.output.part);
  return recipe;
}

std::vector<std::filesystem::path> filesOf(const Arguments& arguments, std::size_t first) {
  std::vector<std::filesystem::path> files(arguments.operands.begin() + static_cast<Index>(first),
                                           arguments.operands.end());
  if (const auto list = arguments.text("--list")) {
    std::ifstream stream(*list == "-" ? "/dev/stdin" : *list);
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    for (std::string line; std::getline(stream, line);) {
      if (line.find('\0') != std::string::npos)
        fail("{}: a list must be plain text in UTF-8, with one name on each line", *list);
      if (line.starts_with(byteOrderMark)) line.erase(0, byteOrderMark.size());
      if (line.ends_with('\r')) line.pop_back();
      if (!trim(line).empty()) files.emplace_back(line);
    }
    if (!stream.eof()) fail("{}: the list cannot be read", *list);
  }
  require(!files.empty(), "name a file");
  return files;
}

Batch batchOf(const Recipe& recipe, const std::vector<std::filesystem::path>& inputs,
              const Arguments& arguments) {
  Batch batch{.recipe = recipe, .inputs = inputs, .folder = arguments.text("--out-dir").value_or("")};
  batch.pattern = arguments.text("--name").value_or(batch.pattern);
  if (const auto format = arguments.text("--format"))
    batch.recipe.output.extension = format->starts_with('.') ? *format : "." + *format;
  return batch;
}

}  // namespace fscope::commands
