#pragma once

#include "core/io/isolated/hdf5_handle.h"

namespace fscope::io {

/// The scales that HyperSpy, Velox, Berkeley EMD or Fiji give a dataset, in its stored order.
Calibration hdf5Calibration(const Hdf5Handle& file, const std::string& path);

}  // namespace fscope::io
