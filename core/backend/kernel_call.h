#pragma once

#include <typeinfo>

namespace fscope {

class CpuTasks;

/// Defined in cpu_loop.h, and compiled with the kernel's family.
template <class Kernel>
void runOnCpu(const void* kernel, CpuTasks& tasks);

/// A reference to a kernel of any type, so that a backend need not know which there are.
struct KernelCall {
  template <class Kernel>
  explicit KernelCall(const Kernel& kernel)
      : kernel(&kernel), name(typeid(Kernel).name()), onCpu(&runOnCpu<Kernel>) {}

  const void* kernel;
  const char* name;  ///< By which a module finds its own code for the kernel.
  void (*onCpu)(const void* kernel, CpuTasks& tasks);
};

}  // namespace fscope
