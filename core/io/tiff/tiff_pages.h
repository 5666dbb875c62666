#pragma once

#include <vector>

#include "core/io/base/codec.h"
#include "core/io/tiff/tiff_handle.h"

namespace fscope::io {

/// What pages must share to be frames of one stack.
struct TiffLayout {
  Index width = 0;
  Index height = 0;
  Index samples = 1;
  int bits = 0;
  int sampleFormat = 0;
  bool separatePlanes = false;
  /// Colour that libtiff must convert, which it hands over as 8-bit RGB.
  bool converted = false;
  /// The bytes of 24-bit integers are in the order that the file does not name.
  bool reversedBytes = false;

  auto operator<=>(const TiffLayout&) const = default;

  /// The type that the samples are read into. Throws if there is none.
  SampleType type() const;
  Index pageBytes() const;
};

struct TiffPage {
  Index directory = 0;
  TiffLayout layout;
  int photometric = 0;
  bool reduced = false;  ///< A thumbnail, a level of a pyramid or a mask.
  /// Where the samples lie, if they do so in one piece and need no decoding but for their byte order.
  std::optional<Index> plainOffset;
};

/// Every directory of the file. Throws if data of any of them lie beyond its end.
std::vector<TiffPage> listTiffPages(TiffHandle& handle, const InputFile& file, const Progress& progress);

/// The samples of pages of one layout, back to back.
Supply supplyOfPages(const InputFile& file, const std::vector<TiffPage>& pages, bool bigEndian);

/// Looks the indices in `decoded` up in the current directory's palette. Its last axis becomes the colour.
void applyTiffPalette(const TiffHandle& handle, int bits, Decoded& decoded);

}  // namespace fscope::io
