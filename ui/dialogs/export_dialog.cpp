#include "ui/dialogs/export_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>

#include "core/data/text.h"
#include "ui/dialogs/file_prompts.h"
#include "ui/dialogs/prompt.h"
#include "ui/widgets/controls.h"

namespace fscope::ui {
namespace {

Choices exportableLayers(const Document& document) {
  const Job& job = document.job();
  Choices layers{{job.transform().basis == Basis::Cosine ? "Cosine coefficients" : "Spectrum",
                  static_cast<int>(Layer::Spectrum)}};
  if (!job.canInvert()) return layers;
  const bool isStored = job.transform().stored.has_value();
  if (job.recipe().hasMasks() || isStored)
    layers.emplace_back(job.recipe().hasMasks() ? "Result" : "Inverse", static_cast<int>(Layer::Result));
  if (job.recipe().hasMasks()) layers.emplace_back("What was removed", static_cast<int>(Layer::Removed));
  if (!isStored)
    layers.emplace_back(document.origin().derivation ? "Image, as it was made" : "Image, as it was read",
                        static_cast<int>(Layer::Image));
  return layers;
}

Choices exportableParts(const Job& job, Layer layer) {
  const bool isSpectrum = layer == Layer::Spectrum;
  std::vector<Part> parts{Part::Complex};
  if (layer == Layer::Image || !job.canInvert()) return {{"Values", static_cast<int>(Part::Complex)}};
  if (isSpectrum && job.transform().isAveraged()) {
    parts = {Part::Power, Part::Magnitude, Part::LogMagnitude};
    if (isDensity(job)) parts.insert(parts.begin(), Part::Psd);
  } else if (job.isComplex(layer)) {
    parts = {Part::Magnitude, Part::LogMagnitude, Part::Power,  Part::Phase,
             Part::Real,      Part::Imag,         Part::Complex};
    if (isSpectrum && job.transform().basis == Basis::Fourier) parts.insert(parts.begin() + 3, Part::Psd);
  } else if (isSpectrum) {
    parts = {Part::Complex, Part::Magnitude, Part::LogMagnitude, Part::Power};
  }
  Choices choices;
  for (const Part part : parts)
    choices.emplace_back(part != Part::Complex  ? titleOf(part)
                         : job.isComplex(layer) ? "Complex values"
                                                : "Values",
                         static_cast<int>(part));
  return choices;
}

class ExportPrompt : public Prompt {
 public:
  ExportPrompt(QWidget* parent, Session& session)
      : Prompt(parent, "Export at full resolution", "Export"),
        document_(session.current()),
        job_(document_->job()) {
    const Output output = document_->exportRecipe().output;
    Choices formats;
    for (const FormatInfo& format : knownFormats()) {
      if (format.writable)
        formats.emplace_back(say("{} ({})", format.name, format.extensions.front()),
                             text(format.extensions.front()));
    }
    showChoices(*format_, formats, text(output.extension));
    showChoices(*layer_, exportableLayers(*document_),
                static_cast<int>(output.layer.value_or(job_.outputLayer())));
    showChoices(*part_, exportableParts(job_, layer()), static_cast<int>(output.part));
    centred_->setChecked(output.shift || layer() != Layer::Spectrum);
    half_->setChecked(output.half);
    fromCentre_->setChecked(output.centredPhase);
    QFormLayout* form = compactForm();
    form->addRow("&Array", layer_);
    form->addRow("&Part", part_);
    form->addRow({}, rowOf({centred_, half_, fromCentre_, nullptr}));
    form->addRow("F&ormat", format_);
    auto* fileLabel = new QLabel("&File");
    fileLabel->setBuddy(path_);
    form->addRow(fileLabel, rowOf({path_, pushButton("&Browse…", "browse", {}, [this] { browse(); })}));
    content().addLayout(form);
    content().addWidget(verdict_, 1);
    verdict_->setMinimumHeight(3 * fontMetrics().height());
    for (QComboBox* box : {layer_, part_, format_})
      connect(box, &QComboBox::activated, this, &ExportPrompt::followChoices);
    for (QCheckBox* box : {centred_, half_, fromCentre_})
      connect(box, &QCheckBox::clicked, this, &ExportPrompt::followChoices);
    connect(path_, &QLineEdit::textEdited, this, &ExportPrompt::followPath);
    connect(document_, &QObject::destroyed, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this, &session] {
      if (!document_.isNull()) session.exportTo(*document_, chosen(), path());
    });
    followChoices();
    path_->selectAll();
    path_->setFocus();
  }

 private:
  Layer layer() const { return static_cast<Layer>(layer_->currentData().toInt()); }
  /// A bare name goes where the suggestion would have.
  Path path() const { return absolutePath(folder_ / toPath(path_->text())); }

