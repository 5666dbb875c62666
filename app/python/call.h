#pragma once

#include <map>

#include "app/commands/console.h"
#include "app/python/shared_engines.h"

namespace fscope::python {

/// One command from Python. Its request is JSON:
///
///   command   a name of `fscope`'s; or commands, recipe, apply or free_memory
///   arrays    by the name that stands for each: address, shape, dtype, record, picture_depth
///   kept      the name that stands for an output in memory
///   recipe    the text of the recipe that "<recipe>" stands for
///
/// Its words are those of a command line, as --flag or --flag=value, and after "--" the operands.
class Call final : public commands::Console {
 public:
  Call(SharedEngines& engines, std::stop_token stop) : Console({std::move(stop)}), engines_(engines) {}

  /// Returns the reply: `error`, or else `result`, `warnings`, and under `arrays` those that it keeps, by
  /// name. These lie in memory that lasts as long as this does. It throws nothing but bad_alloc.
  std::string run(const std::string& request, const std::vector<std::string>& words);

  Engine& engine(const EngineOptions& options) override;
  const LoadedFile* givenArray(const std::string& name) const override;
  const Recipe* givenRecipe(const std::string& name) const override;
  LoadedFile* keptArray(const std::string& name) override;

 private:
  void tellNotice(const std::string& text) override { warnings_.push_back(text); }
  void tellError(const std::string& text) override { warnings_.push_back(text); }
  void giveJson(Json result) override { result_ = std::move(result); }

  void take(const Json& request);
  void runCommand(const std::string& name, const Arguments& arguments);
  Json describe(const LoadedFile& kept, bool mayBeFile) const;

  SharedEngines& engines_;
  SharedEngines::Loan engine_;
  std::map<std::string, LoadedFile> given_, kept_;
  std::string keptName_;
  std::optional<Recipe> recipe_;
  Json result_;
  std::vector<std::string> warnings_;
};

}  // namespace fscope::python
