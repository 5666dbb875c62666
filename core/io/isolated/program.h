#pragma once

#include <functional>

#include "core/io/base/codec.h"

// What a codec in a process of its own implements; see ../isolation.h.
namespace fscope::io {

/// An array to be written, whose samples are still in the other process.
struct OutgoingArray {
  Shape shape;
  SampleType type = SampleType::UInt8;
  Calibration calibration;
  Placement placement;
  /// The JSON of base/record.h.
  std::string record;
  /// Gets the next bytes of the samples.
  std::function<void(std::byte* into, Index bytes)> fetch;

  /// Hands over all samples, in order, in pieces that `use` may change. No copy of the whole is made.
  void forEachPiece(const std::function<void(std::span<std::byte> piece)>& use) const;

  Array fetchAll() const;
};

struct IsolatedCodec {
  /// Of Source::options, only `dataset` is set.
  Decoded (*read)(const Source&) = nullptr;
  /// The path is that of an empty temporary file.
  Notices (*write)(const std::filesystem::path&, const OutgoingArray&) = nullptr;
};

/// Each codec program defines this.
extern const IsolatedCodec programCodec;

/// Says which file of a folder comes next, so that it can be named even if the process dies of it.
void announceMember(const std::filesystem::path& name);

/// What the libraries have printed about the current file.
std::string libraryMessages();

}  // namespace fscope::io
