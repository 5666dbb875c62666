#pragma once

#include "core/io/base/codec.h"

// Formats that we name and do not read.
namespace fscope::io {

/// Those that lie within a format that we do read. Its reader finds them.
enum class Disguised { Park, Jpk, Eer, Minc, PhilipsPar, HighThroughputJpeg2000 };

/// Throws what the file is and what converts it. If ReadOptions::dataset names an array that is of some use
/// as it is stored, adds that as a notice instead.
void nameDisguised(Disguised format, const ReadOptions& options, Notices& notices);

/// Throws what the file is and what converts it, if its start has a foreign signature. For a file that bears
/// no mark of ours.
void refuseForeign(std::string_view head);

bool isPhilipsPar(std::string_view head);

}  // namespace fscope::io
