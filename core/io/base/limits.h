#pragma once

#include "core/data/error.h"
#include "core/data/index.h"
#include "core/data/text.h"

// Bounds on what a file may ask for. docs/limits.md lists them.
namespace fscope::io {

/// Of a text header (npy, NRRD, PGM) or of our own record.
inline constexpr Index maxHeaderBytes = Index{1} << 20;

/// Of tag groups, XML elements and JSON values.
inline constexpr int maxNesting = 64;

/// Of TIFF pages, DigitalMicrograph tags and files in a folder.
inline constexpr Index maxEntries = Index{1} << 22;

/// Of one chunk of a Zarr array, unpacked.
inline constexpr Index maxChunkBytes = Index{1} << 30;

/// Of LoadedFile::metadata: its entries, and the bytes of a key or a value. What is beyond is left out.
inline constexpr Index maxMetadataEntries = 5000;
inline constexpr Index maxMetadataBytes = 1000;

/// Of the cards of a FITS header that an export carries on, and as many again for its coordinates. With them
/// our record stays within its limit.
inline constexpr Index maxFitsCards = 2000;

/// Deflate cannot shrink anything further than this.
inline constexpr Index maxDeflateRatio = 1032;

/// For codecs with no bound of their own. A constant image under Zstandard stays below it.
inline constexpr Index maxCompressionRatio = Index{1} << 16;

/// Compressed data whose size no header gives may expand without check up to the first, and then by the
/// second.
inline constexpr Index maxUnannouncedBytes = Index{128} << 20;
inline constexpr Index maxUnannouncedRatio = 100;

inline void requireHeaderWithinLimit(Index bytes) {
  if (bytes > maxHeaderBytes) fail("the header is beyond the limit of 1 MiB");
}

/// Refuses a size that `storedBytes` of compressed data cannot stand for.
inline void requireExpansion(Index claimedBytes, Index storedBytes, Index ratio) {
  if (claimedBytes / ratio <= storedBytes) return;
  fail("the file is cut short or damaged: it claims {} of data, which {} of compressed data cannot hold",
       formatBytes(claimedBytes), formatBytes(storedBytes));
}

}  // namespace fscope::io
