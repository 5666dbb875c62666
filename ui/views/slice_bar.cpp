#include "ui/views/slice_bar.h"

#include <QHBoxLayout>
#include <QPoint>
#include <QSignalBlocker>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"
#include "ui/views/planes.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"

namespace fscope::ui {

SliceBar::SliceBar(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      plane_(named(new QComboBox, "plane", "The two axes that the pictures show")),
      volume_(named(new QCheckBox("3-D"), "volume",
                    "The whole volume, which a drag turns, and an oblique slice (V)")),
      orthogonal_(named(new QCheckBox("Orthogonal"), "orthogonal",
                        "Three linked slices. Click one to move the others.")),
      projection_(
          named(new QCheckBox("Project"), "projection", "Look along the third axis through all its slices")),
      casting_(choiceBox("casting", "What becomes of the values along the line of sight")),
      turning_(new VolumeControls(session)),
      play_(named(new QToolButton, "play", "Play the slices (Space)")),
      sliders_(new QGridLayout) {
  play_->setCheckable(true);
  play_->setAutoRaise(true);
  plane_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(8, 0, 8, 2);
  for (QWidget* control :
       std::initializer_list<QWidget*>{plane_, volume_, orthogonal_, projection_, casting_, play_}) {
    // Rows of sliders come and go above them, so they stay under the pointer.
    control->setFixedHeight(plane_->sizeHint().height());
    layout->addWidget(control, 0, Qt::AlignBottom);
  }
  casting_->setFixedWidth(fontMetrics().horizontalAdvance("maximum") + 34);
  layout->addLayout(sliders_, 1);
  sliders_->setVerticalSpacing(0);
  for (int axis = 0; axis < maxAxes; ++axis) {
    slices_[axis] = makeRow(axis, false);
    bins_[axis] = makeRow(axis, true);
  }
  sliders_->addWidget(turning_, maxAxes, 0, 1, 2);
  play_->setIcon(drawnIcon(Icon::Play, Icon::Pause));
  connectControls();
  refresh();
}

void SliceBar::connectControls() {
  connect(plane_, &QComboBox::activated, this, [this] {
    const QPoint axes = plane_->currentData().toPoint();
    session_.changeView([&](ViewState& view) {
      view.rowAxis = axes.y();
      view.columnAxis = axes.x();
    });
  });
  connect(volume_, &QCheckBox::clicked, this,
          [this](bool on) { session_.changeView([&](ViewState& view) { view.volume.isShown = on; }); });
  connect(casting_, &QComboBox::activated, this, [this](int casting) {
    session_.changeView([&](ViewState& view) {
      (view.volume.isShown ? view.volume.casting : view.projectedBy) = static_cast<Casting>(casting);
      view.projection = view.projection || !view.volume.isShown;
    });
  });
  connect(orthogonal_, &QCheckBox::clicked, this,
          [this](bool on) { session_.changeView([&](ViewState& view) { view.orthogonal = on; }); });
  connect(projection_, &QCheckBox::clicked, this,
          [this](bool on) { session_.changeView([&](ViewState& view) { view.projection = on; }); });
  connect(play_, &QToolButton::toggled, this, [this](bool on) {
    if (on)
      playClock_.start(50);
    else
      playClock_.stop();
  });
  connect(&playClock_, &QTimer::timeout, this, [this] {
    if (!isDrawn_ || isDrawn_()) step(1);
  });
  for (const auto end : {&Session::documentsChanged, &Session::cancelled})
    connect(&session_, end, this, [this] { play_->setChecked(false); });
  connect(&session_, &Session::recipeChanged, this, &SliceBar::refresh);
  connect(&session_, &Session::viewChanged, this, &SliceBar::refresh);
}

SliceBar::Row SliceBar::makeRow(int axis, bool frequency) {
  const Row row{
      new QWidget, plainLabel(),
      named(new QSlider(Qt::Horizontal), say("{}{}", frequency ? "bin" : "slice", axis),
            frequency ? "The slice of the spectrum, in bins from zero frequency" : "The slice of the image"),
      plainLabel()};
  auto* layout = new QHBoxLayout(row.box);
  layout->setContentsMargins({});
  layout->addWidget(row.name);
  layout->addWidget(row.slider, 1);
  layout->addWidget(row.place);
  row.name->setFixedWidth(fontMetrics().horizontalAdvance("kzz"));
  row.name->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  row.slider->setMinimumWidth(40);
  sliders_->addWidget(row.box, axis, frequency ? 1 : 0);
  connect(row.slider, &QSlider::valueChanged, this, [this, axis, frequency](int value) {
    session_.changeView([&](ViewState& view) { (frequency ? view.bin : view.slice)[axis] = value; });
  });
  return row;
}

void SliceBar::togglePlaying() {
  if (isVisible() && play_->isEnabled()) play_->toggle();
}

void SliceBar::step(int slices) {
  const Document* document = session_.current();
  if (document == nullptr || document->job().data().rank() < 3) return;
  // The first axis off the plane is the one that counts frames.
  const auto isShown = [](const Row& row) { return !row.box->isHidden(); };
  const auto& rows = std::ranges::any_of(slices_, isShown) ? slices_ : bins_;
  for (int axis = 0; axis < maxAxes; ++axis) {
    if (!isShown(rows[axis]) || axis == document->view().rowAxis || axis == document->view().columnAxis)
      continue;
    QSlider& slider = *rows[axis].slider;
    const int count = slider.maximum() - slider.minimum() + 1;
    slider.setValue(slider.minimum() + (slider.value() - slider.minimum() + slices + count) % count);
    return;
  }
}

void SliceBar::refresh() {
  const Document* document = session_.current();
  const int rank = document != nullptr ? document->job().data().rank() : 0;
  setVisible(rank > 2);
  if (rank <= 2) return;
  const Job& job = document->job();
  const ViewState& view = document->view();
  Choices planes;
  for (int column = rank - 1; column > 0; --column) {
    for (int row = column - 1; row >= 0; --row)
      planes.emplace_back(say("Plane {}", axesLabel(job.calibration(), {row, column})), QPoint(column, row));
  }
  showChoices(*plane_, planes, QPoint(view.columnAxis, view.rowAxis));
  orthogonal_->setChecked(view.orthogonal);
  projection_->setChecked(view.projection);
  volume_->setChecked(view.volume.isShown);
  for (QCheckBox* box : {orthogonal_, projection_}) box->setEnabled(!view.volume.isShown);
  Choices castings = choicesOf<Casting>();
  castings.resize(static_cast<int>(view.volume.isShown ? Casting::Slice : Casting::Surface));
  showChoices(*casting_, castings,
              static_cast<int>(view.volume.isShown ? view.volume.casting : view.projectedBy));
  turning_->setVisible(view.volume.isShown);
  showRows(job, view);
}

void SliceBar::showRows(const Job& job, const ViewState& view) {
  const int rank = job.data().rank();
  // With what the index stands for, such as "12   3.6 µm".
  const auto placeText = [&](Layer layer, int axis, Index index, const QString& written) {
    const PlaneAxis scale = planeAxis(job, view, layer, axis);
    const double coordinate = layer == Layer::Spectrum ? static_cast<double>(index) * scale.step
                                                       : scale.coordinateOf(static_cast<double>(index));
    return scale.unit == "px" ? written
                              : say("{}   {} {}", written, number(coordinate), unitName(scale.unit));
  };

  const auto show = [&](const Row& row, const std::string& name, Range range, Index value,
                        const QString& widest) {
    const QSignalBlocker quiet(row.slider);
    row.slider->setRange(static_cast<int>(range.begin), static_cast<int>(range.end - 1));
    row.slider->setValue(static_cast<int>(value));
    row.name->setText(text(name));
    row.place->setFixedSize(fontMetrics().horizontalAdvance(widest) + 4, fontMetrics().height());
  };
  const Shape image = job.canInvert() ? job.shapeOf(Layer::Image) : job.shapeOf(Layer::Spectrum);
  const Shape spectrum = job.shapeOf(Layer::Spectrum);
  for (int axis = 0; axis < maxAxes; ++axis) {
    const bool isOffPlane = axis != view.rowAxis && axis != view.columnAxis &&
                            !((view.projection || view.volume.isShown) && axis == depthAxis(view, rank));
    const bool isFree = axis < rank && ((view.orthogonal && !view.volume.isShown) || isOffPlane);
    const bool hasBins = isFree && job.transform().transforms(axis);
    slices_[axis].box->setVisible(isFree && (job.canInvert() || !hasBins));
    bins_[axis].box->setVisible(hasBins);
    if (!isFree) continue;
    show(slices_[axis], axisLabel(job.calibration(), axis), {0, image[axis]}, view.slice[axis],
         say("{0} / {0}{1}", std::ranges::max(image), job.calibration()[axis].spacing ? "   0.0000 µm" : ""));
    const int slice = slices_[axis].slider->value();
    const QString count = say("{} / {}", slice, image[axis] - 1);
    slices_[axis].place->setText(job.canInvert() ? placeText(Layer::Image, axis, slice, count) : count);
    if (!hasBins) continue;
    show(bins_[axis], "k" + axisLabel(job.calibration(), axis),
         {-job.origin(axis), spectrum[axis] - job.origin(axis)}, view.bin[axis],
         say("-{}   -0.00000 {}", std::ranges::max(spectrum),
             unitName(planeAxis(job, view, Layer::Spectrum, axis).unit)));
    const int bin = bins_[axis].slider->value();
    bins_[axis].place->setText(placeText(Layer::Spectrum, axis, bin, QString::number(bin)));
  }
}

}  // namespace fscope::ui
