#include "ui/model/mailbox.h"

#include <QMetaObject>

namespace fscope::ui {

void Mailbox::post(std::function<void()> call) {
  const std::scoped_lock lock(mutex_);
  calls_.push_back(std::move(call));
  QMetaObject::invokeMethod(this, "deliver", Qt::QueuedConnection);
}

bool Mailbox::isEmpty() const {
  const std::scoped_lock lock(mutex_);
  return calls_.empty();
}

void Mailbox::deliver() {
  std::unique_lock lock(mutex_);
  const std::function<void()> call = std::move(calls_.front());
  calls_.pop_front();
  lock.unlock();
  if (!closed_) call();
}

}  // namespace fscope::ui
