#pragma once

namespace fscope {

/// Sets what availableThreads() answers from now on, so that reading and copying keep to it too. 0 lifts it.
void limitThreads(int count);

}  // namespace fscope
