#pragma once

#include <optional>
#include <string>

#include "core/recipe/job.h"

// What a filter finds past the borders of its data.
namespace fscope {

/// Whether the job's filter keeps opposite edges apart although it shows a Fourier spectrum.
bool extendsEdges(const Job& job);

/// The transform in which the job's masks act. To extend the edges it is the cosine transform if all masks
/// are radial, which mirrors the data without end and at no cost. Else it has a margin of mirror images.
Transform filterTransformOf(const Job& job);

/// Says so if a filter wraps around, and opposite edges differ far more than neighbours do.
std::optional<std::string> wrapNotice(const Job& job);

}  // namespace fscope
