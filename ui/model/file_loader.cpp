#include "ui/model/file_loader.h"

#include "core/batch/input.h"
#include "core/examples/examples.h"

namespace fscope::ui {

FileLoader::FileLoader() : thread_([this](const std::stop_token& closing) { serve(closing); }) {}

FileLoader::~FileLoader() { stop_.request_stop(); }

void FileLoader::read(const Origin& origin, Input input, Receiver receiver) {
  ++unanswered_;
  input.read.spacing.clear();
  const std::scoped_lock lock(mutex_);
  queue_.emplace_back([this, path = origin.path, example = origin.example,
                       stage = "Reading " + origin.name.toStdString(), input, receiver = std::move(receiver),
                       stop = stop_.get_token()] {
    const Progress progress{stop,
                            [&](std::string_view, double fraction) { meter_.advance(stage, fraction); }};
    Reading reading;
    meter_.begin(stage);
    reading.outcome = outcomeOf([&] {
      progress.check();
      try {
        if (example.empty())
          reading.file = openInput(path, input, progress, true);
        else
          reading.file = {findExample(example).make(), "example"};
      } catch (const ChoiceNeeded& choice) {
        reading.choice = choice;
        throw;
      }
      progress.check();
    });
    meter_.end();
    mailbox_.post([this, receiver, reading = std::move(reading)] {
      --unanswered_;
      receiver(reading);
    });
  });
  wake_.notify_one();
}

void FileLoader::cancel() { std::exchange(stop_, {}).request_stop(); }

void FileLoader::serve(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, closing, [this] { return !queue_.empty(); }) && !closing.stop_requested()) {
    const std::function<void()> read = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    read();
    lock.lock();
  }
}

}  // namespace fscope::ui
