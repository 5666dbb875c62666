#include "core/batch/input.h"

#include <algorithm>

#include "core/data/non_finite.h"
#include "core/io/base/named_errors.h"

namespace fscope {

namespace {

void tellOfFilling(LoadedFile& file, Index count, NanPolicy policy) {
  if (count == 0) return;
  file.notices.push_back(fmt::format("{} non-finite {} filled with {}", count,
                                     count == 1 ? "value was" : "values were",
                                     policy == NanPolicy::Mean ? "the mean" : "zero"));
}

}  // namespace

LoadedFile openInput(const std::filesystem::path& path, const Input& input, const Progress& progress,
                     bool hurries) {
  LoadedFile file = readFile(path, input.read, progress);
  Array& array = file.array;
  Index count = 0;
  if (!array.isSupplied()) {
    count = io::namingErrors(path, [&] { return fillNonFinite(array, input.nan); });
  } else {
    const bool mayHaveAny = !isInteger(array.type());
    if (!hurries && (!mayHaveAny || input.nan != NanPolicy::Error)) count = array.bounds(progress).nonFinite;
    file.hasFilled = std::make_shared<std::atomic<bool>>();
    const auto tell = [flag = file.hasFilled] { *flag = true; };
    if (mayHaveAny) array = io::withErrorsNamed(path, withNonFiniteFilled(array, input.nan, tell));
  }
  tellOfFilling(file, count, input.nan);
  return file;
}

LoadedFile adoptInput(const std::string& name, LoadedFile given, const Input& input, bool fills,
                      const Progress& progress) {
  io::namingErrors(name, [&] {
    applyReadOptions(given, input.read, progress);
    Array& array = given.array;
    if (!fills || array.bounds(progress).nonFinite == 0) return;
    if (input.nan != NanPolicy::Error) {
      Array copy(array.shape(), array.type());
      array.read({0, array.size()}, copy.data());
      copy.describeLike(array);
      array = copy;
    }
    tellOfFilling(given, fillNonFinite(array, input.nan), input.nan);
  });
  return given;
}

InputOptions::InputOptions(Input input, const std::vector<std::filesystem::path>& paths)
    : input_(std::move(input)),
      sparesHeaders_(input_.read.raw && std::ranges::any_of(paths, [](const std::filesystem::path& path) {
                       std::error_code ignored;
                       return exists(path, ignored) && !hasHeader(path);
                     })) {}

Input InputOptions::forFile(const std::filesystem::path& path) const {
  Input input = input_;
  if (sparesHeaders_ && hasHeader(path)) input.read.raw.reset();
  return input;
}

void readStepFile(Step& step, const Progress& progress) {
  OtherInput* file = fileOf(step.operation);
  if (file != nullptr && step.enabled && file->array.empty() && !file->path.empty())
    file->array = openInput(file->path, {}, progress).array;
}

void readStepFiles(Recipe& recipe, const Progress& progress) {
  for (Step& step : recipe.steps) readStepFile(step, progress);
}

std::vector<std::filesystem::path> otherPathsOf(Method method) {
  std::vector<std::filesystem::path> paths;
  for (const Parameter& input : method.otherInputs()) paths.emplace_back(input.text());
  return paths;
}

std::vector<Array> openOthers(Method method, const InputOptions& options, std::vector<std::string>& notices,
                              const Progress& progress) {
  std::vector<Array> arrays;
  for (const Parameter& input : method.otherInputs()) {
    const auto& [path, given] = *std::get<OtherInput*>(input.slot);
    const LoadedFile file =
        path.empty() || !given.empty() ? LoadedFile{given} : openInput(path, options.forFile(path), progress);
    arrays.push_back(file.array);
    for (const std::string& notice : file.notices) notices.push_back(fmt::format("{}: {}", path, notice));
  }
  return arrays;
}

}  // namespace fscope
