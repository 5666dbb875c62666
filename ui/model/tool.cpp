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

const Tool rulerTool{.name = "ruler",
                     .caption = "R&uler",
                     .key = "U",
                     .tip = "Ruler: a length, the profile along it, and the period of its fringes",
                     .hint = "Drag across the image or the result; Measure has the profile and the results",
                     .drawIcon =
                         [](QPainter& painter) {
                           painter.rotate(-45);
                           painter.drawRect(QRectF(-9, -3.2, 18, 6.4));
                           for (const double mark : {-4.5, 0.0, 4.5})
                             painter.drawLine(QPointF(mark, -3.2), QPointF(mark, 0));
                         },
                     .placesProbes = true};

const Tool boxTool{.name = "box",
                   .caption = "N&amed region",
                   .key = "A",
                   .tip = "Named region: its mean and standard deviation",
                   .hint = "Drag a box on the image or the result; Measure has its name and the results",
                   .drawIcon =
                       [](QPainter& painter) {
                         painter.drawRect(QRectF(-7.5, -7.5, 15, 15));
                         painter.drawPolyline(QPolygonF{{3, -4}, {-3, -4}, {0.5, 0}, {-3, 4}, {3, 4}});
                       },
                   .placesProbes = true};

const Tool pickTool{.name = "pick",
                    .caption = "Pic&k",
                    .key = "I",
                    .tip = "Pick: measure a spot, or follow a pixel through a stack",
                    .hint = "Click a spot in the spectrum, or a pixel of the image; Measure has the results",
                    .drawIcon =
                        [](QPainter& painter) {
                          painter.drawEllipse(QPointF(), 5, 5);
                          for (int arm = 0; arm < 4; ++arm, painter.rotate(90)) painter.drawLine(0, 3, 0, 8);
                        },
                    .placesProbes = true};

void drawDot(QPainter& painter, QPointF centre, double radius) {
  QPainterPath disc;
  disc.addEllipse(centre, radius, radius);
  painter.fillPath(disc, painter.pen().color());
}

}  // namespace fscope::ui
