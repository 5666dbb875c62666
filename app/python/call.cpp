#include "app/python/call.h"

#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "app/python/own_commands.h"
#include "core/data/mapping.h"
#include "core/io/base/record.h"
#include "core/recipe/recipe_json.h"

namespace fscope::python {
namespace {

Arguments argumentsOf(const std::vector<std::string>& words) {
  const auto end = std::ranges::find(words, "--");
  Arguments arguments{{end == words.end() ? end : end + 1, words.end()}};
  for (const std::string& word : std::span(words.begin(), end)) {
    const std::size_t sign = word.find('=');
    auto& values = arguments.flags[word.substr(0, sign)];
    if (sign != std::string::npos) values.push_back(word.substr(sign + 1));
  }
  return arguments;
}

/// It has a token of its own, since its samples may have been edited since the last call.
LoadedFile borrowed(const Json& entry) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): NumPy gives its memory as a number.
  auto* samples = reinterpret_cast<std::byte*>(entry.at("address").get<std::uintptr_t>());
  LoadedFile given{.array = Array(entry.at("shape").get<Shape>(),
                                  fromName<SampleType>(entry.at("dtype").get<std::string>()),
                                  {std::shared_ptr<void>(), samples}),
                   .format = "array",
                   .pictureDepth = entry.at("picture_depth")};
  if (const std::string record = entry.at("record"); !record.empty()) io::applyRecord(record, given.array);
  return given;
}

}  // namespace

void Call::take(const Json& request) {
  for (const auto& entry : request.at("arrays").items()) {
    subject = entry.key();
    given_[entry.key()] = borrowed(entry.value());
  }
  subject.clear();
  keptName_ = request.at("kept");
  if (request.contains("recipe"))
    recipe_ = recipeFromText(request["recipe"].get<std::string>(), allMethods());
}

void Call::runCommand(const std::string& name, const Arguments& arguments) {
  static const std::vector<commands::Command> all = commands::allCommands();
  if (name == "commands") return report(describeCommands(all));
  if (name == "free_memory") return engines_.clear();
  if (name == "recipe")
    return report(
        {{"text", recipeToText(recipe_ ? *recipe_ : loadRecipe(arguments.operands.at(0), allMethods()))}});
  const SharedEngines::Limits limits(engines_, arguments, progress());
  if (name == "apply") return applyRecipe(recipe_.value(), arguments, keptName_, *this);
  const auto command = std::ranges::find(all, name, &commands::Command::name);
  if (command == all.end()) fail<UsageError>("there is no command '{}'", name);
  command->run(arguments, *this);
}

Json Call::describe(const LoadedFile& kept, bool mayBeFile) const {
  const std::byte* samples = kept.array.fetch(progress());
  Json entry = commands::describeArray(kept.array);
  entry.update({{"address", reinterpret_cast<std::uintptr_t>(samples)},
                {"is_read_only", mayBeFile && kept.array.isSupplied() && isMapped(samples)},
                {"record", io::recordOf(kept.array)},
                {"picture_depth", kept.pictureDepth}});
  return entry;
}

std::string Call::run(const std::string& request, const std::vector<std::string>& words) {
  printsJson = true;
  Json reply;
  try {
    const Json parsed = Json::parse(request);
    const std::string name = parsed.at("command");
    take(parsed);
    runCommand(name, argumentsOf(words));
    reply = {{"result", std::move(result_)}, {"warnings", warnings_}, {"arrays", Json::object()}};
    for (const auto& [key, kept] : kept_) {
      if (!kept.array.empty()) reply["arrays"][key] = describe(kept, name == "convert");
    }
  } catch (const std::exception& failure) {
    error(messageOf(failure));
    reply = {{"error", warnings_.back()}};
    kept_.clear();
  }
  given_.clear();
  engine_.reset();
  return dumpJson(reply);
}

Engine& Call::engine(const EngineOptions& options) { return *(engine_ = engines_.borrow(options)); }

const LoadedFile* Call::givenArray(const std::string& name) const {
  return given_.contains(name) ? &given_.at(name) : nullptr;
}

const Recipe* Call::givenRecipe(const std::string& name) const {
  return recipe_ && name == "<recipe>" ? &*recipe_ : nullptr;
}

LoadedFile* Call::keptArray(const std::string& name) {
  return !keptName_.empty() && name.starts_with(keptName_) ? &kept_[name] : nullptr;
}

}  // namespace fscope::python
