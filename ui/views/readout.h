#pragma once

#include <QString>
#include <complex>
#include <vector>

#include "core/recipe/job.h"
#include "ui/model/view_state.h"

namespace fscope::ui {

/// The line under the pictures for one sample of a layer, whose true value is `value`.
QString readoutOf(const Job& job, const ViewState& view, Layer layer, const std::vector<Index>& sample,
                  std::complex<double> value);

}  // namespace fscope::ui
