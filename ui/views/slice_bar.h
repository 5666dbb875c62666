#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QSlider>
#include <QTimer>
#include <QToolButton>
#include <QWidget>
#include <array>
#include <functional>

#include "ui/model/session.h"
#include "ui/views/volume_controls.h"

namespace fscope::ui {

/// The plane of a stack or volume, and a slider for each further axis. Hidden for flat data.
class SliceBar : public QWidget {
 public:
  explicit SliceBar(Session& session, QWidget* parent = nullptr);

  /// Shows the next frame, if the last one has been drawn.
  void setFrameGate(std::function<bool()> isDrawn) { isDrawn_ = std::move(isDrawn); }
  void togglePlaying();
  bool isPlaying() const { return play_->isChecked(); }

  /// Moves through the slices, around the ends.
  void step(int slices);

 private:
  struct Row {
    QWidget* box;
    QLabel* name;
    QSlider* slider;
    QLabel* place;
  };

  Row makeRow(int axis, bool frequency);
  void connectControls();
  void refresh();
  void showRows(const Job& job, const ViewState& view);

  Session& session_;
  QComboBox* plane_;
  QCheckBox* volume_;
  QCheckBox* orthogonal_;
  QCheckBox* projection_;
  QComboBox* casting_;
  VolumeControls* turning_;
  QToolButton* play_;
  QGridLayout* sliders_;
  std::array<Row, maxAxes> slices_{};
  std::array<Row, maxAxes> bins_{};
  QTimer playClock_;
  std::function<bool()> isDrawn_;
};

}  // namespace fscope::ui
