#include "ui/model/work_tracker.h"

namespace fscope::ui {

bool WorkTracker::want(const Identity& result, bool letsFinish) {
  if (isBusy() && started_ && started_ != result && !letsFinish) {
    tasks_.cancel(purpose_);
    started_ = {};
  }
  return std::exchange(wanted_, result) != result;
}

void WorkTracker::start(Worker::Task work, Settled settled) {
  started_ = wanted_;
  ++unsettled_;
  tasks_.request(purpose_, std::move(work),
                 [this, start = ++starts_, settled = std::move(settled)](const Outcome& outcome) {
                   --unsettled_;
                   settled(outcome, start == starts_ && started_ && started_ == wanted_);
                 });
}

}  // namespace fscope::ui
