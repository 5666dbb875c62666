#include "ui/model/tasks.h"

#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr const char* cancellable = "user/";

EngineOptions forWindow(EngineOptions options) {
  options.interactive = true;
  return options;
}

}  // namespace

Outcome outcomeOf(const std::function<void()>& work) {
  try {
    work();
    return {Outcome::Kind::Done};
  } catch (const Cancelled&) {
    return {Outcome::Kind::Stopped};
  } catch (const std::exception& error) {
    return {Outcome::Kind::Failed, messageOf(error)};
  }
}

Tasks::Tasks(EngineOptions options)
    : worker_(forWindow(std::move(options)),
              {.progressed = [this](const std::string&, std::string_view stage,
                                    double fraction) { meter_.advance(stage, fraction); },
               .gpuReady = [this] { post([this] { emit gpuReady(); }); }}) {}

void Tasks::request(const std::string& purpose, Worker::Task work, Settled settled) {
  worker_.request(cancellable + purpose, tracked(purpose, std::move(work), std::move(settled)));
}

void Tasks::enqueue(const std::string& purpose, Worker::Task work, Settled settled) {
  worker_.enqueue(cancellable + purpose, tracked(purpose, std::move(work), std::move(settled)));
}

void Tasks::insist(Worker::Task work, Settled settled) {
  worker_.enqueue("upkeep", tracked("Preparing the device", std::move(work), std::move(settled)));
}

void Tasks::cancel(const std::string& purpose) { worker_.cancel(cancellable + purpose); }

Worker::Task Tasks::tracked(const std::string& purpose, Worker::Task work, Settled settled) {
  ++unsettled_;
  // The worker drops a replaced task without a word, so the task's destruction is what reports.
  const std::shared_ptr<Outcome> outcome(new Outcome, [this, settled = std::move(settled)](Outcome* last) {
    post([this, settled, ended = *last] {
      --unsettled_;
      if (settled) settled(ended);
    });
    delete last;
  });
  return [this, purpose, outcome, work = std::move(work)](Engine& engine, const Progress& progress) {
    meter_.begin(purpose);
    *outcome = outcomeOf([&] { work(engine, progress); });
    meter_.end();
    for (const std::string& notice : engine.takeNotices())
      post([this, notice] { emit noticed(sentence(notice)); });
  };
}

}  // namespace fscope::ui
