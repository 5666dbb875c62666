#pragma once

#include "core/batch/batch.h"
#include "ui/model/session.h"

// Doing to other files what has been done to an open one.
namespace fscope::ui {

/// The method with the files of its further inputs, named so that they are read as they are here. `fileOf`
/// gives those.
Method withFiles(Session& session, Derivation work, const std::function<Path(const Document&)>& fileOf);

/// What does to other files what the window shows of this one: its steps, with the method that a panel shows
/// or that made it. Throws if a further input has no file.
Recipe recipeToRepeat(Session& session, const Document& document, const std::optional<Derivation>& shown);

/// "the result and the numbers of Peaks"
QString yieldOf(const Recipe& recipe);

/// Runs the batch in the background, with a summary too of methods that give curves, and says how it went.
void processFiles(Session& session, const Batch& batch);

}  // namespace fscope::ui
