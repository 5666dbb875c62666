#include "ui/panels/measure_panel.h"

#include <QSizePolicy>

#include "ui/model/quantities.h"
#include "ui/model/typed_numbers.h"
#include "ui/panels/report_display.h"

namespace fscope::ui {
namespace {

constexpr const char* measuringHelp =
    "Ruler (U) gives a length, a profile and a period.\nPick (I) measures a spot, or follows a pixel.\nNamed "
    "region (A) gives a mean and a deviation.";

}  // namespace

MeasurePanel::MeasurePanel(Session& session)
    : AnalysisPanel(session, "Measuring by hand"),
      name_(makeField("probeName", "Its name in the table",
                      [this](const std::string& typed) { session_.prober().rename(text(typed)); })),
      width_(makeField("probeWidth", "The samples across a ruler that its profile is averaged over",
                       [this](const std::string& typed) { session_.prober().setWidth(readCount(typed)); })),
      known_(makeField(
          "knownLength", "Type a ruler's true length, or a spot's period, to calibrate the image",
          [this](const std::string& typed) {
            if (!typed.empty())
              std::apply(std::bind_front(&Prober::calibrate, &session_.prober()), readQuantity(typed));
          })),
      record_(pushButton("Record", "recordProbe", "Measure it in this slice, and add the row",
                         [this] { session_.attemptHere([this] { session_.prober().record(); }); })),
      remove_(pushButton("Remove", "removeProbe", "Take it off the picture. Its rows stay.",
                         [this] { session_.prober().remove(); })),
      csv_(csvButton("probe",
                     [this] {
                       Table both;
                       for (const Report& curve : curves_)
                         std::ranges::copy(curve.table->columns, std::back_inserter(both.columns));
                       return both;
                     })),
      figure_(figureButton("probe", plots_[0])) {
  Logbook& logbook = session.prober().logbook();
  const auto forget = [this, &logbook] {
    const std::vector<int> rows = table_->chosenRows();
    table_->chooseRows({});
    logbook.remove(rows);
  };
  tableButtons_ = {
      pushButton("Copy", "copyResults", "Copy the chosen rows, or all", [this] { table_->copy(); }),
      csvButton("results", [&logbook] { return logbook.table(); }),
      pushButton("Delete rows", "deleteResults", "Delete the chosen rows of the table", forget)};
  csv_->setText("Curve…");
  known_->setPlaceholderText("such as 5 nm");
  width_->setMaximumWidth(48);
  probes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  note_->setAlignment(Qt::AlignCenter);

  curveBox_->setLayout(rowOf({plots_[0], plots_[1], note_}));
  curveBox_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  for (CurvePlot* plot : plots_) plot->setMinimumWidth(100);
  table_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  auto* results = new QWidget;
  QHBoxLayout* row = rowOf({table_, curveBox_});
  for (const int stretched : {0, 1}) row->setStretch(stretched, 1);
  results->setLayout(row);

  auto* controls = new QVBoxLayout;
  QHBoxLayout* choice = rowOf({probes_, name_});
  for (const int stretched : {0, 1}) choice->setStretch(stretched, 1);
  controls->addLayout(choice);
  controls->addLayout(rowOf({plainLabel("Width"), width_, plainLabel("Known"), known_}));
  controls->addLayout(rowOf({record_, remove_, nullptr, csv_, figure_}));
  controls->addStretch();
  controls->addLayout(
      rowOf({plainLabel("Table"), nullptr, tableButtons_[0], tableButtons_[1], tableButtons_[2]}));
  arrange(results, controls);

  connect(probes_, &QComboBox::activated, this,
          [this](int probe) { session_.changeView([&](ViewState& view) { view.chosenProbe = probe; }); });
  connect(&logbook, &Logbook::changed, this, &MeasurePanel::showResults);
  connect(table_, &TableView::choiceChanged, this,
          [this] { tableButtons_.back()->setEnabled(!table_->chosenRows().empty()); });
  showResults();
}

ValueField* MeasurePanel::makeField(const QString& name, const QString& tip,
                                    const ValueField::Receiver& act) {
  return new ValueField(name, tip,
                        [this, act](const std::string& typed) { session_.attemptHere([&] { act(typed); }); });
}

void MeasurePanel::showResults() {
  const int rows = table_->model()->rowCount();
  table_->showTable(session_.prober().logbook().table());
  if (table_->model()->rowCount() > rows) table_->scrollToBottom();
  for (QPushButton* button : tableButtons_) button->setEnabled(table_->model()->rowCount() > 0);
  tableButtons_.back()->setEnabled(!table_->chosenRows().empty());
  if (curves_.empty()) showCurves({});
}

void MeasurePanel::showProbes() {
  const Probe* chosen = session_.prober().chosen();
  Choices choices;
  for (const Probe& probe : chosen != nullptr ? session_.current()->view().probes : std::vector<Probe>())
    choices.emplace_back(probe.name, static_cast<int>(choices.size()));
  showChoices(*probes_, choices, chosen != nullptr ? session_.current()->view().chosenProbe : 0);
  for (QWidget* control : std::initializer_list<QWidget*>{probes_, name_, record_, remove_})
    control->setEnabled(chosen != nullptr);
  const bool isRuler = chosen != nullptr && chosen->kind == Probe::Kind::Ruler;
  name_->showValue(chosen != nullptr ? chosen->name : QString());
  width_->showValue(isRuler ? QString::number(chosen->width) : QString());
  width_->setEnabled(isRuler && chosen->axes[0] >= 0);
  known_->setEnabled(isRuler || (chosen != nullptr && chosen->kind == Probe::Kind::Spot));
}

void MeasurePanel::measure() {
  showProbes();
  const Document* document = session_.current();
  const Probe* chosen = session_.prober().chosen();
  auto place = chosen != nullptr ? placeOf(*chosen, document->job(), document->view()) : std::nullopt;
  const bool hasCourse = place && chosen->kind == Probe::Kind::Pixel && document->job().data().rank() > 2;
  if (!hasCourse && !(place && chosen->kind == Probe::Kind::Ruler)) return withdraw(measuringHelp);

  const Job& job = document->job();
  // The first axis off the plane is the one that counts frames.
  int along = 0;
  while (along == place->plane.rowAxis || along == place->plane.columnAxis) ++along;
  if (hasCourse) place->plane.position[along] = 0;
  ask(Identity::of(document->id(), chosen->kind),
      Identity::of(identityOf(job, place->plane.layer), job.calibration(), *chosen, place->plane),
      [this, job, place = *place, along, hasCourse, width = chosen->width](
          Engine& engine, const Progress& progress) -> Answer {
        std::vector<Report> curves{
            hasCourse ? courseAt(engine, job, place.plane.layer, place.sample(), along, progress)
                      : profileBetween(engine, job, place.plane, place.from, place.to, width, progress)};
        if (hasCourse && curves.front().table->rows() > 1)
          curves.push_back(spectrumOfCourse(engine, curves.front(), progress));
        const AxisScale& scale = job.calibration()[hasCourse ? along : place.plane.columnAxis];
        for (Report& curve : curves) curve = inUnit(curve, axisScale(scale).unit);
        return [this, curves] { showCurves(curves); };
      });
}

void MeasurePanel::clear(const QString& reason) {
  note_->setText(reason);
  showCurves({});
}

void MeasurePanel::showCurves(const std::vector<Report>& curves) {
  curves_ = curves;
  for (std::size_t at = 0; at < plots_.size(); ++at) {
    plots_[at]->setChart(at < curves.size() ? chartOf(curves[at]) : Chart());
    plots_[at]->setVisible(at < curves.size());
  }
  note_->setVisible(curves.empty());
  curveBox_->setVisible(!curves.empty() || note_->text() != measuringHelp ||
                        table_->model()->rowCount() == 0);
  for (QPushButton* button : {csv_, figure_}) button->setEnabled(!curves.empty());
}

}  // namespace fscope::ui
