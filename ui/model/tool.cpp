#include "ui/model/tool.h"

#include <QPainterPath>
#include <QPolygonF>

namespace fscope::ui {

const Tool panTool{"pan",
                   "&Pan",
                   "P",
                   "Pan: move the picture, or a mask that is there",
                   "Wheel zooms, drag pans, double click enlarges one picture",
                   [](QPainter& painter) {
                     for (int arm = 0; arm < 4; ++arm, painter.rotate(90)) {
                       painter.drawLine(0, 0, 0, 8);
                       painter.drawPolyline(QPolygonF{{-2.5, 5.5}, {0, 8}, {2.5, 5.5}});
                     }
                   }};

const Tool regionTool{"region",
                      "&Region",
                      "R",
                      "Region: drag a box on the image, and the spectrum follows",
                      "Drag a box on the image; drag its edges or its inside to change it",
                      [](QPainter& painter) {
                        for (int corner = 0; corner < 4; ++corner, painter.rotate(90))
                          painter.drawPolyline(QPolygonF{{-7, -2.5}, {-7, -7}, {-2.5, -7}});
                      }};

const Tool lineTool{"line",
                    "Li&ne profile",
                    "N",
                    "Line: a profile across the spectrum",
                    "Drag a line across the spectrum",
                    [](QPainter& painter) {
                      painter.drawLine(-6, 6, 6, -6);
                      for (const QPointF end : {QPointF(-6, 6), QPointF(6, -6)}) drawDot(painter, end, 2.4);
                    }};

void drawDot(QPainter& painter, QPointF centre, double radius) {
  QPainterPath disc;
  disc.addEllipse(centre, radius, radius);
  painter.fillPath(disc, painter.pen().color());
}

}  // namespace fscope::ui
