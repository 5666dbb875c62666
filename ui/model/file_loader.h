#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "ui/model/document.h"
#include "ui/model/tasks.h"

namespace fscope::ui {

/// Reads files one after another on a thread of its own, so that the window and the engine stay free.
class FileLoader {
 public:
  struct Reading {
    Outcome outcome;
    LoadedFile file;
    std::optional<ChoiceNeeded> choice;
  };
  using Receiver = std::function<void(const Reading&)>;

  FileLoader();
  ~FileLoader();

  /// The spacing of `input` is left for the document to apply. `receiver` runs once, on this thread.
  void read(const Origin& origin, Input input, Receiver receiver);

  /// Stops all that was asked for so far.
  void cancel();

  bool isIdle() const { return unanswered_ == 0; }
  std::optional<Activity> activity() const { return meter_.read(); }

 private:
  void serve(const std::stop_token& closing);

  Mailbox mailbox_;
  ActivityMeter meter_;
  int unanswered_ = 0;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<std::function<void()>> queue_;
  std::jthread thread_;
};

}  // namespace fscope::ui
