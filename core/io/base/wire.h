#pragma once

#include "core/io/base/codec.h"

// What the program and a codec's process say to each other; see isolation.h.
namespace fscope::io {

enum class Message {
  Read,          ///< Path, dataset, members, part, its type and the bound on memory follow.
  Write,         ///< Path, shape, type, calibration, placement, record and that bound follow.
  Progress,      ///< A fraction follows.
  Member,        ///< The name follows of the folder's file that is read next.
  FetchSamples,  ///< A count follows, and is answered with the next so many bytes of the array.
  Result,        ///< A Decoded follows, which holds only notices after writing.
  Error,         ///< This and the rest are followed by their text, ChoiceNeeded also by its options.
  UsageError,
  OutOfMemory,
  ChoiceNeeded
};

/// The other process has ended, or sends nonsense.
class WireBroken : public Error {
 public:
  WireBroken() : Error("the connection to the codec's process is broken") {}
};

/// One end of a socket. One set of carry() calls both sends and fills in values, so the two cannot differ.
class Wire {
 public:
  /// Waiting ends with Cancelled once `stop` asks for it.
  explicit Wire(int descriptor, std::stop_token stop = {})
      : descriptor_(descriptor), progress_{std::move(stop)} {}

  /// Sending a Decoded uses up its samples.
  template <class... Values>
  void send(Values... values) {
    sending_ = true;
    carryAll(values...);
  }

  template <class... Values>
  void receive(Values&... values) {
    sending_ = false;
    carryAll(values...);
  }

  void sendBytes(const std::byte* bytes, Index count);
  void receiveBytes(std::byte* bytes, Index count);

 private:
  void carryBytes(void* address, Index bytes);
  std::size_t carrySize(std::size_t size);

  template <class... Values>
  void carryAll(Values&... values) {
    (carry(values), ...);
  }

  template <class T>
  void carry(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      carryBytes(&value, sizeof(T));
    } else {
      value.resize(carrySize(value.size()));
      for (auto& item : value) carry(item);
    }
  }

  void carry(std::string& text);
  void carry(std::filesystem::path& path);
  void carry(AxisScale& scale) { carryAll(scale.spacing, scale.unit, scale.kind); }
  void carry(PlacedAxis& axis) { carryAll(axis.step, axis.scale, axis.offset, axis.fileAxis, axis.squeezed); }
  template <class First, class Second>
  void carry(std::pair<First, Second>& pair) {
    carryAll(pair.first, pair.second);
  }
  void carry(Placement& placement);
  void carry(ChoiceNeeded::Option& option) { carryAll(option.name, option.description); }
  void carry(Decoded& decoded);

  int descriptor_;
  Progress progress_;
  bool sending_ = false;
};

}  // namespace fscope::io
