#include "core/io/isolation.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <mutex>

#include "core/data/module.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"

namespace fscope::io {
namespace {

enum class Message { Progress, Result, Error, UsageError, OutOfMemory, ChoiceNeeded };

/// One end of the pipe from the child. The same calls send a value there and fill it in here.
class Wire {
 public:
  /// The sending end has no `progress`.
  Wire(int descriptor, const Progress* progress) : descriptor_(descriptor), progress_(progress) {}

  template <class... Values>
  void operator()(Values&... values) {
    (carry(values), ...);
  }

 private:
  bool sending() const { return progress_ == nullptr; }

  void carryBytes(void* address, Index bytes) {
    for (auto* next = static_cast<char*>(address); bytes > 0;) {
      if (!sending()) {
        progress_->check();
        if (pollfd wanted{descriptor_, POLLIN, 0}; poll(&wanted, 1, 20) <= 0) continue;
      }
      const Index moved = sending() ? write(descriptor_, next, bytes) : read(descriptor_, next, bytes);
      if (moved < 0 && errno == EINTR) continue;
      if (moved <= 0) fail("the library for its format gave up: the file is damaged, or memory ran out");
      next += moved;
      bytes -= moved;
    }
  }

  template <class T>
  void carry(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      carryBytes(&value, sizeof(T));
    } else {
      std::size_t size = value.size();
      carry(size);
      value.resize(size);
      for (auto& item : value) carry(item);
    }
  }

  void carry(std::string& text) {
    std::size_t size = text.size();
    carry(size);
    text.resize(size);
    carryBytes(text.data(), std::ssize(text));
  }

  void carry(AxisScale& scale) { (*this)(scale.spacing, scale.unit); }
  void carry(ChoiceNeeded::Option& option) { (*this)(option.name, option.description); }

  void carry(Decoded& decoded) {
    bool hasSamples = !decoded.samples.empty();
    (*this)(decoded.shape, decoded.type, decoded.calibration, decoded.location, decoded.axisOrder,
            decoded.channelAxis, decoded.channelKind, decoded.channelNames, decoded.keepUnitAxes,
            decoded.record, decoded.notices, hasSamples);
    if (!hasSamples) return;
    if (!sending()) allocate(decoded);
    for (Index begin = 0; begin < decoded.samples.bytes(); begin += pieceBytes) {
      const Index bytes = std::min(pieceBytes, decoded.samples.bytes() - begin);
      carryBytes(decoded.samples.data() + begin, bytes);
      // The child lets go of what it has sent, so that the two processes hold one copy between them.
      if (sending() && bytes == pieceBytes) madvise(decoded.samples.data() + begin, bytes, MADV_DONTNEED);
    }
  }

  int descriptor_;
  const Progress* progress_;
};

using IsolatedWork = std::function<Decoded(const Codec&, const Progress&)>;

/// Standard error becomes a file in memory, where a codec can look at its library's complaints.
void detachChild(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  for (const int fatal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) std::signal(fatal, SIG_DFL);
  // The parent decides what an interrupt means.
  for (const int ignored : {SIGINT, SIGXFSZ}) std::signal(ignored, SIG_IGN);
  dup2(memfd_create("messages", 0), STDERR_FILENO);
  dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
}

void serveParent(Wire wire, const Codec& codec, const IsolatedWork& work) {
  const auto send = [&](Message message, auto... values) { wire(message, values...); };
  try {
    send(Message::Result,
         work(codec, {.listener = [&](std::string_view, double done) { send(Message::Progress, done); }}));
  } catch (const ChoiceNeeded& error) {
    send(Message::ChoiceNeeded, std::string(error.what()), error.options);
  } catch (const UsageError& error) {
    send(Message::UsageError, std::string(error.what()));
  } catch (const OutOfMemory& error) {
    send(Message::OutOfMemory, std::string(error.what()));
  } catch (const Error& error) {
    send(Message::Error, std::string(error.what()));
  } catch (const std::bad_alloc&) {
    send(Message::OutOfMemory, std::string("there is too little host memory for it"));
  } catch (const std::exception& error) {
    send(Message::Error, "the file is damaged: " + printable(error.what(), 200));
  }
}

Decoded awaitChild(Wire wire, const Progress& progress, std::string_view stage) {
  Message message{};
  for (wire(message); message == Message::Progress; wire(message)) {
    double done = 0;
    wire(done);
    progress.report(stage, done);
  }
  if (message == Message::Result) {
    Decoded decoded;
    wire(decoded);
    return decoded;
  }
  std::string text;
  wire(text);
  if (message == Message::UsageError) throw UsageError(text);
  if (message == Message::OutOfMemory) throw OutOfMemory(text);
  if (message != Message::ChoiceNeeded) throw Error(text);
  std::vector<ChoiceNeeded::Option> options;
  wire(options);
  throw ChoiceNeeded(text, ChoiceNeeded::Kind::Dataset, options);
}

/// Ends the child, if it still runs, and collects it.
struct ChildGuard {
  pid_t id;

  ~ChildGuard() {
    kill(id, SIGKILL);
    while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
};

Decoded runIsolated(const ModuleCodec& module, const Progress& progress, std::string_view stage,
                    const IsolatedWork& work) {
  progress.report(stage, 0);
  // No child may start while a module is half loaded, or inherit the writing end of another's pipe.
  static std::mutex forking;
  std::unique_lock lock(forking);
  const Codec* codec = reinterpret_cast<const Codec* (*)()>(loadModuleSymbol(module.module, module.symbol))();
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail("a pipe cannot be opened: {}", systemReason());
  const Descriptor receiving(ends[0]);
  Descriptor sending(ends[1]);
  fcntl(sending.number(), F_SETPIPE_SZ, 1 << 20);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) fail("a process for its format cannot be started: {}", systemReason());
  if (child == 0) {
    // Nothing may unwind from here into the copy of the caller.
    try {
      detachChild(parent);
      serveParent(Wire(sending.number(), nullptr), *codec, work);
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  const ChildGuard guard{child};
  sending.close();
  lock.unlock();
  return awaitChild(Wire(receiving.number(), &progress), progress, stage);
}

}  // namespace

Decoded readIsolated(const ModuleCodec& codec, const Source& source) {
  return runIsolated(codec, source.progress, readingStage,
                     [&](const Codec& loaded, const Progress& progress) {
                       return loaded.read({source.path, source.options, progress, source.members});
                     });
}

Notices writeIsolated(const ModuleCodec& codec, const Target& target, const Array& array) {
  const auto work = [&](const Codec& loaded, const Progress& progress) {
    return Decoded{.notices = loaded.write({target.path, target.extension, progress}, array)};
  };
  return runIsolated(codec, target.progress, writingStage, work).notices;
}

}  // namespace fscope::io
