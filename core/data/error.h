#pragma once

#include <fmt/core.h>

#include <new>
#include <stdexcept>
#include <utility>

namespace fscope {

/// A failure that a user can act on. Its text names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request is malformed whatever the data. The command line exits with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A budget, a device or the host has too little memory. Whatever was resident is still valid.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// The GPU or its libraries failed, for no fault of the job. The CPU could do it.
class GpuFailure : public Error {
 public:
  using Error::Error;
};

/// The GPU cannot be used again by this process.
class DeviceLost : public GpuFailure {
 public:
  using GpuFailure::GpuFailure;
};

class Cancelled : public Error {
 public:
  Cancelled() : Error("Cancelled") {}
};

inline constexpr const char* outOfMemoryText = "the computer ran out of memory";

/// What to tell the user of any exception.
inline const char* messageOf(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? outOfMemoryText : error.what();
}

template <class Kind = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> text, Args&&... args) {
  throw Kind(fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace fscope
