#include "ui/panels/compare_panel.h"

#include <QScrollArea>
#include <QSizePolicy>

#include "core/methods/base/measuring.h"
#include "ui/model/quantities.h"
#include "ui/panels/report_display.h"

namespace fscope::ui {
namespace {

QString shiftText(const Job& job, const std::vector<double>& shift) {
  QStringList samples;
  QStringList lengths;
  for (const int axis : job.transform().axes) {
    samples << say("{} {:.2f}", axisLabel(job.calibration(), axis), shift[axis] + 0.0);
    const AxisScale scale = axisScale(job.calibration()[axis]);
    if (scale.spacing) lengths << say("{} {}", number(shift[axis] * *scale.spacing, 3), unitName(scale.unit));
  }
  return say("Shift: {} px", samples.join(", ")) +
         (lengths.isEmpty() ? "" : say("\nwhich is {}", lengths.join(", ")));
}

}  // namespace

ComparePanel::ComparePanel(Session& session)
    : AnalysisPanel(session, "Comparing"),
      correlation_(pushButton("Correlation", "openCorrelation", "Open the two files' cross-correlation",
                              [this] {
                                session_.deriver().derive(
                                    {methodNamed("correlate"), {session_.current()->id(), other()->id()}});
                              })),
      sharpened_(pushButton("Sharpened", "openSharpened",
                            "Open the mean of the two, weighted by this curve and sharpened",
                            [this] { session_.deriver().derive(correlationOfShells()); })),
      command_(commandButton("fsc", [this] { return correlationOfShells(); })),
      csv_(csvButton("fsc", [this] { return curve_->table.value(); })),
      figure_(figureButton("fsc", plot_)) {
  note_->setAlignment(Qt::AlignTop);
  connect(others_, &QComboBox::activated, this, [this] { chosenId_ = others_->currentData().toInt(); });
  for (QComboBox* box : {others_, masks_}) {
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(box, &QComboBox::activated, this, &ComparePanel::refresh);
  }
  QFormLayout* form = compactForm();
  form->addRow("With", others_);
  form->addRow("Mask", masks_);
  auto* controls = new QVBoxLayout;
  controls->addLayout(form);
  controls->addStretch();
  controls->addLayout(rowOf({correlation_, sharpened_, nullptr}));
  controls->addLayout(rowOf({nullptr, command_, csv_, figure_}));
  auto* results = new QWidget;
  QHBoxLayout* row = rowOf({plot_, scrolling(note_)});
  row->setStretch(0, 3);
  row->setStretch(1, 2);
  results->setLayout(row);
  arrange(results, controls);
  connect(plot_, &CurvePlot::pointed, this, [this](int ring) {
    const auto frequency =
        curve_ && ring >= 0 ? std::optional(plot_->chart().curves.front().x[ring]) : std::nullopt;
    if (frequency)
      emit session_.remarked(say("period {}    correlation {:.4f}", quantity(1 / *frequency, unit_),
                                 curve_->table->numbers("correlation")[ring]));
    point([&](Findings& findings) {
      findings.ringFrequency = frequency;
      findings.ringUnit = unit_;
    });
  });
}

Derivation ComparePanel::correlationOfShells() const {
  return {methodNamed("fsc"), {session_.current()->id(), other()->id(), masks_->currentData().toInt()}};
}

void ComparePanel::measure() {
  const Document* document = session_.current();
  Choices choices;
  QVariant chosen =
      session_.find(chosenId_) != document && session_.find(chosenId_) != nullptr ? chosenId_ : QVariant();
  const bool wasChosen = !chosen.isNull();
  for (const auto& each : session_.documents()) {
    if (each.get() == document) continue;
    choices.emplace_back(each->origin().name, each->id());
    if (wasChosen || document == nullptr || each->job().data().shape() != document->job().data().shape())
      continue;
    if (chosen.isNull() || !looksLikeAMask(each->job().data())) chosen = each->id();
  }
  showChoices(*others_, choices, chosen);
  others_->setEnabled(!choices.empty());
  std::erase_if(choices, [&](const auto& choice) { return choice.second == others_->currentData(); });
  choices.emplace(choices.begin(), "none", 0);
  showChoices(
      *masks_, choices,
      mask() != nullptr && mask() != document && mask() != other() ? masks_->currentData() : QVariant(0));
  if (document == nullptr || other() == nullptr)
    return withdraw("Open two files of the same scene to get their resolution and shift.");
  const MethodInputs inputs{document->job(), {other()->job().data()}};
  MethodInputs masked = inputs;
  if (mask() != nullptr) masked.others.push_back(mask()->job().data());
  ask(Identity::of(document->id(), other()->id()),
      {{methodNamed("fsc"), masked}, {methodNamed("correlate"), inputs}},
      [this, job = document->job()](const std::vector<Report>& reports) {
        showComparison(job, reports[0], reports[1]);
      });
}

void ComparePanel::clear(const QString& reason) {
  curve_.reset();
  plot_->setChart({});
  note_->setText(reason);
  for (QPushButton* button : {correlation_, sharpened_, command_, csv_, figure_}) button->setEnabled(false);
}

void ComparePanel::showComparison(const Job& job, const Report& curve, const Report& shift) {
  curve_ = curve;
  const Report shown = inShownUnits(curve, job);
  unit_ = shown.get<std::string>("unit");
  Chart chart = chartOf(shown);
  chart.yLabel = job.transform().axes.size() > 2 ? "Shell correlation" : "Ring correlation";
  for (Curve& each : chart.curves) {
    const Report::Value* crossing = shown.find("resolution/" + each.name.toStdString());
    if (const auto* period = crossing != nullptr ? std::get_if<double>(&crossing->data) : nullptr)
      each.name += say(" at {}", quantity(*period, unit_, 3));
  }
  chart.curves.front().y.front() = NAN;  // Zero frequency says nothing about resolution.
  plot_->setChart(chart);
  QStringList lines = linesOf(shown) << shiftText(job, shift.get<std::vector<double>>("shift"))
                                     << say("Its confidence: {:.2f}", shift.get<double>("confidence"));
  for (const std::string& notice : shift.notices) lines << sentence(notice);
  note_->setText(lines.join('\n'));
  for (QPushButton* button : {correlation_, sharpened_, command_, csv_, figure_}) button->setEnabled(true);
}

}  // namespace fscope::ui
