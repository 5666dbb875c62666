#pragma once

#include "core/data/array.h"
#include "core/data/progress.h"

// What the directions of an array's axes mean for comparing and measuring it.
namespace fscope {

/// `other` with its axes permuted and reversed to run as those of `reference` do. It is `other` itself,
/// sharing its samples, where they agree already or the placements do not tell: one is missing, they lie in
/// different worlds, or an axis has no partner within 25°. Saved spectra are never changed.
Array inAxisOrderOf(const Array& other, const Array& reference, const Progress& progress = {});

/// The sentence to show wherever a radius is taken over these axes, counted from 0, if two of them are more
/// than 0.1° off a right angle. For a saved spectrum it speaks of the signal.
std::optional<std::string> obliqueCellNotice(const Array& array, const std::vector<int>& axes);

}  // namespace fscope
