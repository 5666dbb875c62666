#pragma once

#include <QFileDialog>
#include <QString>
#include <QStringList>
#include <QWidget>
#include <functional>

// File dialogs that do not block: `use` is called later, and only if the user accepts.
namespace fscope::ui {

void askForFiles(QWidget* parent, const QString& title, const QString& start, const QStringList& filters,
                 QFileDialog::FileMode mode, const std::function<void(const QStringList&)>& use);

/// A name without an extension gets that of the chosen filter.
void askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                    const QStringList& filters, const std::function<void(const QString&)>& use);

/// All that can be read, then each format.
QStringList readableFilters();

inline const QStringList figureFilters{"PNG picture (*.png)", "PDF document (*.pdf)"};

}  // namespace fscope::ui
