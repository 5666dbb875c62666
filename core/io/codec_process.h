#pragma once

#include <sys/types.h>

#include <array>
#include <string>

#include "core/io/base/input_file.h"

namespace fscope::io {

/// A running codec program, which destruction ends. Its standard input is a socket to us, and its standard
/// error a file in memory.
///
/// It is spawned, not forked: a fork would copy the page tables of gigabytes of data, and inherit the locks
/// of other threads and a CUDA context.
class CodecProcess {
 public:
  explicit CodecProcess(std::string_view program);
  ~CodecProcess();

  const std::string& program() const { return program_; }
  int socket() const { return socket_.number(); }

  /// Between files: false if something has ended the process.
  bool isWaiting() const;

  /// Why the process has stopped answering, for the user.
  std::string reasonForEnd();

 private:
  CodecProcess(std::string_view program, std::array<int, 2> ends);

  /// Returns the status, as waitpid gives it.
  int end();

  std::string program_;
  Descriptor socket_;
  Descriptor messages_;
  pid_t id_ = 0;
  pid_t parent_ = getpid();  ///< After a fork the process is not ours.
};

}  // namespace fscope::io
