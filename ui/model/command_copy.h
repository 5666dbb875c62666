#pragma once

#include "ui/model/session.h"

// These put a line for the shell on the clipboard. Images that a method has made are made again by commands
// before it.
namespace fscope::ui {

/// What the document would export.
void copyAsCommand(Session& session, const Document& document, const Path& output);

/// A method on open documents.
void copyAsCommand(Session& session, const Derivation& work, const Path& output);

}  // namespace fscope::ui
