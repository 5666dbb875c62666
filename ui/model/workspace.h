#pragma once

#include <vector>

#include "ui/model/session.h"

// The open files with their steps and views. docs/window.md gives the format.
namespace fscope::ui {

inline constexpr const char* workspaceExtension = ".fsw";

struct Workspace {
  std::vector<Entry> entries;  ///< Parents come before their children. Their ids count from 1.
  int current = 0;
  std::optional<int> beside;  ///< The entry that is shown beside the current one.
  std::optional<Arrangement> arrangement;
  std::vector<Reading> readings;
};

/// Errors start with the file's name. Data files are looked for beside the workspace first.
Workspace loadWorkspace(const Path& path);

/// Data that have no file of their own are written into a folder beside it.
void saveWorkspace(const Path& path, const Session& session);
/// One document, last after those that it is made of.
void saveWorkspace(const Path& path, const Session& session, const Document& document);

/// With that folder. What cannot be removed stays.
void removeWorkspace(const Path& path);

/// Opens the entries beside whatever is open already. With `sharesOpenParents`, an open document stands in
/// for any entry of its data but the current one.
void restoreWorkspace(const Workspace& workspace, Session& session, bool sharesOpenParents = false);

}  // namespace fscope::ui
