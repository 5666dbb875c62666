#include "core/io/isolated/program.h"

#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/data/host_room.h"
#include "core/io/base/bytes.h"
#include "core/io/base/tasks.h"
#include "core/io/base/wire.h"

namespace fscope::io {
namespace {

Decoded serveRead(Wire& wire) {
  ReadOptions options;
  const auto report = [&](std::string_view, double done) { wire.send(Message::Progress, done); };
  Source source{.options = options, .progress = {.listener = report}};
  Index bound = 0;
  wire.receive(source.path, options.dataset, source.members, source.part, source.partType, bound);
  boundHostMemory(bound);
  return programCodec.read(source);
}

Decoded serveWrite(Wire& wire) {
  std::filesystem::path path;
  OutgoingArray array;
  Index bound = 0;
  wire.receive(path, array.shape, array.type, array.calibration, array.placement, array.record, bound);
  boundHostMemory(bound);
  array.fetch = [&](std::byte* into, Index bytes) {
    wire.send(Message::FetchSamples, bytes);
    wire.receiveBytes(into, bytes);
  };
  return {.notices = programCodec.write(path, array)};
}

/// Returns false after an error, which may have left a library in any state.
bool serveFile(Wire& wire) {
  Message request{};
  wire.receive(request);
  lseek(STDERR_FILENO, 0, SEEK_SET);
  try {
    wire.send(Message::Result, request == Message::Read ? serveRead(wire) : serveWrite(wire));
    return true;
  } catch (const ChoiceNeeded& error) {
    wire.send(Message::ChoiceNeeded, std::string(error.what()), error.options);
  } catch (const UsageError& error) {
    wire.send(Message::UsageError, std::string(error.what()));
  } catch (const OutOfMemory& error) {
    wire.send(Message::OutOfMemory, std::string(error.what()));
  } catch (const Error& error) {
    wire.send(Message::Error, std::string(error.what()));
  } catch (const std::bad_alloc&) {
    wire.send(Message::OutOfMemory, std::string("there is too little host memory for it"));
  } catch (const std::exception& error) {
    wire.send(Message::Error, "the file is damaged: " + printable(error.what(), 200));
  }
  return false;
}

/// Even while a library is busy, the process must not outlive the program that started it.
void endWhenAbandoned() {
  for (pollfd hangUp{STDIN_FILENO, POLLRDHUP, 0}; poll(&hangUp, 1, -1) < 1;) {
  }
  _exit(0);
}

}  // namespace

void OutgoingArray::forEachPiece(const std::function<void(std::span<std::byte>)>& use) const {
  const Index total = elementCount(shape) * sampleBytes(type);
  std::vector<std::byte> piece;
  for (Index begin = 0; begin < total; begin += pieceBytes) {
    piece.resize(std::min(pieceBytes, total - begin));
    fetch(piece.data(), std::ssize(piece));
    use(piece);
  }
}

Array OutgoingArray::fetchAll() const {
  Array array(shape, type);
  for (Index begin = 0; begin < array.bytes(); begin += pieceBytes) {
    fetch(array.data() + begin, std::min(pieceBytes, array.bytes() - begin));
  }
  return array;
}

void announceMember(const std::filesystem::path& name) { Wire(STDIN_FILENO).send(Message::Member, name); }

std::string libraryMessages() {
  std::string text(std::clamp<Index>(lseek(STDERR_FILENO, 0, SEEK_CUR), 0, 4096), '\0');
  text.resize(std::max<Index>(pread(STDERR_FILENO, text.data(), text.size(), 0), 0));
  return text;
}

}  // namespace fscope::io

// It ends through _exit, since HDF5 crashes in its own clean-up after a failed write.
int main() try {
  using namespace fscope::io;
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  std::signal(SIGXFSZ, SIG_IGN);
  std::thread(endWhenAbandoned).detach();
  for (Wire wire(STDIN_FILENO); serveFile(wire);) malloc_trim(0);
  _exit(0);
} catch (const std::exception&) {
  std::fputs("FourierScope starts this program to read and write files. It has no use on its own.\n", stderr);
  _exit(1);
}
