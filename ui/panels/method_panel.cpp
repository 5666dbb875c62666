#include "ui/panels/method_panel.h"

#include <QScrollArea>
#include "ui/model/pointing.h"
#include "ui/panels/method_fields.h"
#include "ui/panels/report_display.h"

namespace fscope::ui {
namespace {

/// The document's own parameters for a method of that kind, or null.
const Method* keptBy(const Document& document, const Method& kind) {
  for (const std::vector<Method>* kept : {&document.view().methods, &document.recipe().methods}) {
    if (const auto found = std::ranges::find(*kept, kind.name(), &Method::name); found != kept->end())
      return &*found;
  }
  return nullptr;
}

}  // namespace

MethodPanel::MethodPanel(Session& session, const std::function<void()>& dismiss)
    : AnalysisPanel(session, "Measuring"),
      spots_(pushButton("Pick spots", "methodSpots", "Then click them in the spectrum, and drag them there",
                        [this] { session_.setTool(pickTool); })),
      box_(pushButton("Draw box", "methodBox", "Then drag it on the image",
                      [this] { session_.setTool(*boxTool_); })),
      map_(new MapControls(session)),
      form_(new Form(
          "method",
          [this](const std::function<void()>& change, const QString&) {
            const Derivation before = work();
            const bool isValid = session_.attempt([&] {
              change();
              work().method.body().check();
            });
            if (!isValid) work() = before;
            remember();
            refresh();
          },
          4)),
      open_(pushButton("Open image", "methodOpen", "Open the image as a file that follows this one",
                       [this, dismiss] {
                         session_.deriver().derive(work());
                         dismiss();
                       })),
      command_(commandButton(
          "method", [this] { return work(); }, true)),
      csv_(csvButton("method", [this] { return report_.flattened(); })),
      figure_(figureButton("method", plot_)) {
  for (Method method : allMethods()) {
    if (!shows(method)) continue;
    methods_->addItem(text(method.info().about.title), text(method.name()));
    works_.push_back({method, std::vector<int>(1 + method.otherInputs().size())});
  }
  note_->setAlignment(Qt::AlignTop);
  table_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  auto* results = new QWidget;
  QHBoxLayout* row = rowOf({plot_, table_, scrolling(note_), map_});
  for (const int stretched : {0, 1}) row->setStretch(stretched, 3);
  row->setStretch(2, 2);
  results->setLayout(row);
  auto* controls = new QVBoxLayout;
  controls->addLayout(rowOf({methods_, spots_, box_}));
  controls->addWidget(form_);
  controls->addStretch();
  views_->setMinimumContentsLength(14);
  controls->addLayout(rowOf({views_, nullptr, open_, command_, csv_, figure_}));
  arrange(results, controls);
  connect(methods_, &QComboBox::activated, this, &MethodPanel::choose);
  connect(&session, &Session::replaced, this, [this](int id, int successor) {
    for (Derivation& each : works_) std::ranges::replace(each.parents, id, successor);
  });
  connect(views_, &QComboBox::activated, this, &MethodPanel::showChosenView);
}

void MethodPanel::hideEvent(QHideEvent* event) {
  AnalysisPanel::hideEvent(event);
  if (!isVisible()) map_->giveRoomBack();
}

void MethodPanel::recall(const Document& document) {
  const bool isNewFile = std::exchange(documentId_, document.id()) != document.id();
  if (const auto& kept = document.view().methods; isNewFile && !kept.empty() && shows(kept.back()))
    methods_->setCurrentIndex(methods_->findData(text(kept.back().name())));
  if (std::exchange(methodIndex_, methods_->currentIndex()) == methods_->currentIndex() && !isNewFile) return;
  const Method* own = keptBy(document, work().method);
  if (own != nullptr) work().method = *own;
  for (const Parameter& parameter : work().method.parameters()) {
    if (parameter.spec.pointed == Spec::Pointed::Nothing) continue;
    const std::string value = pointedValue(parameter, document);
    pointed_.try_emplace({document.id(), work().method.name(), parameter.key}, value);
    // Places in another file mean nothing here.
    if (own == nullptr) parameter.read(value);
  }
}

void MethodPanel::remember() {
  session_.changeView([this](ViewState& view) {
    std::erase_if(view.methods, [this](const Method& kept) { return kept.name() == work().method.name(); });
    view.methods.push_back(work().method);
  });
}

void MethodPanel::takePointedValues(const Document& document) {
  bool hasMoved = false;
  for (const Parameter& parameter : work().method.parameters()) {
    if (parameter.spec.pointed == Spec::Pointed::Nothing) continue;
    const std::string value = pointedValue(parameter, document);
    if (std::exchange(pointed_[{document.id(), work().method.name(), parameter.key}], value) == value)
      continue;
    parameter.read(value);
    hasMoved = true;
  }
  if (hasMoved) remember();
}

void MethodPanel::choose(int index) {
  if (session_.current() != nullptr) recall(*session_.current());
  methods_->setCurrentIndex(index);
  refresh();
  remember();
}

bool MethodPanel::shows(const Method& method) { return method.name() != "plan" && method.name() != "bench"; }

void MethodPanel::showMethod(std::string_view name) {
  choose(methods_->findData(text(name)));
  (open_->isVisible() ? static_cast<QWidget*>(open_) : methods_)->setFocus();
}

void MethodPanel::chooseParents() {
  const Document* current = session_.current();
  std::vector<int>& parents = work().parents;
  parents.front() =
      current != nullptr && work().method.info().takes != MethodInfo::Takes::Nothing ? current->id() : 0;
  const std::vector<Parameter> inputs = work().method.otherInputs();
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    int& parent = parents[at + 1];
    if (session_.find(parent) == nullptr) parent = 0;
    for (const auto& document : session_.documents()) {
      if (parent == 0 && inputs[at].spec.isRequired && document.get() != current) parent = document->id();
    }
  }
}

