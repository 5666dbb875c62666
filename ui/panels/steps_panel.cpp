#include "ui/panels/steps_panel.h"

#include <QListWidgetItem>
#include <QSignalBlocker>
#include <QSizePolicy>

#include "ui/model/mask_units.h"
#include "ui/panels/step_editor.h"

namespace fscope::ui {
namespace {

/// This many cycles per pixel along the last transformed axis, or along the one `back` before it.
std::vector<double> frequencyAlong(const Job& job, std::size_t back, double cycles) {
  std::vector<double> vector(job.transform().axes.size());
  vector[vector.size() - 1 - back] = cycles;
  return vector;
}

Operation firstLattice(const Job& job) {
  LatticeStep lattice{.unit = "px"};
  for (std::size_t back = 0; back < std::min<std::size_t>(3, job.transform().axes.size()); ++back)
    lattice.vectors.push_back(frequencyAlong(job, back, 0.125));
  return lattice;
}

Operation middleRegion(const Job& job) {
  RegionStep region;
  for (int axis = job.transform().axes.front(); axis < job.data().rank(); ++axis) {
    const Index length = job.data().shape()[axis];
    const Index margin = job.transform().transforms(axis) ? length / 4 : 0;
    region.ranges.push_back({margin, length - margin});
  }
  return region;
}

Operation firstAverage(const Job& job) {
  Index shortest = 512;
  for (const int axis : job.transform().axes)
    shortest = std::min(shortest, job.transform().region[axis].length());
  return AverageStep{
      static_cast<Index>(std::bit_floor(static_cast<std::size_t>(std::max<Index>(2, shortest / 2)))), true};
}

/// A fiftieth of the range of some of the samples.
Operation firstThreshold(const Job& job) {
  const Array& data = job.data();
  Interval span{HUGE_VAL, -HUGE_VAL};
  for (Index at = 0; at < data.size(); at += data.size() / 4001 + 1)
    span = {std::min(span.low, data.at(at).real()), std::max(span.high, data.at(at).real())};
  return ThresholdStep{(span.high - span.low) / 50};
}

/// In a length where the data have one, so that the ring is round.
Operation ringOfPixels(const Job& job, const RingStep& ring) { return inUnit(ring, job, lengthUnit(job)); }

}  // namespace

StepsPanel::StepsPanel(Session& session, PictureFeed& feed)
    : session_(session),
      feed_(feed),
      delete_(pushButton("Delete", "deleteStep", "Delete the selected step (Del)",
                         [this] { session_.current()->deleteSelectedStep(); })) {
  list_->setMinimumHeight(60);
  list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setFocusPolicy(Qt::TabFocus);
  add_->setFocusPolicy(Qt::TabFocus);
  add_->setMenu(new QMenu(add_));
  fillStepMenu(*add_->menu(), session);
  report_->setToolTip(
      "The energy that is kept, without zero frequency, and the result's peak signal-to-noise ratio against "
      "the input");
  QVBoxLayout* layout = panelLayout(this);
  report_->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
  layout->addWidget(list_, 5);
  layout->addLayout(rowOf({add_, delete_, nullptr, removed_}));
  layout->addWidget(new StepEditor(session), 6);
  layout->addWidget(report_);
  connect(list_, &QListWidget::currentRowChanged, this,
          [this](int row) { session_.current()->selectStep(row); });
  connect(list_, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
    session_.changeRecipe([&](Recipe& recipe) {
      if (list_->row(item) < std::ssize(recipe.steps))
        recipe.steps[list_->row(item)].enabled = item->checkState() == Qt::Checked;
    });
  });
  connect(removed_, &QCheckBox::clicked, this,
          [this](bool on) { session_.changeView([&](ViewState& view) { view.showRemoved = on; }); });
  connect(&session, &Session::recipeChanged, this, &StepsPanel::showSteps);
  connect(&session, &Session::viewChanged, this, &StepsPanel::showReport);
  connect(&feed, &PictureFeed::filterReported, this, &StepsPanel::showReport);
  showSteps();
}

void StepsPanel::showSteps() {
  const QSignalBlocker quiet(list_);
  const Document* document = session_.current();
  const std::vector<Step> steps = document != nullptr ? document->recipe().steps : std::vector<Step>{};
  while (list_->count() > std::ssize(steps)) delete list_->takeItem(list_->count() - 1);
  for (int row = 0; row < std::ssize(steps); ++row) {
    if (row == list_->count()) list_->addItem(QString());
    list_->item(row)->setText(describe(steps[row].operation, document->job()));
    list_->item(row)->setCheckState(steps[row].enabled ? Qt::Checked : Qt::Unchecked);
  }
  list_->setCurrentRow(document != nullptr ? document->selectedStep() : -1);
  add_->setEnabled(document != nullptr);
  delete_->setEnabled(document != nullptr && document->canDeleteSelectedStep());
  removed_->setEnabled(document != nullptr && document->recipe().hasMasks());
}

void StepsPanel::showReport() {
  removed_->setChecked(session_.current() != nullptr && session_.current()->view().showRemoved);
  const auto& report = feed_.filterReport();
  report_->setText(
      report ? say("Energy kept {:.2f} %\nPSNR {} dB", 100 * report->energyKept, number(report->psnr, 3))
             : QString());
}

void fillStepMenu(QMenu& menu, Session& session) {
  const auto offer = [&](const QString& caption, Operation (*make)(const Job&)) {
    menu.addAction(caption, &session,
                   [&session, make] {
                     if (Document* document = session.current()) document->addStep(make(document->job()));
                   })
        ->setObjectName("add-" + caption.toLower().replace(' ', '-'));
  };
  offer("Low pass", [](const Job& job) { return ringOfPixels(job, {.shortest = 8}); });
  offer("High pass", [](const Job& job) { return ringOfPixels(job, {.longest = 32}); });
  offer("Band pass", [](const Job& job) { return ringOfPixels(job, {4, 32}); });
  offer("Spot", [](const Job& job) { return Operation(SpotStep{frequencyAlong(job, 0, 0.125), "px"}); });
  offer("Wedge", [](const Job&) { return Operation(WedgeStep{}); });
  offer("Lattice", firstLattice);
  menu.addSeparator();
  offer("Keep largest", [](const Job&) { return Operation(KeepLargestStep{}); });
  offer("Threshold", firstThreshold);
  menu.addSeparator();
  offer("Region", middleRegion);
  offer("Average tiles", firstAverage);
  offer("Read as a spectrum", [](const Job&) { return Operation(InverseStep{}); });
}

}  // namespace fscope::ui
