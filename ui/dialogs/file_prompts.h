#pragma once

#include <QFileDialog>
#include <QString>
#include <QStringList>
#include <QWidget>
#include <functional>
#include <vector>

#include "ui/model/paths.h"

// File dialogs that do not block: `use` is called later, and only if the user accepts.
namespace fscope::ui {

void askForFiles(QWidget* parent, const QString& title, const Path& start, const QStringList& filters,
                 QFileDialog::FileMode mode, const std::function<void(const std::vector<Path>&)>& use);

/// A name without an extension gets that of the chosen filter.
void browseWhereToSave(QWidget* parent, const QString& title, const Path& suggestion,
                       const QStringList& filters, const std::function<void(const Path&)>& use);

/// The same, but a suggestion that Qt's dialog cannot name comes in a line of text.
void askWhereToSave(QWidget* parent, const QString& title, const Path& suggestion, const QStringList& filters,
                    const std::function<void(const Path&)>& use);

/// All that can be read, then each format.
QStringList readableFilters();

inline const QStringList figureFilters{"PNG picture (*.png)", "PDF document (*.pdf)", "SVG drawing (*.svg)"};

}  // namespace fscope::ui
