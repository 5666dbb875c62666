#include "ui/views/slice_bar.h"

#include <QHBoxLayout>
#include <QPoint>
#include <QSignalBlocker>

#include "ui/model/wording.h"
#include "ui/views/planes.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"

namespace fscope::ui {

SliceBar::SliceBar(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      plane_(named(new QComboBox, "plane", "The two axes that the pictures show")),
      orthogonal_(named(new QCheckBox("Orthogonal"), "orthogonal",
                        "Three linked slices. Click one to move the others.")),
      projection_(named(new QCheckBox("Maximum"), "projection", "The largest value along the third axis")),
      play_(named(new QToolButton, "play", "Play the slices (Space)")),
      sliders_(new QGridLayout) {
  play_->setCheckable(true);
  play_->setAutoRaise(true);
  plane_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(8, 2, 8, 4);
  for (QWidget* control : std::initializer_list<QWidget*>{plane_, orthogonal_, projection_, play_})
    layout->addWidget(control);
  layout->addLayout(sliders_, 1);
  sliders_->setVerticalSpacing(0);
  for (int axis = 0; axis < maxAxes; ++axis) {
    slices_[axis] = makeRow(axis, false);
    bins_[axis] = makeRow(axis, true);
  }
  connect(plane_, &QComboBox::activated, this, [this] {
    const QPoint axes = plane_->currentData().toPoint();
    session_.changeView([&](ViewState& view) {
      view.rowAxis = axes.y();
      view.columnAxis = axes.x();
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
    connect(&session, end, this, [this] { play_->setChecked(false); });
  connect(&session, &Session::recipeChanged, this, &SliceBar::refresh);
  connect(&session, &Session::viewChanged, this, &SliceBar::refresh);
  play_->setIcon(drawnIcon(Icon::Play, Icon::Pause));
  refresh();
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
                            !(view.projection && axis == depthAxis(view, rank));
    const bool isFree = axis < rank && (view.orthogonal || isOffPlane);
    const bool hasBins = isFree && job.transform().transforms(axis);
    slices_[axis].box->setVisible(isFree && (job.canInvert() || !hasBins));
    bins_[axis].box->setVisible(hasBins);
    if (!isFree) continue;
    show(slices_[axis], axisLabel(job.calibration(), axis), {0, image[axis]}, view.slice[axis],
         say("{0} / {0}", std::ranges::max(image)));
    slices_[axis].place->setText(say("{} / {}", slices_[axis].slider->value(), image[axis] - 1));
    if (!hasBins) continue;
    show(bins_[axis], "k" + axisLabel(job.calibration(), axis),
         {-job.origin(axis), spectrum[axis] - job.origin(axis)}, view.bin[axis],
         say("-{}", std::ranges::max(spectrum)));
    bins_[axis].place->setText(QString::number(bins_[axis].slider->value()));
  }
}

}  // namespace fscope::ui
