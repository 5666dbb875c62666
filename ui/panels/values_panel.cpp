#include "ui/panels/values_panel.h"

#include <numeric>

#include "ui/model/quantities.h"
#include "ui/model/typed_numbers.h"
#include "ui/plots/scene_painting.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {
namespace {

constexpr Index mostValuesAlong = 32;

Range middleOf(Range range) {
  const Index begin = range.begin + std::max<Index>(0, range.length() - mostValuesAlong) / 2;
  return {begin, std::min(range.end, begin + mostValuesAlong)};
}

double partOf(std::complex<double> value, Part part) {
  switch (part) {
    case Part::Magnitude: return std::abs(value);
    case Part::Power: return std::norm(value);
    case Part::Phase: return std::arg(value);
    case Part::Imag: return value.imag();
    default: return value.real();
  }
}

/// In single precision, the digits after the seventh say nothing.
double significant(double value, const Job& job, Layer layer) {
  const bool isExact =
      job.transform().precision == Precision::Double || (layer == Layer::Image && std::round(value) == value);
  return isExact || !std::isnormal(value) ? value : readNumber(number(value, 7));
}

}  // namespace

ValuesPanel::ValuesPanel(Session& session, const ViewGrid& grid)
    : AnalysisPanel(session, "Reading values"),
      grid_(grid),
      copy_(pushButton("Copy", "copyValues", "Copy the chosen rows, or all", [this] { table_->copy(); })),
      csv_(csvButton("values", [this] { return values_; })) {
  note_->setAlignment(Qt::AlignTop);
  auto* controls = new QVBoxLayout;
  controls->addWidget(note_, 1);
  controls->addLayout(rowOf({nullptr, copy_, csv_}));
  arrange(table_, controls);
  connect(&grid, &ViewGrid::synced, this, &ValuesPanel::refresh);
  connect(&grid, &ViewGrid::activated, this, &ValuesPanel::refresh);
}

void ValuesPanel::measure() {
  if (session_.current() == nullptr) return withdraw("Open a file to see its values.");
  const Pane* pane = grid_.lastClicked();
  if (pane == nullptr) return;
  const Job& job = pane->document()->job();
  const ViewState& view = pane->document()->view();
  const Plane plane = planeOf(job, view, pane->role(), pane->cut());
  if (plane.camera || plane.projectAxis)
    return withdraw("Values are those of a slice. Switch 3-D and the projection off.");
  PictureRequest request = framingIn({.plane = plane, .viewport = view.*viewportOf(job, view, pane->role())},
                                     {{}, pane->scene().leaderRoom.value_or(pane->room())})
                               .request(HUGE_VAL);
  request = requestsFor(job, view, pane->role(), request).front();
  const Range rows = middleOf(request.rows), columns = middleOf(request.columns);
  const bool isStoredPart =
      plane.layer == Layer::Spectrum && fixedPart(job) != Part::Complex && !job.transform().isAveraged();
  const Part part = isStoredPart ? Part::Complex : shadingOf(job, view, pane->role()).part;
  // Bins count from zero frequency, and samples from the image's first.
  const auto indexOf = [](const PlaneAxis& axis, Index position) {
    return position - static_cast<Index>(axis.origin);
  };
  const auto nameOfIndex = [](const PlaneAxis& axis) {
    return QString(axis.name).replace('f', 'k').toStdString();
  };
  const QString note =
      say("{}: the middle {} by {} of what that picture shows. Click, zoom or pan a picture to see others.",
          titleOf(job, view, pane->role(), plane), columns.length(), rows.length());

  ask(Identity::of(pane->document()->id()),
      Identity::of(identityOf(job, plane.layer), plane, rows, columns, part, request.centredPhase),
      [=, this](Engine& engine, const Progress& progress) -> Answer {
        std::vector<Index> labels(rows.length());
        std::iota(labels.begin(), labels.end(), indexOf(plane.row, rows.begin));
        Table table;
        if (!plane.isCurve()) table.columns.push_back({.title = nameOfIndex(plane.row), .cells = labels});
        std::vector<std::vector<Index>> samples;
        for (Index column = columns.begin; column < columns.end; ++column) {
          for (Index row = rows.begin; row < rows.end; ++row)
            samples.push_back(sampleAt(plane, {static_cast<double>(column), static_cast<double>(row)}));
        }
        const auto values = engine.valuesAt(job, plane.layer, samples, request.centredPhase, progress);
        auto value = values.begin();
        for (Index column = columns.begin; column < columns.end; ++column) {
          std::vector<double> cells(rows.length());
          for (double& cell : cells) cell = significant(partOf(*value++, part), job, plane.layer);
          table.columns.push_back(
              {.title = fmt::format("{} {}", nameOfIndex(plane.column), indexOf(plane.column, column)),
               .cells = cells});
        }
        return [this, table, note] { showValues(table, note); };
      });
}

void ValuesPanel::clear(const QString& reason) { showValues({}, reason); }

void ValuesPanel::showValues(const Table& values, const QString& note) {
  values_ = values;
  table_->showTable(values);
  note_->setText(note);
  for (QPushButton* button : {copy_, csv_}) button->setEnabled(!values.columns.empty());
}

}  // namespace fscope::ui
