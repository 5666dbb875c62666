#pragma once

#include <atomic>

#include "core/data/array.h"
#include "core/data/host_room.h"

namespace fscope::testing {

/// An array as a large file would give it.
struct CountedSupply {
  explicit CountedSupply(const Array& data, Index run = 1)
      : array(data.shape(), data.type(),
              Supply{run, [data, count = samplesRead](Range samples, std::byte* into, const Progress&) {
                       *count += samples.length();
                       data.read(samples, into);
                     }}) {
    array.describeLike(data);
  }

  std::shared_ptr<std::atomic<Index>> samplesRead = std::make_shared<std::atomic<Index>>();
  Array array;
};

/// Makes small arrays count as large while it lives.
struct BoundHost {
  explicit BoundHost(Index bytes) { boundHostMemory(bytes); }
  BoundHost(const BoundHost&) = delete;
  BoundHost& operator=(const BoundHost&) = delete;
  ~BoundHost() { boundHostMemory(0); }
};

}  // namespace fscope::testing
