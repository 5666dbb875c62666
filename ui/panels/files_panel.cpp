#include "ui/panels/files_panel.h"

#include <QSignalBlocker>

#include "core/data/axes.h"
#include "core/data/text.h"
#include "ui/model/quantities.h"
#include "ui/model/typed_numbers.h"
#include "ui/panels/method_fields.h"

namespace fscope::ui {

FilesPanel::FilesPanel(Session& session)
    : session_(session),
      reset_(pushButton(
          "Use the file's spacing", "resetSpacing", "Forget the corrections",
          [this] { session_.changeRecipe([](Recipe& recipe) { recipe.input.read.spacing.clear(); }); })),
      treatment_(pushButton({}, "treatment",
                            "Frames are transformed one by one; a volume along all three axes",
                            [this] { switchTreatment(); })),
      method_(new Form("made", [this](const std::function<void()>& change, const QString&) {
        session_.attempt([&] {
          change();
          derivation_->method.body().check();
          session_.deriver().change(*session_.current(), Derivation(*derivation_));
        });
        showFacts();
      })) {
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setContextMenuPolicy(Qt::ActionsContextMenu);
  list_->addAction("Close", this, [this] { session_.close(session_.current()); });
  form_->addRow("Channel", channel_);
  form_->addRow("Frames", frames_);
  for (int axis = 0; axis < maxAxes; ++axis) {
    const std::string name = axisName(axis, maxAxes);
    spacings_[axis] = new ValueField(
        say("spacing-{}", name), "The distance between samples, such as 0.05 nm. Empty means pixels.",
        [this, axis](const std::string& typed) { setSpacing(axis - maxAxes, typed); });
    spacings_[axis]->setPlaceholderText("1 px");
    form_->addRow(say("Spacing {}", name), spacings_[axis]);
  }
  QVBoxLayout* layout = panelLayout(this);
  layout->addWidget(list_);
  layout->addWidget(facts_);
  layout->addWidget(treatment_);
  layout->addWidget(method_);
  layout->addLayout(form_);
  layout->addWidget(reset_);
  connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row >= 0) session_.setCurrent(session_.documents()[row].get());
  });
  connect(channel_, &QComboBox::activated, this, [this] {
    session_.opener().setChannel(*session_.current(), channel_->currentText().toStdString());
  });
  connect(frames_, &QComboBox::activated, this, [this] {
    const QVariant axis = frames_->currentData();
    session_.opener().setFrames(*session_.current(),
                                axis.isNull() ? std::nullopt : std::optional(axis.toInt()));
    showFacts();  // The old choice holds until the file has been read, which may fail.
  });
  connect(&session, &Session::documentsChanged, this, &FilesPanel::showDocuments);
  connect(&session, &Session::recipeChanged, this, &FilesPanel::showFacts);
  connect(&session.deriver(), &Deriver::followed, this, &FilesPanel::showFacts);
  showDocuments();
}

void FilesPanel::showDocuments() {
  const QSignalBlocker quiet(list_);
  const auto& documents = session_.documents();
  while (list_->count() > std::ssize(documents)) delete list_->takeItem(0);
  for (int row = 0; row < std::ssize(documents); ++row) {
    if (row == list_->count()) list_->addItem(QString());
    const Origin& origin = documents[row]->origin();
    list_->item(row)->setText(origin.name);
    list_->item(row)->setToolTip(plainTip(origin.path.empty() ? origin.name : text(origin.path.native())));
    if (documents[row].get() == session_.current()) list_->setCurrentRow(row);
  }
  showFacts();
}

