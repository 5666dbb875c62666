#include "core/io/base/wire.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"

namespace fscope::io {

void Wire::sendBytes(const std::byte* bytes, Index count) {
  sending_ = true;
  carryBytes(const_cast<std::byte*>(bytes), count);
}

void Wire::receiveBytes(std::byte* bytes, Index count) {
  sending_ = false;
  carryBytes(bytes, count);
}

void Wire::carryBytes(void* address, Index bytes) {
  const int patience = progress_.stop.stop_possible() ? 20 : -1;
  for (auto* next = static_cast<char*>(address); bytes > 0;) {
    progress_.check();
    const Index moved = sending_ ? ::send(descriptor_, next, bytes, MSG_DONTWAIT | MSG_NOSIGNAL)
                                 : recv(descriptor_, next, bytes, MSG_DONTWAIT);
    if (moved > 0) {
      next += moved;
      bytes -= moved;
    } else if (moved < 0 && (errno == EAGAIN || errno == EINTR)) {
      pollfd wanted{descriptor_, static_cast<short>(sending_ ? POLLOUT : POLLIN), 0};
      poll(&wanted, 1, patience);
    } else {
      throw WireBroken();
    }
  }
}

std::size_t Wire::carrySize(std::size_t size) {
  carry(size);
  if (size > std::size_t{1} << 24) throw WireBroken();
  return size;
}

void Wire::carry(std::string& text) {
  text.resize(carrySize(text.size()));
  carryBytes(text.data(), std::ssize(text));
}

void Wire::carry(std::filesystem::path& path) {
  std::string text = path.native();
  carry(text);
  path = text;
}

void Wire::carry(Placement& placement) {
  bool hasHeader = placement.header != nullptr;
  carryAll(placement.axes, placement.world, placement.unit, placement.origin, placement.valueUnit, hasHeader);
  if (!hasHeader) return;
  FileHeader header = sending_ ? *placement.header : FileHeader();
  std::vector<std::pair<std::string, std::vector<double>>> numbers(header.numbers.begin(),
                                                                   header.numbers.end());
  carryAll(header.format, numbers, header.lines);
  header.numbers.insert(numbers.begin(), numbers.end());
  placement.header = std::make_shared<FileHeader>(std::move(header));
}

void Wire::carry(Decoded& decoded) {
  bool hasSamples = !decoded.samples.empty();
  carryAll(decoded.shape, decoded.type, decoded.calibration, decoded.location, decoded.run, decoded.runFiles,
           decoded.runsComeInOrder, decoded.axisOrder, decoded.channelAxis, decoded.channelKind,
           decoded.channelNames, decoded.keepUnitAxes, decoded.record, decoded.notices, decoded.placement,
           decoded.metadata, decoded.dataBarRow, hasSamples);
  if (!hasSamples) return;
  if (!sending_) allocate(decoded);
  for (Index begin = 0; begin < decoded.samples.bytes(); begin += pieceBytes) {
    const Index bytes = std::min(pieceBytes, decoded.samples.bytes() - begin);
    carryBytes(decoded.samples.data() + begin, bytes);
    // The sender lets go of what it has sent, so that the two processes hold one copy between them.
    if (sending_ && bytes == pieceBytes) madvise(decoded.samples.data() + begin, bytes, MADV_DONTNEED);
  }
}

}  // namespace fscope::io
