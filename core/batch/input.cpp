#include "core/batch/input.h"

#include <algorithm>

#include "core/data/non_finite.h"
#include "core/data/text.h"
#include "core/io/base/named_errors.h"

namespace fscope {

namespace {

void tellOfFilling(LoadedFile& file, Index count, NanPolicy policy) {
  if (count == 0) return;
  file.notices.push_back(fmt::format("{} non-finite {} filled with {}", count,
                                     count == 1 ? "value was" : "values were",
                                     policy == NanPolicy::Mean ? "the mean" : "zero"));
}

/// The file, and what follows it in the name of a further input. A file of the whole name comes first.
std::pair<std::filesystem::path, std::optional<std::string>> partsOfOther(const std::string& name) {
  std::error_code ignored;
  const auto isThere = [&](std::size_t end) { return std::filesystem::exists(name.substr(0, end), ignored); };
  std::size_t end = isThere(name.size()) ? std::string::npos : name.find(':');
  while (end != std::string::npos && !isThere(end)) end = name.find(':', end + 1);
  if (end == std::string::npos) return {name, std::nullopt};
  return {name.substr(0, end), name.substr(end + 1)};
}

LoadedFile openOther(const std::string& name, const InputOptions& options, const Progress& progress) {
  const auto [path, ending] = partsOfOther(name);
  Input input = options.forFile(path);
  input.read.areBorrowed = true;
  if (ending) {
    const auto words = split(*ending, ':');
    const bool isRaw = words.size() == 2 && std::ranges::count(namesOf(SampleType()), words[1]) > 0;
    input.read.dataset = isRaw ? "" : *ending;
    input.read.raw.reset();
    if (isRaw) input.read.raw = {parseShape(words[0]), fromName<SampleType>(words[1])};
  }
  return openInput(path, input, progress);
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

std::string nameOfOther(const std::filesystem::path& path, const ReadOptions& own,
                        const ReadOptions& shared) {
  if (own.raw && own.raw != shared.raw) {
    if (own.raw != RawLayout{own.raw->shape, own.raw->type})
      fail("{} has an offset or an order of its own, which cannot be said of a second file; export it first",
           path.native());
    return fmt::format("{}:{}:{}", path.native(), formatShape(own.raw->shape), nameOf(own.raw->type));
  }
  return own.dataset == shared.dataset ? path.native() : fmt::format("{}:{}", path.native(), own.dataset);
}

std::vector<std::filesystem::path> otherPathsOf(Method method) {
  std::vector<std::filesystem::path> paths;
  for (const Parameter& input : method.otherInputs()) paths.push_back(partsOfOther(input.text()).first);
  return paths;
}

std::vector<Array> openOthers(Method method, const InputOptions& options, std::vector<std::string>& notices,
                              const Progress& progress) {
  std::vector<Array> arrays;
  for (const Parameter& input : method.otherInputs()) {
    const auto& [path, given] = *std::get<OtherInput*>(input.slot);
    const LoadedFile file =
        path.empty() || !given.empty() ? LoadedFile{given} : openOther(path, options, progress);
    arrays.push_back(file.array);
    for (const std::string& notice : file.notices) notices.push_back(fmt::format("{}: {}", path, notice));
  }
  return arrays;
}

}  // namespace fscope
