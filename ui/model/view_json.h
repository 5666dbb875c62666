#pragma once

#include "core/parameters/parameters_json.h"
#include "ui/model/view_state.h"

namespace fscope::ui {

Json viewToJson(const ViewState& view);

/// What is missing keeps its default, and numbers are brought into bounds.
ViewState viewFromJson(const Json& object);

}  // namespace fscope::ui