  Output chosen() const {
    return {layer(),
            static_cast<Part>(part_->currentData().toInt()),
            centred_->isEnabled() && centred_->isChecked(),
            half_->isEnabled() && half_->isChecked(),
            format_->currentData().toString().toStdString(),
            fromCentre_->isEnabled() && fromCentre_->isChecked()};
  }

  void browse() {
    browseWhereToSave(this, "Export", path(),
                      {say("{} (*{})", format_->currentText().section(" (", 0, 0), chosen().extension)},
                      [this](const Path& path) {
                        path_->setText(pathText(path));
                        path_->setFocus();
                        followPath();
                      });
  }

  void followChoices() {
    if (document_.isNull()) return;
    showChoices(*part_, exportableParts(job_, layer()), part_->currentData());
    const bool isFourier =
        layer() == Layer::Spectrum && job_.transform().basis == Basis::Fourier && !job_.transform().stored;
    half_->setEnabled(isFourier && job_.transform().real);
    centred_->setEnabled(isFourier);
    const auto part = static_cast<Part>(part_->currentData().toInt());
    fromCentre_->setEnabled(isFourier && (part == Part::Complex || part == Part::Phase ||
                                          part == Part::Real || part == Part::Imag));
    if (!hasOwnName_) {
      path_->setText(pathText(suggestedOutputPath(*document_, chosen())));
    } else if (sender() == format_) {
      path_->setText(pathText(toPath(path_->text()).replace_extension(chosen().extension)));
    }
    check();
  }

  void followPath() {
    hasOwnName_ = true;
    const std::string suffix = lowerCase(path().extension().native());
    for (const FormatInfo& format : knownFormats()) {
      if (format.writable && std::ranges::count(format.extensions, suffix) > 0)
        format_->setCurrentIndex(format_->findData(text(format.extensions.front())));
    }
    check();
  }

  void check() {
    const bool exists = isPresent(path()) && !isFolder(path());
    const Outcome outcome = outcomeOf([&] {
      // Found only after the dialog has closed, it would cost the user the choices.
      if (!isFolder(path().parent_path())) fail("There is no folder {}.", path().parent_path().native());
      Recipe recipe = job_.recipe();
      recipe.output = chosen();
      const auto [shape, type] = outputLayout(Job(job_.data(), recipe));
      const bool isPicture = lowerCase(path().extension().native()) == ".png";
      if (isPicture)
        checkWritable(path(), {1, 1}, SampleType::UInt8);
      else
        checkWritable(path(), shape, type);
      const QString content = isPicture
                                  ? "A grey picture of one slice. For axes and colours, export a figure."
                                  : say("{} {}, {}.", formatShape(shape, "×"), nameOf(type),
                                        formatBytes(elementCount(shape) * sampleBytes(type)));
      verdict_->setText(content + (exists ? " A file of this name exists." : ""));
    });
    if (!outcome.error.empty()) verdict_->setText(text(outcome.error));
    acceptButton().setEnabled(outcome.error.empty());
    acceptButton().setText(exists ? "Replace" : "Export");
  }

  /// It may be replaced while the dialog is open, as when it has been read again.
  QPointer<Document> document_;
  Job job_;
  Path folder_ = pathBeside(document_->origin(), {}).parent_path();
  bool hasOwnName_ = false;
  QComboBox* layer_ = choiceBox("exportLayer", {});
  QComboBox* part_ = choiceBox("exportPart", "Only complex values can be transformed back");
  QCheckBox* centred_ =
      named(new QCheckBox("&Centred"), "exportCentred", "Zero frequency in the middle, as on the screen");
  QCheckBox* half_ = named(new QCheckBox("&Half spectrum"), "exportHalf",
                           "Without the mirror image, as numpy.fft.rfftn gives it");
  QCheckBox* fromCentre_ = named(new QCheckBox("Phase from the &middle"), "exportCentredPhase",
                                 "Measure phase from the middle sample instead of the first");
  QComboBox* format_ =
      choiceBox("exportFormat", "TIFF and HDF5 record that the array is a spectrum, and how to invert it");
  QLineEdit* path_ = named(new QLineEdit, "exportPath");
  QLabel* verdict_ = noteLabel("exportVerdict");
};

}  // namespace

void askToExport(QWidget* parent, Session& session) { (new ExportPrompt(parent, session))->open(); }

Path suggestedOutputPath(const Document& document, const Output& output) {
  const Layer layer = output.layer.value_or(document.job().outputLayer());
  return pathBeside(
      document.origin(),
      say("-{}{}", output.part == Part::Complex ? nameOf(layer) : nameOf(output.part), output.extension));
}

}  // namespace fscope::ui
