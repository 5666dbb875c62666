#include "ui/panels/compare_panel.h"

#include <QSizePolicy>

#include "core/data/orientation.h"

namespace fscope::ui {
namespace {

QString shiftText(const Job& job, const Shift& shift) {
  QStringList samples;
  QStringList lengths;
  for (const int axis : job.transform().axes) {
    samples << say("{} {:.2f}", axisLabel(job.calibration(), axis), shift.samples[axis] + 0.0);
    const AxisScale scale = handyScale(job.calibration()[axis]);
    if (scale.spacing)
      lengths << say("{} {}", number(shift.samples[axis] * *scale.spacing, 3), unitName(scale.unit));
  }
  return say("Shift: {} px", samples.join(", ")) +
         (lengths.isEmpty() ? "" : say("\nwhich is {}", lengths.join(", ")));
}

}  // namespace

ComparePanel::ComparePanel(Session& session)
    : AnalysisPanel(session, "Comparing"),
      correlation_(pushButton("Correlation", "openCorrelation", "Open the two files' cross-correlation",
                              [this] { session_.openCorrelation(*session_.current(), *other()); })),
      csv_(csvButton("fsc", [this] { return toTable(*curve_); })),
      figure_(figureButton("fsc", plot_)) {
  note_->setAlignment(Qt::AlignTop);
  others_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QFormLayout* form = compactForm();
  form->addRow("With", others_);
  auto* controls = new QVBoxLayout;
  controls->addLayout(form);
  controls->addWidget(note_, 1);
  controls->addLayout(rowOf({correlation_, nullptr, csv_, figure_}));
  arrange(plot_, controls);
  connect(others_, &QComboBox::activated, this, &ComparePanel::refresh);
  connect(plot_, &CurvePlot::pointed, this, [this](int ring) {
    const bool isOnCurve = curve_ && ring >= 0;
    if (isOnCurve)
      emit session_.remarked(say("period {}    correlation {:.4f}",
                                 quantity(1 / curve_->frequency[ring], curve_->unit),
                                 curve_->correlation[ring]));
    point([&](Findings& findings) {
      findings.ringFrequency = isOnCurve ? std::optional(curve_->frequency[ring]) : std::nullopt;
      if (isOnCurve) findings.ringUnit = curve_->unit;
    });
  });
}

void ComparePanel::measure() {
  const Document* document = session_.current();
  Choices choices;
  QVariant chosen = other() != document && other() != nullptr ? others_->currentData() : QVariant();
  for (const auto& each : session_.documents()) {
    if (each.get() == document) continue;
    choices.emplace_back(each->source().name, each->dataId());
    if (chosen.isNull() && document != nullptr &&
        each->job().data().shape() == document->job().data().shape())
      chosen = each->dataId();
  }
  showChoices(*others_, choices, chosen);
  others_->setEnabled(!choices.empty());
  if (document == nullptr || other() == nullptr)
    return withdraw("Open two files of the same scene to get their resolution and shift.");
  ask({document, other()}, {},
      [this, job = document->job(), asRead = other()->job().data()](Engine& engine,
                                                                    const Progress& progress) -> Answer {
        const Array second = inAxisOrderOf(asRead, job.data(), progress);
        const ShellCorrelation curve = shellCorrelation(engine, job, second, progress);
        return [this, job, curve, shift = measureShift(engine, job, second, progress)] {
          showComparison(job, curve, shift);
        };
      });
}

void ComparePanel::clear(const QString& reason) {
  curve_.reset();
  plot_->setChart({});
  note_->setText(reason);
  for (QPushButton* button : {correlation_, csv_, figure_}) button->setEnabled(false);
}

void ComparePanel::showComparison(const Job& job, const ShellCorrelation& curve, const Shift& shift) {
  curve_ = curve;
  const std::string unit = shownUnit(job, curve.unit);
  const double factor = unitFactor(curve.unit, unit).value_or(1);
  std::vector<double> frequency = curve.frequency;
  for (double& value : frequency) value /= factor;
  const auto level = [&](double value) { return std::vector<double>(frequency.size(), value); };
  std::vector<double> correlation = curve.correlation;
  correlation.front() = NAN;  // Zero frequency says nothing about resolution.
  plot_->setChart({.xLabel = say("Frequency (cycles/{})", unitName(unit)),
                   .yLabel = job.transform().axes.size() > 2 ? "Shell correlation" : "Ring correlation",
                   .curves = {{{}, frequency, correlation},
                              {"0.143", frequency, level(0.143), 1, Qt::DashLine},
                              {"0.5", frequency, level(0.5), 2, Qt::DashLine},
                              {"half-bit", frequency, curve.halfBit, 3, Qt::DashLine}}});
  QStringList lines;
  for (const auto& [threshold, period] : curve.resolutions) {
    lines << say("Resolution at {}: {}", threshold,
                 period ? quantity(*period * factor, unit) : "never crossed");
  }
  note_->setText((lines << shiftText(job, shift)).join('\n'));
  for (QPushButton* button : {correlation_, csv_, figure_}) button->setEnabled(true);
}

}  // namespace fscope::ui
