#pragma once

#include "core/recipe/recipe.h"

namespace fscope {

/// readFile, then fillNonFinite. A notice says how many values were filled, and with what. That takes a pass
/// over a large file, and so does the choice of precision for its wide integers. With `hurries` neither is
/// made, and LoadedFile::hasFilled stands for the notice.
LoadedFile openInput(const std::filesystem::path& path, const Input& input, const Progress& progress = {},
                     bool hurries = false);

/// The same for an array in memory, whose samples stay as they are. Its errors start with `name`.
LoadedFile adoptInput(const std::string& name, LoadedFile given, const Input& input, bool fills,
                      const Progress& progress);

/// How each of several files is read under one set of options. A raw layout is for those without a header,
/// unless all have one.
class InputOptions {
 public:
  InputOptions(Input input, const std::vector<std::filesystem::path>& paths);

  Input forFile(const std::filesystem::path& path) const;

 private:
  Input input_;
  bool sparesHeaders_;
};

/// Reads the file of a step that is enabled, unless it has been read.
void readStepFile(Step& step, const Progress& progress = {});
void readStepFiles(Recipe& recipe, const Progress& progress = {});

/// The name of a further input may say how that file alone is read: FILE:DATASET, or FILE:SHAPE:TYPE for raw
/// samples. This gives such a name where `own` differs from `shared` in those.
std::string nameOfOther(const std::filesystem::path& path, const ReadOptions& own, const ReadOptions& shared);

/// The files that a method's parameters name, as MethodInputs::others lists them. Empty where one is left
/// out.
std::vector<std::filesystem::path> otherPathsOf(Method method);

/// Reads those that have no array yet, and adds what the user should hear of them to `notices`.
std::vector<Array> openOthers(Method method, const InputOptions& options, std::vector<std::string>& notices,
                              const Progress& progress = {});

}  // namespace fscope
