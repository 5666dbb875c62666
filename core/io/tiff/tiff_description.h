#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/io.h"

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
  /// The axes of an ImageJ stack as its pages run through them, fastest first.
  std::string order = "czt";
  Metadata metadata;
};

/// The value after "key=" or "key =" at the start of a line, or an empty text.
std::string_view valueOfKey(std::string_view text, std::string_view key);

/// Pixels per unit along x and y, or 0.
struct TiffResolution {
  double x = 0;
  double y = 0;
};

/// An ImageJ stack, with `pages` left empty.
TiffStack imageJStack(std::string_view description, TiffResolution resolution);

/// The pages of a stack, which has as many planes, from its own order into that of TiffStack::pages.
std::vector<Index> inPlaneOrder(const std::vector<Index>& pages, const TiffStack& stack);

/// The shape that Python's tifffile records. Empty if there is none.
Shape tifffileShape(std::string_view description);

/// The marks that tifffile records for those axes of that shape that are longer than 1. Empty if there are
/// none.
Calibration tifffileMarks(std::string_view description, const Shape& shape);

/// The images of an OME-TIFF. `pages` is empty for one whose planes are not all among this file's pages.
std::vector<TiffStack> omeStacks(std::string_view xml, Index pageCount, Index samplesPerPixel);

/// Marks the scales of t and z. Programs call the pages of any stack slices, so only a spacing makes them
/// space.
void markStackAxes(TiffStack& stack);

/// The scales of y and x from a microscope's own tag. Empty where it gives none.
Calibration feiScales(std::string_view text);
Calibration zeissScales(std::string_view text, Index columns);

/// The stack that the info block of a Zeiss LSM file describes, with `pages` left empty. Nothing for other
/// bytes.
std::optional<TiffStack> lsmStack(std::string_view info);

/// The scales from the resolution tags alone. Empty for a resolution that is meant for printing.
Calibration resolutionScales(TiffResolution resolution, std::string_view unit);

}  // namespace fscope::io
