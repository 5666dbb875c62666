#pragma once

namespace fscope::io {

/// Lets the library read datasets that h5py wrote with compression="lzf", a filter that only h5py ships.
void registerLzfFilter();

}  // namespace fscope::io
