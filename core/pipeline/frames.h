#pragma once

#include "core/recipe/job.h"

// A large stack is worked on a few frames at a time. Here a frame is one position along the first axis.
namespace fscope {

/// It is large or supplied, and has several frames.
bool isLongStack(const Array& data);

/// The spectrum is a mean over the frames of such a stack, and so reads them group by group.
bool averagesLongStack(const Array& data, const Transform& transform);

/// Its data are such a stack, and each frame of that layer follows from the same frame of the data alone.
bool comesApart(const Job& job, Layer layer);

/// How many of them make a piece.
Index framesAtOnce(const Job& job);

/// Those frames of the data, counted from the first of the file. They keep its spectrum record.
Array framesOf(const Array& data, Range frames);

/// The same steps on some frames of its region, or on an array like them.
Job onFrames(const Job& job, Array frames);

}  // namespace fscope
