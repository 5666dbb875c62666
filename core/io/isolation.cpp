#include "core/io/isolation.h"

#include <memory>
#include <mutex>
#include <set>

#include "core/data/host_room.h"
#include "core/io/base/record.h"
#include "core/io/base/samples.h"
#include "core/io/base/stream_supply.h"
#include "core/io/base/tasks.h"
#include "core/io/base/wire.h"
#include "core/io/codec_process.h"

namespace fscope::io {
namespace {

class WaitingProcesses {
 public:
  /// A waiting process of that program, or else a new one.
  std::unique_ptr<CodecProcess> take(std::string_view program) {
    std::unique_lock lock(mutex_);
    std::erase_if(processes_, [](const auto& process) { return !process->isWaiting(); });
    const auto found = std::ranges::find(processes_, program, &CodecProcess::program);
    if (found == processes_.end()) {
      lock.unlock();
      return std::make_unique<CodecProcess>(program);
    }
    std::unique_ptr<CodecProcess> process = std::move(*found);
    processes_.erase(found);
    return process;
  }

  void giveBack(std::unique_ptr<CodecProcess> process) {
    const std::scoped_lock lock(mutex_);
    processes_.push_back(std::move(process));
  }

  void endSpares() {
    const std::scoped_lock lock(mutex_);
    std::set<std::string> programs;
    std::erase_if(processes_,
                  [&](const auto& process) { return !programs.insert(process->program()).second; });
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<CodecProcess>> processes_;
};

/// Like a loaded library, a process is kept for as long as the program runs: starting one takes up to
/// a tenth of a second, which a batch of pictures must not pay for each.
WaitingProcesses waitingProcesses;

[[noreturn]] void throwReported(Wire& wire, Message kind) {
  std::string text;
  wire.receive(text);
  if (kind == Message::UsageError) throw UsageError(text);
  if (kind == Message::OutOfMemory) throw OutOfMemory(text);
  if (kind != Message::ChoiceNeeded) throw Error(text);
  std::vector<ChoiceNeeded::Option> options;
  wire.receive(options);
  throw ChoiceNeeded(text, ChoiceNeeded::Kind::Dataset, options);
}

/// Answers the process until it has a result. `outgoing` is the array that it writes, or an empty one.
Decoded awaitResult(Wire& wire, const Progress& progress, const Array& outgoing,
                    std::filesystem::path& member) {
  std::vector<std::byte> piece;
  for (Index sent = 0;;) {
    Message message{};
    wire.receive(message);
    if (message == Message::Progress) {
      double done = 0;
      wire.receive(done);
      progress.report(readingStage, done);
    } else if (message == Message::Member) {
      wire.receive(member);
    } else if (message == Message::FetchSamples) {
      Index bytes = 0;
      wire.receive(bytes);
      if (bytes <= 0 || bytes > outgoing.bytes() - sent) throw WireBroken();
      progress.report(writingStage, static_cast<double>(sent) / static_cast<double>(outgoing.bytes()));
      const Index width = sampleBytes(outgoing.type());
      piece.resize(bytes);
      outgoing.read({sent / width, (sent + bytes) / width}, piece.data(), {progress.stop});
      wire.sendBytes(piece.data(), bytes);
      sent += bytes;
    } else if (message == Message::Result) {
      Decoded decoded;
      wire.receive(decoded);
      return decoded;
    } else {
      throwReported(wire, message);
    }
  }
}

template <class... Values>
Decoded ask(std::string_view program, const Progress& progress, const Array& outgoing,
            const Values&... request) {
  std::unique_ptr<CodecProcess> process = waitingProcesses.take(program);
  std::filesystem::path member;
  try {
    Wire wire(process->socket(), progress.stop);
    wire.send(request...);
    Decoded decoded = awaitResult(wire, progress, outgoing, member);
    waitingProcesses.giveBack(std::move(process));
    return decoded;
  } catch (const WireBroken&) {
    fail("{}{}{}", member.string(), member.empty() ? "" : ": ", process->reasonForEnd());
  }
}

}  // namespace

// The process may have been started in another working folder, and its /dev/stdin is not ours.
Decoded readIsolated(std::string_view program, const Source& source) {
  source.progress.report(readingStage, 0);
  const std::filesystem::path path = canonical(source.path);
  std::vector<std::filesystem::path> members = source.members;
  for (auto& member : members) member = path / member.lexically_relative(source.path);
  const auto read = [=, dataset = source.options.dataset](const std::vector<std::filesystem::path>& files,
                                                          std::optional<Range> part, SampleType type,
                                                          const Progress& progress) {
    return ask(program, progress, {}, Message::Read, path, dataset, files, part, type, hostMemoryBound());
  };
  Decoded decoded = read(members, std::nullopt, {}, source.progress);
  if (decoded.run == 0) return decoded;
  const Index run = decoded.run, width = sampleBytes(decoded.type),
              step = roundUp(bytesAtOnce() / width / 2, run);
  const auto file = decoded.runFiles.empty() ? std::optional(InputFile(path)) : std::nullopt;
  if (!file && std::ssize(decoded.runFiles) * run != checkedCount(decoded)) throw WireBroken();
  const auto readSome = [=, files = decoded.runFiles, type = decoded.type](Range samples, std::byte* into,
                                                                           const Progress& progress) {
    if (file) file->requireInPlace();
    for (Index first = samples.begin; first < samples.end; first += step) {
      const Range wanted{first, std::min(first + step, samples.end)};
      const auto some =
          file ? files : std::vector(files.begin() + wanted.begin / run, files.begin() + wanted.end / run);
      const Array part = read(some, wanted, type, {progress.stop}).samples;
      if (part.bytes() != wanted.length() * width) throw WireBroken();
      part.read({0, part.size()}, into + (first - samples.begin) * width);
    }
  };
  supplySamples(decoded,
                decoded.runsComeInOrder ? supplyInOrder(storageShape(decoded), decoded.type, readSome)
                                        : Supply{run, readSome},
                source.progress);
  return decoded;
}

Notices writeIsolated(std::string_view program, const Target& target, const Array& array) {
  target.progress.report(writingStage, 0);
  return ask(program, target.progress, array, Message::Write, absolute(target.path), array.shape(),
             array.type(), array.calibration, array.placement, recordOf(array), hostMemoryBound())
      .notices;
}

void endSpareCodecProcesses() { waitingProcesses.endSpares(); }

}  // namespace fscope::io
