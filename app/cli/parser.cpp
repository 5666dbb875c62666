#include "app/cli/parser.h"

#include <CLI/CLI.hpp>

namespace fscope::cli {
namespace {

void declare(CLI::App& app, const Command& command, std::vector<std::string>& operands) {
  CLI::App* parser = app.add_subcommand(command.name, command.summary);
  parser->group("Commands")->footer("Example:\n  fscope " + command.example);
  if (command.operands.most != 0)
    parser->add_option(command.operands.name, operands, command.operands.help)->type_name("");
  for (const FlagGroup& group : command.groups) {
    for (const Flag& flag : group.flags) {
      const std::string names = flag.name == "--output" ? "-o,--output" : flag.name;
      CLI::Option* option = flag.value.empty() ? parser->add_flag(names)
                                               : parser->add_option(names)->type_name(flag.value)->take_all();
      option->description(flag.help + (flag.isRepeatable ? ". Repeatable" : ""))->group(group.title);
    }
  }
}

Invocation collect(const CLI::App& parser, const Command& command, const std::vector<std::string>& operands) {
  const Command::Operands& wanted = command.operands;
  const auto count = std::ssize(operands);
  if (count < wanted.fewest || (wanted.most >= 0 && count > wanted.most)) {
    fail<UsageError>("{} got {} {}, but takes {}: {}. For example: fscope {}", command.name, count,
                     count == 1 ? "name" : "names", wanted.name, wanted.help, command.example);
  }
  Invocation invocation{&command, {operands}};
  for (const FlagGroup& group : command.groups) {
    for (const Flag& flag : group.flags) {
      const CLI::Option* option = parser.get_option(flag.name);
      if (option->count() == 0) continue;
      const auto& values = invocation.arguments.flags[flag.name] =
          flag.value.empty() ? CLI::results_t() : option->results();
      if (flag.isRepeatable || values.empty() ||
          std::ranges::count(values, values.back()) == std::ssize(values))
        continue;
      invocation.notices.push_back(fmt::format("{} is given {} times, and only the last counts: {}",
                                               flag.name, values.size(), values.back()));
    }
  }
  return invocation;
}

}  // namespace

std::optional<Invocation> parseCommandLine(const std::vector<Command>& commands, std::span<char*> words) {
  CLI::App app("FourierScope: Fourier and cosine analysis of images, frame stacks and volumes", "fscope");
  app.get_formatter()->column_width(32);
  app.set_version_flag("--version", "fscope " FSCOPE_VERSION);
  app.require_subcommand(0, 1)->footer("`fscope COMMAND --help` gives a command's options and an example.");
  std::vector<std::string> operands;
  for (const Command& command : commands) declare(app, command, operands);
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    fail<UsageError>("{}; see `fscope {}--help`", error.what(),
                     chosen.empty() ? "" : chosen.front()->get_name() + " ");
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name))
      return collect(*app.get_subcommand(command.name), command, operands);
  }
  fail<UsageError>("name a command\n\n{}", app.help());
}

}  // namespace fscope::cli
