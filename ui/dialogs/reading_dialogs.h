#pragma once

#include <QWidget>
#include <vector>

#include "ui/model/document.h"

// What the window asks when a file cannot be read without the user's word.
namespace fscope::ui {

/// Which datasets or series to open. `answer` is called for each.
void askForDatasets(QWidget* parent, const Origin& origin, const std::vector<ChoiceNeeded::Option>& options,
                    const ReadAnswer& answer);

/// How the samples of a file without a header are laid out.
void askForRawLayout(QWidget* parent, const Origin& origin, const ReadAnswer& answer);

}  // namespace fscope::ui
