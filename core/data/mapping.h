#pragma once

#include <functional>
#include <memory>

#include "core/data/descriptor.h"
#include "core/data/index.h"

// Files as memory. The system pages them, so kernels work on them as on any other. Pages that were touched
// are handed back as they add up, and so the process stays small however much it walks through.
namespace fscope {

/// Throws if the file is no longer as it was, and in any case if a page of it `hasFailed`.
using MappingCheck = std::function<void(bool hasFailed)>;

/// A page that cannot be had, as when the file shrinks, does not end the process. The mapping reads as zeros
/// from then on, so requireSound must be called before anything that was computed from it is used.
std::shared_ptr<std::byte> mapFile(const Descriptor& file, Index offset, Index bytes, bool isWritable,
                                   MappingCheck check);

bool isMapped(const void* address);

/// Hands the pages around these bytes back at once, if they are mapped. That is for code that touches pages
/// faster than they are counted.
void handBack(const void* address, Index bytes);

/// The most that touching one byte of a mapping may add to the process's memory.
inline constexpr Index largestPageBytes = Index{2} << 20;

/// Calls the check of the mapping that holds the address, if there is one.
void requireSound(const void* address);

}  // namespace fscope
