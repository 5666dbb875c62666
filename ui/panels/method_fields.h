#pragma once

#include "ui/model/session.h"
#include "ui/widgets/form.h"

namespace fscope::ui {

/// A method's declared fields, with each further input picked from the open documents. They change `work`,
/// which must outlive them. `made` is the document that it gives, if that is open, which cannot be an input.
FormFields fieldsOf(Derivation& work, Session& session, const Document* made = nullptr);

}  // namespace fscope::ui