void FilesPanel::showFacts() {
  const Document* document = session_.current();
  if (document != nullptr && document->isPreviewing()) return;
  const int rank = document != nullptr ? document->job().data().rank() : 0;
  for (int axis = 0; axis < maxAxes; ++axis) form_->setRowVisible(spacings_[axis], axis >= maxAxes - rank);
  form_->setRowVisible(channel_, document != nullptr && !document->file().channels.empty());
  form_->setRowVisible(frames_, document != nullptr && !document->origin().path.empty() &&
                                    !document->job().data().spectrum &&
                                    (rank > 2 || document->recipe().input.read.frames));
  reset_->setVisible(document != nullptr && !document->recipe().input.read.spacing.empty());
  treatment_->setVisible(rank > 2 && !document->job().data().spectrum);
  const bool isDerived = document != nullptr && document->origin().derivation;
  if (isDerived) derivation_ = session_.deriver().derivationOf(*document);
  method_->showFields(isDerived ? fieldsOf(*derivation_, session_, document) : FormFields());
  method_->setVisible(isDerived);
  if (document == nullptr) return showNote(*facts_, {});

  const Job& job = document->job();
  const Array& data = job.data();
  QString facts = say("{}  {}\n{}, {}", formatShape(data.shape(), "×"), nameOf(data.type()),
                      document->file().format, formatBytes(data.bytes()));
  if (data.spectrum)
    facts += "\nA saved spectrum";
  else if (rank > 2 && std::ssize(job.transform().axes) < rank &&
           job.recipe().findOr<TransformStep>().axes.empty())
    facts += "\nTreated as frames";
  if (isDerived)
    facts += say("\n{} {}", session_.deriver().isUpToDate(*document) ? "Follows" : "Lags behind",
                 session_.find(derivation_->parents.front())->origin().name);
  showNote(*facts_, facts);
  treatment_->setText(job.transform().axes.size() > 2 ? "Treat as frames" : "Treat as a volume");
  Choices channels;
  for (const std::string& channel : document->file().channels)
    channels.emplace_back(text(channel), text(channel));
  showChoices(*channel_, channels, text(job.recipe().input.read.channel));
  showFrames(*document);
  for (int axis = 0; axis < rank; ++axis) {
    const AxisScale& scale = job.calibration()[axis];
    ValueField* field = spacings_[maxAxes - rank + axis];
    static_cast<QLabel*>(form_->labelForField(field))
        ->setText(say("Spacing {}", axisLabel(job.calibration(), axis)));
    field->showValue(scale.spacing ? text(quantity(*scale.spacing, scale.unit, 6)) : QString());
  }
}

void FilesPanel::showFrames(const Document& document) {
  const int rank = document.job().data().rank();
  Choices choices{{"As the file says", QVariant()}};
  for (int axis = 0; axis < rank; ++axis)
    choices.emplace_back(say("Along {}", axisName(axis, rank)), axis - rank);
  const std::optional<int> frames = document.recipe().input.read.frames;
  // A recipe may count from the front, or name t where there are three axes.
  showChoices(*frames_, choices,
              frames ? QVariant(*frames >= 0 ? *frames - rank : std::max(*frames, -rank)) : QVariant());
}

void FilesPanel::switchTreatment() {
  session_.changeRecipe([this](Recipe& recipe) {
    auto step = recipe.findOr<TransformStep>();
    step.axes = parseAxes(session_.current()->job().transform().axes.size() > 2 ? "y,x" : "z,y,x");
    recipe.add(step);
  });
}

void FilesPanel::setSpacing(int axis, const std::string& typed) {
  session_.changeRecipe([&](Recipe& recipe) {
    Calibration scales = session_.current()->job().calibration();
    const auto rank = static_cast<int>(scales.size());
    AxisScale& scale = scales[rank + axis];
    const AxisScale before = std::exchange(scale, {});
    if (!typed.empty()) {
      const auto [spacing, unit] = readQuantity(typed);
      if (spacing <= 0) fail("a spacing must be positive");
      scale = makeScale(spacing, unit.empty() ? handyScale(before).unit : unit);
    }
    // Pixels are square until the user says otherwise: y and x get, and lose, a calibration together.
    if (rank > 1 && axis >= -2 && !isFrameAxis(before) && !isFrameAxis(scales[rank - 3 - axis])) {
      AxisScale& other = scales[rank - 3 - axis];
      if (!other.spacing || !scale.spacing) other = scale;
    }
    // The marks are the file's, and stay with it; a saved recipe has none.
    for (AxisScale& each : scales) each.kind = AxisKind::Unknown;
    recipe.input.read.spacing = scales;
    // Between typing z and typing x, a volume would else be frames for a moment.
    const Job& job = session_.current()->job();
    if (!job.data().spectrum &&
        makeJob(session_.current()->file().array, {recipe.input}).transform().axes != job.transform().axes) {
      auto transform = recipe.findOr<TransformStep>();
      if (transform.axes.empty()) transform.axes = job.transform().axes;
      recipe.add(transform);
    }
  });
}

}  // namespace fscope::ui
