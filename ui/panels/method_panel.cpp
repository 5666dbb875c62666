#include "ui/panels/method_panel.h"

#include "ui/panels/method_fields.h"
#include "ui/panels/report_display.h"

namespace fscope::ui {

MethodPanel::MethodPanel(Session& session, const std::function<void()>& dismiss)
    : AnalysisPanel(session, "Measuring"),
      form_(new Form(
          "method",
          [this](const std::function<void()>& change, const QString&) {
            const Derivation before = work();
            const bool isValid = session_.attempt([&] {
              change();
              work().method.body().check();
            });
            if (!isValid) work() = before;
            refresh();
          },
          3)),
      open_(pushButton("Open image", "methodOpen", "Open the image as a file that follows this one",
                       [this, dismiss] {
                         session_.deriver().derive(work());
                         if (!work().method.info().measures) dismiss();
                       })),
      command_(commandButton("method", [this] { return work(); })),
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
  QHBoxLayout* row = rowOf({plot_, table_, note_});
  for (const int stretched : {0, 1}) row->setStretch(stretched, 2);
  row->setStretch(2, 1);
  results->setLayout(row);
  auto* controls = new QVBoxLayout;
  controls->addWidget(methods_);
  controls->addWidget(form_);
  controls->addStretch();
  controls->addLayout(rowOf({nullptr, open_, command_, csv_, figure_}));
  arrange(results, controls);
  connect(methods_, &QComboBox::activated, this, &MethodPanel::refresh);
}

bool MethodPanel::shows(const Method& method) { return method.name() != "plan" && method.name() != "bench"; }

void MethodPanel::showMethod(std::string_view name) {
  methods_->setCurrentIndex(methods_->findData(text(name)));
  refresh();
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
  chooseParents();
  form_->showFields(fieldsOf(work(), session_));
  form_->parentWidget()->setFixedWidth(controlsWidth() * (2 * form_->columns() + 1) / 3);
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
  ask(Identity::of(info.about.name, asked.parents), {{asked.method, *inputs}},
      [this, job = inputs->job](const std::vector<Report>& reports) { showReport(reports.front(), job); });
}

void MethodPanel::clear(const QString& reason) {
  showReport({}, {});
  note_->setText(reason);
}

void MethodPanel::showReport(const Report& report, const std::optional<Job>& job) {
  const bool hadMarks = !std::exchange(report_, report).marks.empty();
  const Report shown = job ? inShownUnits(report, *job) : report;
  plot_->setChart(shown.curve ? chartOf(shown) : Chart());
  table_->showTable(shown.table && !shown.curve ? *shown.table : Table());
  for (QWidget* part : std::initializer_list<QWidget*>{plot_, figure_})
    part->setVisible(shown.curve.has_value());
  table_->setVisible(shown.table && !shown.curve);
  note_->setText(linesOf(shown).join('\n'));
  csv_->setVisible(shown.table || !shown.values.empty());
  if (hadMarks || !report.marks.empty()) point([&](Findings& findings) { findings.peaks = report.marks; });
}

}  // namespace fscope::ui
