#pragma once

#include "core/recipe/job.h"

// A large stack is worked on a few frames at a time. Here a frame is one position along the first axis.
namespace fscope {

/// The job's data are large or supplied, and have several frames.
bool isLongStack(const Job& job);

/// It is such a stack, and each frame of that layer follows from the same frame of the data alone.
bool comesApart(const Job& job, Layer layer);

/// How many of them make a piece.
Index framesAtOnce(const Job& job);

/// Those frames of the data, counted from the first of the file. They keep its spectrum record.
Array framesOf(const Array& data, Range frames);

/// The same steps on some frames of its region, or on an array like them.
Job onFrames(const Job& job, Array frames);

}  // namespace fscope
