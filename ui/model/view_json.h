#pragma once

#include "core/parameters/parameters_json.h"
#include "ui/model/view_state.h"

namespace fscope::ui {

Json viewToJson(const ViewState& view);

/// What is missing keeps its default, and numbers are brought into bounds.
ViewState viewFromJson(const Json& object);

Json probeToJson(const Probe& probe);
Probe probeFromJson(const Json& object);

Json arrangementToJson(const Arrangement& arrangement);
Arrangement arrangementFromJson(const Json& object);

}  // namespace fscope::ui
