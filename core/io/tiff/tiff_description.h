#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/calibration.h"

// What programs say of a TIFF's pages in its description and in their own tags.
namespace fscope::io {

/// How pages make up an array of frames, slices and channels.
struct TiffStack {
  Index frames = 1;
  Index slices = 1;
  Index channels = 1;
  /// The page of each plane, in the order frame, slice, channel.
  std::vector<Index> pages;
  /// Of t, z, y and x.
  Calibration calibration = Calibration(4);
  std::string name;
};

/// The value after "key=" or "key =" at the start of a line, or an empty text.
std::string_view valueOfKey(std::string_view text, std::string_view key);

/// Pixels per unit along x and y, or 0.
struct TiffResolution {
  double x = 0;
  double y = 0;
};

/// An ImageJ stack, with `pages` left empty: its planes are the pages in their order.
TiffStack imageJStack(std::string_view description, TiffResolution resolution);

/// The shape that Python's tifffile records. Empty if there is none.
Shape tifffileShape(std::string_view description);

/// The images of an OME-TIFF. `pages` is empty for one whose planes are not all among this file's pages.
std::vector<TiffStack> omeStacks(std::string_view xml, Index pageCount, Index samplesPerPixel);

/// The scales of y and x from a microscope's own tag. Empty where it gives none.
Calibration feiScales(std::string_view text);
Calibration zeissScales(std::string_view text, Index columns);

/// The stack that the info block of a Zeiss LSM file describes, with `pages` left empty. Nothing for other
/// bytes.
std::optional<TiffStack> lsmStack(std::string_view info);

/// The scales from the resolution tags alone. Empty for a resolution that is meant for printing.
Calibration resolutionScales(TiffResolution resolution, std::string_view unit);

}  // namespace fscope::io