void MethodPanel::measure() {
  const Document* document = session_.current();
  if (document != nullptr) {
    recall(*document);
    takePointedValues(*document);
  }
  chooseParents();
  const auto points = [&](Spec::Pointed what) {
    return std::ranges::count(work().method.parameters(), what,
                              [](const Parameter& each) { return each.spec.pointed; }) > 0;
  };
  spots_->setVisible(points(Spec::Pointed::Spots));
  boxTool_ = points(Spec::Pointed::Box) ? &boxTool : &regionTool;
  const bool hasBox =
      document != nullptr && std::ranges::count(document->view().probes, Probe::Kind::Box, &Probe::kind) > 0;
  box_->setText(points(Spec::Pointed::Box) && !hasBox ? "Draw reference" : "Draw region");
  box_->setVisible(work().method.info().aim == MethodInfo::Aim::Measure);
  form_->showFields(fieldsOf(work(), session_));
  form_->parentWidget()->setFixedWidth(
      controlsWidth() *
      std::max(2 * form_->columns() + 1,
               work().method.info().measures && !work().method.info().image.empty() ? 4 : 3) /
      3);
  const Derivation asked = work();
  const MethodInfo& info = asked.method.info();
  const bool hasFile = asked.parents.front() != 0;
  open_->setVisible(!info.image.empty());
  for (QPushButton* button : {open_, command_}) button->setEnabled(hasFile);
  if (!hasFile && info.takes != MethodInfo::Takes::Nothing) return withdraw("Open a file first.");
  if (!info.measures) return withdraw(sentence(info.about.summary));
  auto inputs = session_.deriver().inputsOf(asked);
  if (!inputs) return withdraw("The image has not yet followed its last change.");
  if (hasFile) inputs->job = session_.current()->job();  // With a drag's preview.
  inputs->wantsMaps = true;
  ask(Identity::of(info.about.name, asked.parents), {{asked.method, *inputs}},
      [this, job = inputs->job](const std::vector<Report>& reports) { showReport(reports.front(), job); });
}

void MethodPanel::clear(const QString& reason) {
  showReport({}, {});
  note_->setText(reason);
}

void MethodPanel::showReport(const Report& report, const std::optional<Job>& job) {
  const Report before = std::exchange(report_, report);
  shown_ = job ? inShownUnits(report, *job) : report;
  Choices views;
  const auto offer = [&](const std::string& title) { views.emplace_back(text(title), text(title)); };
  if (shown_.curve) offer(shown_.curve->title);
  for (const Report::Curve& curve : shown_.otherCurves) offer(curve.title);
  for (const Report::Map& map : shown_.maps) offer(map.title);
  // The choice outlasts a moment without results, but not a new first view.
  if (!views.empty()) {
    const bool keepsChoice =
        views_->itemData(0) == views.front().second &&
        std::ranges::count(views, views_->currentData(), &Choices::value_type::second) > 0;
    showChoices(*views_, views, keepsChoice ? views_->currentData() : views.front().second);
  }
  views_->setVisible(views.size() > 1);
  table_->showTable(shown_.table && !shown_.curve ? *shown_.table : Table());
  table_->setVisible(shown_.table && !shown_.curve);
  note_->setText(linesOf(shown_).join('\n'));
  csv_->setVisible(shown_.table || !shown_.values.empty());
  showChosenView();
  if (job && shown_.maps.empty()) map_->giveRoomBack();
  point([&](Findings& findings) {
    if (!before.marks.empty() || !report.marks.empty()) findings.peaks = report.marks;
    findings.outlines = report.outlines;
  });
}

void MethodPanel::showChosenView() {
  const std::string chosen = views_->currentData().toString().toStdString();
  const auto curve = std::ranges::find(shown_.otherCurves, chosen, &Report::Curve::title);
  const auto map = std::ranges::find(shown_.maps, chosen, &Report::Map::title);
  plot_->setChart(
      !shown_.curve ? Chart() : chartOf(shown_, curve != shown_.otherCurves.end() ? *curve : *shown_.curve));
  for (QWidget* part : std::initializer_list<QWidget*>{plot_, figure_})
    part->setVisible(shown_.curve.has_value());
  map_->showMap(map != shown_.maps.end() ? &*map : nullptr);
}

}  // namespace fscope::ui
