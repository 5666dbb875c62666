#pragma once

#include "ui/window/commands.h"

// The window's menus and its toolbar. The toolbar takes its actions from the menus, so it comes last.
namespace fscope::ui {

class MainWindow;

void addFileMenu(MainWindow& window, Commands& commands);
void addEditMenu(MainWindow& window, Commands& commands);
void addViewMenu(MainWindow& window, Commands& commands);
void addAnalyseMenu(MainWindow& window, Commands& commands);
void addHelpMenu(MainWindow& window, Commands& commands);

/// The part of the File menu that brings back recent files, closed files and earlier sessions.
void addReopening(MainWindow& window, Commands& commands, QMenu& menu);

void addToolBar(MainWindow& window, Commands& commands);

}  // namespace fscope::ui
