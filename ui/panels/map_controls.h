#pragma once

#include <QSlider>

#include "ui/model/session.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

/// Lays a report's map over the current image, and sets how it looks there.
class MapControls : public QWidget {
 public:
  explicit MapControls(Session& session);

  /// Null takes it away. The first makes the image the large picture, and hides the phase.
  void showMap(const Report::Map* map);

  /// Undoes that. A map that is missing for a moment does not, or the pictures would move under the hand.
  void giveRoomBack() { makeRoom(false); }

 private:
  void setLimit(const std::string& typed, double Interval::* end);
  void makeRoom(bool forMap);
  void apply();

  Session& session_;
  std::shared_ptr<const Overlay> overlay_;
  std::map<std::string, Interval> ranges_;  ///< Those that were typed, by the map's title.
  std::optional<Arrangement> before_;
  QSlider* opacity_ = named(new QSlider(Qt::Horizontal), "mapOpacity", "How much the map hides of the image");
  ValueField* low_;
  ValueField* high_;
};

}  // namespace fscope::ui
