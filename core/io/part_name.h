#pragma once

#include <filesystem>
#include <optional>

#include "core/data/descriptor.h"

namespace fscope {

/// A hidden name beside a destination, unique among the processes and hosts that share the folder. Whatever
/// has that name goes with this. If the process is killed first, the next PartName for that destination
/// removes it: a small file says which it is, and is locked for as long as its writer lives.
class PartName {
 public:
  explicit PartName(const std::filesystem::path& destination);
  PartName(const PartName&) = delete;
  PartName& operator=(const PartName&) = delete;
  ~PartName();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_, lockPath_;
  std::optional<Descriptor> lock_;
};

}  // namespace fscope
