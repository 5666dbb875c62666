#include "core/io/codec_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "core/data/module.h"
#include "core/data/text.h"
#include "core/io/base/bytes.h"

namespace fscope::io {
namespace {

std::array<int, 2> openSocketPair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail("a socket for its codec cannot be opened: {}", systemReason());
  }
  constexpr int bufferBytes = 1 << 20;
  for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_SNDBUF, &bufferBytes, sizeof(bufferBytes));
  return ends;
}

struct SpawnSettings {
  posix_spawn_file_actions_t files{};
  posix_spawnattr_t attributes{};

  SpawnSettings(int socket, int messages) {
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, messages, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    // In a process group of its own it gets no Ctrl-C, whose meaning is ours to decide.
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
  }
};

}  // namespace

CodecProcess::CodecProcess(std::string_view program) : CodecProcess(program, openSocketPair()) {}

CodecProcess::CodecProcess(std::string_view program, std::array<int, 2> ends)
    : program_(program), socket_(ends[0]), messages_(memfd_create("messages", MFD_CLOEXEC)) {
  const Descriptor theirs(ends[1]);
  if (messages_.number() < 0) fail("its codec cannot be started: {}", systemReason());
  std::string path = moduleFolder() / program;
  const std::array<char*, 2> arguments{path.data(), nullptr};
  const SpawnSettings settings(theirs.number(), messages_.number());
  errno = posix_spawn(&id_, path.c_str(), &settings.files, &settings.attributes, arguments.data(), environ);
  if (errno != 0) fail("its format needs the program {}, which cannot be started: {}", path, systemReason());
}

CodecProcess::~CodecProcess() { end(); }

int CodecProcess::end() {
  int status = 0;
  if (id_ <= 0 || parent_ != getpid()) return status;
  kill(id_, SIGKILL);
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  return status;
}

bool CodecProcess::isWaiting() const {
  pollfd news{socket(), POLLIN, 0};
  return parent_ == getpid() && poll(&news, 1, 0) == 0;
}

std::string CodecProcess::reasonForEnd() {
  constexpr int loaderFailed = 127;
  if (const int status = end(); !WIFEXITED(status) || WEXITSTATUS(status) != loaderFailed) {
    return "the library for its format gave up: the file is cut short or damaged, or memory ran out";
  }
  std::string text(400, '\0');
  text.resize(std::max<Index>(pread(messages_.number(), text.data(), text.size(), 0), 0));
  return "its format needs a library that cannot be loaded: " + printable(trim(text), text.size());
}

}  // namespace fscope::io
