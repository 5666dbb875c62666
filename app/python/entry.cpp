// What fourierscope/_native.py calls through ctypes. It needs nothing of Python or NumPy, so one build serves
// all their versions. A call runs on a thread of its own, which leaves Python's free for signals.
#include <future>

#include "app/python/call.h"

namespace fscope::python {
namespace {

/// Never destroyed: as the interpreter ends, CUDA may have gone already.
SharedEngines* processEngines = new SharedEngines;

struct RunningCall {
  RunningCall(std::string request, std::vector<std::string> words)
      : reply(std::async(std::launch::async, &Call::run, &call, std::move(request), std::move(words))) {}

  std::stop_source stop;
  Call call{*processEngines, stop.get_token()};
  std::shared_future<std::string> reply;
};

}  // namespace

extern "C" {

/// As Call::run. Null if there is no thread or memory for it.
void* fscopeStart(const char* request, int count, const char* const* words) try {
  return new RunningCall(request, {words, words + count});
} catch (const std::exception&) {
  return nullptr;
}

/// Null if the call still runs after so many milliseconds. The text lasts as long as the call.
const char* fscopeReply(void* call, int milliseconds) try {
  const auto& reply = static_cast<RunningCall*>(call)->reply;
  return reply.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::ready
             ? reply.get().c_str()
             : nullptr;
} catch (const std::exception&) {
  return R"({"error": "the computer ran out of memory"})";
}

/// Returns once it has stopped. Safe on any thread.
void fscopeStop(void* call) {
  auto* running = static_cast<RunningCall*>(call);
  running->stop.request_stop();
  running->reply.wait();
}

/// With the arrays that it has made.
void fscopeFree(void* call) {
  fscopeStop(call);
  delete static_cast<RunningCall*>(call);
}

/// In the child, where the engines' threads and GPUs are gone.
void fscopeAfterFork() { processEngines = new SharedEngines; }
}

}  // namespace fscope::python
