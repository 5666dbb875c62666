#include "app/commands/array_io.h"

#include "core/batch/input.h"
#include "core/batch/output.h"

namespace fscope::commands {

LoadedFile openNamed(const std::string& name, const Input& input, Console& console, bool fills) {
  const LoadedFile* given = console.givenArray(name);
  LoadedFile file = given != nullptr ? adoptInput(name, *given, input, fills, console.progress())
                    : fills          ? openInput(name, input, console.progress())
                                     : readFile(name, input.read, console.progress());
  console.notices(file.notices);
  return file;
}

LoadedFile openFile(Engine& engine, const std::string& path, const Input& input, Console& console) {
  console.subject = path;
  std::error_code notAFile;
  if (const auto bytes = std::filesystem::file_size(path, notAFile); !notAFile)
    engine.anticipate(static_cast<Index>(bytes));
  return openNamed(path, input, console);
}

void takeGivenInputs(Method& method, Input input, Console& console) {
  input.read.areBorrowed = true;
  for (const Parameter& parameter : method.otherInputs()) {
    OtherInput& other = *std::get<OtherInput*>(parameter.slot);
    if (console.givenArray(other.path) != nullptr) other.array = openNamed(other.path, input, console).array;
  }
}

void deliver(const Array& array, const std::string& output, int pictureDepth, Console& console) {
  if (LoadedFile* kept = console.keptArray(output))
    *kept = {.array = array, .pictureDepth = pictureDepth};
  else
    console.notices(saveArray(array, output, pictureDepth, console.progress()));
}

void deliverOutput(Engine& engine, const Job& job, const std::string& output, int pictureDepth,
                   Console& console, FilterReport* report) {
  if (console.keptArray(output) == nullptr)
    return console.notices(saveOutput(engine, job, output, pictureDepth, console.progress(), report));
  const Array array = engine.outputInPieces(job, console.progress(), report);
  array.fetch(console.progress());
  deliver(array, output, keepsPictureScale(job) ? pictureDepth : 0, console);
  if (const auto notice = precisionNotice(job)) console.notice(*notice);
}

void requireFiles(const std::vector<std::filesystem::path>& names, const Console& console) {
  for (const std::filesystem::path& name : names)
    require(console.givenArray(name) == nullptr, "a batch takes files; give arrays one at a time");
}

}  // namespace fscope::commands
