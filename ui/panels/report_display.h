#pragma once

#include <QStringList>

#include "core/methods/methods.h"
#include "ui/plots/curve_plot.h"

// Any report, as the window shows it.
namespace fscope::ui {

/// In the unit that the window uses for the job.
Report inShownUnits(Report report, const Job& job);

Chart chartOf(const Report& report, const Report::Curve& curve);

/// It must have a curve.
inline Chart chartOf(const Report& report) { return chartOf(report, report.curve.value()); }

/// Its summary, the values that have a title, and its notices.
QStringList linesOf(const Report& report);

}  // namespace fscope::ui
