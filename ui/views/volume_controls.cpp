#include "ui/views/volume_controls.h"

#include <QCheckBox>
#include <QSignalBlocker>
#include <QSlider>

#include "ui/widgets/controls.h"

namespace fscope::ui {

VolumeControls::VolumeControls(Session& session) {
  static constexpr int notches = 400;
  const auto follow = [this, &session](const std::function<void(VolumeView)>& show) {
    connect(&session, &Session::viewChanged, this, [&session, show] {
      if (session.current() != nullptr) show(session.current()->view().volume);
    });
  };
  const auto slider = [&](const QString& name, const QString& tip, int least,
                          const std::function<double&(VolumeView&)>& valueIn) {
    auto* made = named(new QSlider(Qt::Horizontal), name, tip);
    made->setRange(least, notches);
    made->setMinimumWidth(40);
    connect(made, &QSlider::valueChanged, this, [&session, valueIn](int notch) {
      session.changeView(
          [&](ViewState& view) { valueIn(view.volume) = static_cast<double>(notch) / notches; });
    });
    follow([made, valueIn](VolumeView volume) {
      const QSignalBlocker quiet(made);
      made->setValue(qRound(valueIn(volume) * notches));
    });
    return made;
  };
  auto* clips = named(new QCheckBox("Clip"), "clip", "Take away what lies before the oblique slice");
  connect(clips, &QCheckBox::clicked, this,
          [&session](bool on) { session.changeView([&](ViewState& view) { view.volume.clips = on; }); });
  QSlider* offset =
      slider("cutOffset", "Moves the oblique slice. A drag on it, or Ctrl+drag on a volume, turns it.",
             -notches, &VolumeView::cutOffset);
  const std::array<QWidget*, 4> levels{
      plainLabel("Image level"),
      slider("imageLevel", "Where the surface of the image and the result lies", 0,
             [](VolumeView& volume) -> double& { return volume.level(Role::Image); }),
      plainLabel("Spectrum level"),
      slider("spectrumLevel", "Where the spectrum's surface lies", 0,
             [](VolumeView& volume) -> double& { return volume.level(Role::Spectrum); })};
  setLayout(rowOf({clips, plainLabel("Slice"), offset, levels[0], levels[1], levels[2], levels[3]}));
  follow([clips, levels](const VolumeView& volume) {
    clips->setChecked(volume.clips);
    for (QWidget* control : levels) control->setEnabled(volume.casting == Casting::Surface);
  });
}

}  // namespace fscope::ui
