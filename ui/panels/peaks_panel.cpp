#include "ui/panels/peaks_panel.h"

#include <fmt/ranges.h>

#include <QScrollArea>
#include <numeric>

#include "ui/model/quantities.h"
#include "ui/model/typed_numbers.h"
#include "ui/model/view_place.h"
#include "ui/panels/report_display.h"

namespace fscope::ui {

PeaksPanel::PeaksPanel(Session& session)
    : AnalysisPanel(session, "Finding peaks"),
      remove_(pushButton("Remove", "removePeaks", "Add a spot that removes each chosen peak",
                         [this] { addSpots(false); })),
      keep_(pushButton("Keep", "keepPeaks", "Add a spot that keeps each chosen peak",
                       [this] { addSpots(true); })),
      lattice_(pushButton("Lattice", "keepLattice", "Add a mask that keeps the lattice of two peaks",
                          [this] { addLattice(); })),
      csv_(csvButton("peaks", [this] { return found_; })),
      command_(commandButton("peaks", [this] { return Derivation{method(), {session_.current()->id()}}; })),
      known_(new ValueField("knownSpacing", "Type the true period of the chosen peak to calibrate the image",
                            [this](const std::string& typed) { calibrate(typed); })) {
  count_->setRange(1, 500);
  count_->setValue(20);
  count_->setSingleStep(10);
  count_->setKeyboardTracking(false);
  sensitivity_->setRange(0.2, 3);
  sensitivity_->setDecimals(1);
  sensitivity_->setValue(1);
  sensitivity_->setSingleStep(0.1);
  sensitivity_->setKeyboardTracking(false);
  connect(sensitivity_, &QDoubleSpinBox::valueChanged, this, &PeaksPanel::refresh);
  known_->setPlaceholderText("0.235 nm");
  note_->setAlignment(Qt::AlignTop);
  auto* controls = new QVBoxLayout;
  controls->addLayout(
      rowOf({plainLabel("Strongest"), count_, nullptr, plainLabel("Sensitivity"), sensitivity_}));
  controls->addLayout(rowOf({remove_, keep_, lattice_}));
  controls->addLayout(rowOf({plainLabel("Known"), known_, command_, csv_}));
  controls->addWidget(scrolling(note_), 1);
  arrange(table_, controls);
  connect(count_, &QSpinBox::valueChanged, this, &PeaksPanel::refresh);
  connect(table_, &TableView::choiceChanged, this, [this] {
    const std::vector<int> rows = table_->chosenRows();
    point([&](Findings& findings) { findings.chosenPeaks = rows; });
    if (rows.empty() || !job_) return;
    session_.changeView([&](ViewState& view) {
      moveToBins(view, *job_, job_->binsOf(spotAt(peaks_[rows.back()], *job_).centre, "px"));
    });
  });
  connect(&session, &Session::viewChanged, this, [this] {
    if (session_.current() == nullptr || peaks_.empty()) return;
    table_->chooseRows(session_.current()->findings().chosenPeaks);
    showChoice();
  });
}

Method PeaksPanel::method() const {
  return methodNamed("peaks")
      .with("count", std::to_string(count_->value()))
      .with("sensitivity", number(sensitivity_->value()));
}

void PeaksPanel::measure() {
  const Document* document = session_.current();
  if (document == nullptr) return withdraw("Open a file to find its peaks.");
  ask(Identity::of(document->id()), {{method(), {document->job()}}},
      [this, job = document->job()](const std::vector<Report>& reports) { showPeaks(job, reports.front()); });
}

void PeaksPanel::clear(const QString& reason) {
  job_.reset();
  peaks_.clear();
  table_->showTable({});
  showChoice();
  note_->setText(reason);
  point([](Findings& findings) {
    findings.peaks.clear();
    findings.chosenPeaks.clear();
  });
}

void PeaksPanel::showPeaks(const Job& job, const Report& report) {
  peaks_ = peaksIn(report);
  if (peaks_.empty())
    return clear("No peak stands out of the background. The Pick tool measures any spot, however weak.");
  job_ = job;
  found_ = report.table.value();
  const Table shown = inShownUnits(report, job).table.value();
  std::vector<Index> numbers;
  std::vector<std::string> errors, angles, amplitudes, widths, bins;
  std::vector<double> frequencies;
  for (const Peak& peak : peaks_) {
    frequencies.push_back(1 / shown.numbers("period")[numbers.size()]);
    errors.push_back(number(shown.numbers("period_error")[numbers.size()], 2));
    widths.push_back(number(peak.width, 3));
    numbers.push_back(std::ssize(numbers) + 1);
    angles.push_back(degrees(peak.frequency.angle, 2));
    amplitudes.push_back(number(peak.amplitude));
    std::vector<double> rounded = peak.frequency.bin;
    for (double& bin : rounded) bin = std::round(bin * 100) / 100 + 0.0;  // Adding 0 drops the sign of -0.
    bins.push_back(fmt::format("{:.2f}", fmt::join(rounded, ", ")));
  }
  Table listed{
      .columns = {
          {.title = "#", .cells = numbers},
          shown.column("period"),
          {.title = "angle", .unit = "degrees", .cells = angles},
          {.title = "amplitude", .cells = amplitudes},
          {.title = "frequency", .unit = reciprocalUnit(shown.column("period").unit), .cells = frequencies},
          {.title = "bin", .cells = bins},
          {.title = "width", .unit = "bins", .cells = widths}}};
  if (job.transform().axes.size() > 2)
    listed.columns.insert(listed.columns.begin() + 3, shown.column("elevation"));
  listed.columns.insert(listed.columns.begin() + 2, {.title = "± 1σ", .cells = errors});
  table_->showTable(listed);
  point([&](Findings& findings) {
    findings.peaks = report.marks;
    std::erase_if(findings.chosenPeaks, [&](int row) { return row >= std::ssize(peaks_); });
  });
  showChoice();
}

std::vector<int> PeaksPanel::rowsToUse() const {
  std::vector<int> rows = table_->chosenRows();
  if (!rows.empty()) return rows;
  rows.resize(peaks_.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::optional<std::pair<int, int>> PeaksPanel::latticeRows() const {
  const std::vector<int> rows = rowsToUse();
  for (const int row : rows) {
    const Frequency& first = peaks_[rows.front()].frequency;
    const Frequency& second = peaks_[row].frequency;
    const double cosine =
        std::inner_product(first.cycles.begin(), first.cycles.end(), second.cycles.begin(), 0.0) /
        (first.radius * second.radius);
    if (std::abs(cosine) < 0.999) return std::pair(rows.front(), row);
  }
  return std::nullopt;
}

ExplainingLattice PeaksPanel::explainingLattice() const {
  const auto [first, second] = latticeRows().value();
  return latticeExplaining(peaks_[first], peaks_[second], peaks_);
}

void PeaksPanel::showChoice() {
  const std::size_t chosen = table_->chosenRows().size();
  const auto pair = latticeRows();
  const bool canMask = job_ && job_->canInvert();
  remove_->setText(chosen > 0 ? say("Remove {}", chosen) : "Remove all");
  keep_->setText(chosen > 0 ? say("Keep {}", chosen) : "Keep all");
  for (QPushButton* button : {remove_, keep_}) button->setEnabled(canMask);
  lattice_->setEnabled(canMask && pair);
  for (QPushButton* button : {command_, csv_}) button->setEnabled(job_.has_value());
  known_->setEnabled(job_ && chosen == 1);
  if (!pair)
    return note_->setText(
        "Choose a peak to calibrate by it, or with Ctrl two in different directions for their lattice.");
  const ExplainingLattice found = explainingLattice();
  const auto cellOf = [this](const Lattice& lattice) {
    const std::string unit = shownUnit(*job_, lattice.unit);
    const double factor = unitFactor(lattice.unit, unit).value_or(1);
    return say("a = {}, b = {}, at {:.2f}°", quantity(lattice.lengthA * factor, unit),
               quantity(lattice.lengthB * factor, unit), lattice.angle);
  };
  const Lattice own = latticeOf(peaks_[pair->first], peaks_[pair->second]);
  QStringList lines{say("Lattice of peaks {} and {}, {:.2f}° apart:", pair->first + 1, pair->second + 1,
                        own.reciprocalAngle),
                    cellOf(own)};
  if (found.cells > 1)
    lines << say("The other peaks need a superlattice of {} cells:", found.cells)
          << cellOf(latticeOf(found.first, found.second));
  if (found.unexplained > 0) lines << say("It misses {} of the other strong peaks.", found.unexplained);
  note_->setText(lines.join('\n'));
}

void PeaksPanel::addSpots(bool keep) {
  std::vector<SpotStep> spots;
  for (const int row : rowsToUse()) spots.emplace_back(spotAt(peaks_[row], *job_)).style.keep = keep;
  session_.current()->addSpots(spots);
}

void PeaksPanel::addLattice() {
  const ExplainingLattice found = explainingLattice();
  session_.current()->addStep(
      LatticeStep{{spotAt(found.first, *job_).centre, spotAt(found.second, *job_).centre}, "px"});
}

void PeaksPanel::calibrate(const std::string& typed) {
  if (!job_ || typed.empty()) return;
  session_.changeRecipe([&](Recipe& recipe) {
    auto [period, unit] = readQuantity(typed);
    if (unit.empty()) unit = lengthUnit(*job_);
    if (!isLengthUnit(unit)) fail("give the spacing with its unit, such as 0.235 nm");
    recipe.input.read.spacing = calibrateByPeak(*job_, peaks_[rowsToUse().front()], period, unit);
  });
}

}  // namespace fscope::ui
