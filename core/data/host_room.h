#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "core/data/index.h"

// Where the host keeps an array: in memory, or one level below, in a scratch file.
namespace fscope {

/// For the whole process, as --memory-limit is on the CPU. 0 leaves only what the system allows.
void boundHostMemory(Index bytes);
Index hostMemoryBound();

/// A large array stays in its file when that is opened, and work on its frames takes a few at a time.
bool isLarge(Index bytes);

/// How much of a large array is handled at once.
Index bytesAtOnce();

/// How much the files of a batch that are read, computed and written at one time may take.
Index bytesUnderWay();

/// How much of all mapped files may count as the process's memory.
Index mappedBytesAtOnce();

/// Whether an array gets memory rather than a scratch file: now, or when so much is free.
bool belongsInMemory(Index bytes);
bool belongsInMemory(Index bytes, Index freeBytes);

/// $TMPDIR, which the codecs' processes inherit; else /var/tmp, since /tmp is often memory itself.
std::filesystem::path scratchFolder();

/// Throws unless files can be made there. Call it before any other thread reads the environment.
void useScratchFolder(const std::filesystem::path& folder);

Index freeScratchBytes();

/// The end of a sentence that says that something needs more scratch space than there is.
std::string scratchShortage(Index bytes, Index freeBytes);

/// Uninitialised memory in a scratch file that has no name, and so is gone however the process ends. Its
/// space is taken at once. Throws OutOfMemory, in a sentence that `what` starts.
std::shared_ptr<std::byte> allocateScratch(Index bytes, std::string_view what);

/// In memory if it belongs there, and else in a scratch file.
std::shared_ptr<std::byte> allocateSamples(Index bytes, std::string_view what);

}  // namespace fscope
