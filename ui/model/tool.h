#pragma once

#include <QPainter>
#include <string_view>

namespace fscope::ui {

/// What the mouse does on a picture. Each is one constant, known by its address; see allTools().
struct Tool {
  std::string_view name;
  std::string_view caption;  ///< An ampersand marks its letter in the menu.
  std::string_view key;
  std::string_view tip;
  std::string_view hint;                ///< In sight while it is in use.
  void (*drawIcon)(QPainter& painter);  ///< In a square from -10 to 10.
  bool drawsMasks = false;
  bool keepsAtFirst = false;
  bool placesProbes = false;

  bool operator==(const Tool& other) const { return this == &other; }
};

extern const Tool panTool;
extern const Tool regionTool;
extern const Tool lineTool;
extern const Tool rulerTool;
extern const Tool boxTool;
extern const Tool pickTool;

/// For icons: a disc in the pen's colour.
void drawDot(QPainter& painter, QPointF centre, double radius);

}  // namespace fscope::ui
