#include <pthread.h>
#include <csignal>
#include <thread>

#include "app/cli/parser.h"
#include "app/cli/terminal.h"
#include "app/commands/options.h"

namespace {

/// The first signal cancels, which removes a half-written file. A second ends the program at once.
/// They are taken by a thread, since a handler may not touch a stop source.
std::stop_token cancelOnSignals() {
  // A file size limit then fails the write like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const std::stop_source source;
  std::thread([signals, source] {
    int signal = 0;
    sigwait(&signals, &signal);
    source.request_stop();
    sigwait(&signals, &signal);
    std::_Exit(128 + signal);
  }).detach();
  return source.get_token();
}

/// A cap on the process's memory counts each thread's whole stack.
void shrinkThreadStacks() {
  pthread_attr_t threads;
  pthread_attr_init(&threads);
  pthread_attr_setstacksize(&threads, std::size_t{1} << 20);
  pthread_setattr_default_np(&threads);
  pthread_attr_destroy(&threads);
}

}  // namespace

int main(int count, char** words) {
  using namespace fscope;
  cli::Terminal console(cancelOnSignals());
  try {
    const std::vector<cli::Command> all = commands::allCommands();
    if (const auto invocation = cli::parseCommandLine(all, {words, words + count})) {
      console.printsJson = invocation->arguments.has("--json");
      console.notices(invocation->notices);
      if (commands::limitProcess(invocation->arguments)) shrinkThreadStacks();
      invocation->command->run(invocation->arguments, console);
    }
  } catch (const UsageError& error) {
    console.error(error.what());
    return 2;
  } catch (const std::exception& error) {
    console.error(messageOf(error));
  }
  return console.exitStatus();
}
