#pragma once

#include "core/batch/batch.h"

namespace fscope {

/// For each input of the batch's shard, the names of its outputs. It has failed already if one would replace
/// an input or another output, of any shard, and is skipped if it is listed twice.
std::vector<BatchResult> nameOutputs(const Batch& batch);

}  // namespace fscope
