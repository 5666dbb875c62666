#include "core/batch/output_names.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/data/text.h"

namespace fscope {
namespace {

using std::filesystem::path;

path outputPathOf(const Batch& batch, const path& input, const std::string& suffix) {
  path file = std::filesystem::absolute(input).lexically_normal();
  if (!file.has_filename()) file = file.parent_path();
  const path stem = lowerCase(file.extension().string()) == ".gz" || file.native().ends_with(".ome.zarr")
                        ? file.stem().stem()
                        : file.stem();
  try {
    return batch.folder / (fmt::format(fmt::runtime(batch.pattern), fmt::arg("stem", stem.string()),
                                       fmt::arg("name", file.filename().string()),
                                       fmt::arg("folder", file.parent_path().filename().string())) +
                           suffix + batch.recipe.output.extension);
  } catch (const fmt::format_error&) {
    fail<UsageError>("the name '{}' may hold only {{stem}}, {{name}} and {{folder}} in braces",
                     batch.pattern);
  }
}

path sameForAllSpellings(const path& file) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
}

std::string clashOf(const path& input, const path& output, const path& claimant) {
  if (claimant.empty())
    return fmt::format("{}: its output would replace the input {}; choose another folder", input.string(),
                       output.string());
  return fmt::format(
      "{}: its output {} would replace that of {}; tell them apart with --name '{{folder}}-{{name}}'",
      input.string(), output.string(), claimant.string());
}

}  // namespace

std::vector<BatchResult> nameOutputs(const Batch& batch) {
  const std::vector<Method>& methods = batch.recipe.methods;
  std::map<path, path> claims;
  for (const path& input : batch.allInputs()) claims[sameForAllSpellings(input)] = path();
  for (Step step : batch.recipe.steps) {
    if (const OtherInput* file = fileOf(step.operation)) claims[sameForAllSpellings(file->path)] = path();
  }
  std::set<path> seen;
  std::vector<BatchResult> results;
  for (Index index = 0; index < std::ssize(batch.inputs); ++index) {
    BatchResult result{.input = batch.inputs[index],
                       .measured = std::vector<BatchResult::Measured>(methods.size())};
    if (!seen.insert(result.input).second) result.status = BatchResult::Status::Skipped;
    const auto claim = [&](bool isWanted, const std::string& suffix) {
      if (!isWanted || batch.folder.empty()) return path();
      path output = outputPathOf(batch, result.input, suffix);
      const path& claimant = claims.emplace(sameForAllSpellings(output), result.input).first->second;
      if (claimant != result.input && result.status == BatchResult::Status::Done) {
        result.status = BatchResult::Status::Failed;
        result.error = clashOf(result.input, output, claimant);
      }
      return output;
    };
    result.output = claim(batch.recipe.writesOutput(), "");
    for (std::size_t method = 0; method < methods.size(); ++method)
      result.images.push_back(claim(methods[method].info().outputsImage(), "-" + batch.labelOf(method)));
    if (index % batch.shard.count == batch.shard.index) results.push_back(std::move(result));
  }
  return results;
}

}  // namespace fscope
