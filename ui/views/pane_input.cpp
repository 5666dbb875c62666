#include "ui/views/pane_input.h"

#include <QLineF>
#include <QWheelEvent>

#include "ui/masks/masks.h"
#include "ui/masks/spectrum_map.h"
#include "ui/views/marks.h"
#include "ui/views/planes.h"
#include "ui/views/readout.h"

namespace fscope::ui {
namespace {
/// In pixels: a shorter way is a click.
constexpr double dragThreshold = 3;

/// Tools draw on slices, and reach a little past the frame for the handles on its edge.
bool takesToolsAt(const Pane& pane, QPointF pixel) {
  return !pane.scene().plane.camera && QRectF(pane.framing().frame()).adjusted(-4, -4, 4, 4).contains(pixel);
}

}  // namespace

PaneInput::PaneInput(Session& session, Pane& pane) : QObject(&pane), session_(session), pane_(pane) {
  pane.setMouseTracking(true);
  pane.setFocusPolicy(Qt::StrongFocus);
  pane.installEventFilter(this);
}

bool PaneInput::eventFilter(QObject*, QEvent* event) {
  if (event->type() == QEvent::Leave || event->type() == QEvent::Hide) {
    if (std::exchange(pointer_, std::nullopt)) emit readoutChanged({});
    if (event->type() == QEvent::Hide && drag_) release();
  }
  // The document may have changed since the pane was last brought up to date.
  if (!event->isInputEvent() || pane_.document() == nullptr) return false;
  if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick ||
      event->type() == QEvent::Wheel || event->type() == QEvent::KeyPress)
    session_.setCurrent(pane_.document());
  if (pane_.document() == nullptr) return false;
  pane_.sync();
  switch (event->type()) {
    case QEvent::MouseButtonPress: press(*static_cast<QMouseEvent*>(event)); return true;
    case QEvent::MouseMove: move(static_cast<QMouseEvent*>(event)->position()); return true;
    case QEvent::MouseButtonRelease: release(); return true;
    case QEvent::MouseButtonDblClick:
      if (session_.tool() == panTool)
        emit doubleClicked();
      else
        press(*static_cast<QMouseEvent*>(event));
      return true;
    case QEvent::Wheel: {
      const auto* wheel = static_cast<QWheelEvent*>(event);
      if (!drag_) zoomBy(std::pow(1.3, wheel->angleDelta().y() / 120.0), wheel->position());
      return true;
    }
    case QEvent::ShortcutOverride:
      // Escape ends a drag before it would cancel any work.
      if (drag_ && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) event->accept();
      return false;
    case QEvent::KeyPress: return handleKey(*static_cast<QKeyEvent*>(event));
    default: return false;
  }
}

std::optional<Motion> PaneInput::toolMotionAt(QPointF pixel) {
  if (!takesToolsAt(pane_, pixel)) return std::nullopt;
  const Tool& tool = session_.tool();
  if (tool.placesProbes) return probeMotion(session_, pane_, pixel);
  if (tool == lineTool && pane_.role() == Role::Spectrum) {
    Motion motion = lineMotion(pane_, pixel);
    motion.finish = [this] { emit lineDrawn(); };
    return motion;
  }
  return std::nullopt;
}

std::optional<Gesture> PaneInput::gestureAt(QPointF pixel) const {
  const Tool& tool = session_.tool();
  if (!takesToolsAt(pane_, pixel) || tool.placesProbes) return std::nullopt;
  const Press press = pressOn(pane_, pixel);
  if (pane_.role() == Role::Image) return regionGesture(press, tool);
  if (pane_.role() != Role::Spectrum) return std::nullopt;
  try {
    if (auto hold = grabMask(press, tool)) return hold;
    return tool.drawsMasks ? drawMask(press, tool, session_.toolKeeps(), pane_.peakNear(press.point))
                           : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // A mask in a unit that the data lack cannot be placed, so it cannot be held.
  }
}

void PaneInput::press(const QMouseEvent& event) {
  if (drag_) release();
  pane_.setFocus();
  emit pressed();
  if (event.button() == Qt::RightButton) return;
  const Document& document = *session_.current();
  drag_ = Drag{document.id(), document.revision(), event.position(), document.view()};
  const bool usesTool = event.button() == Qt::LeftButton && !event.modifiers().testFlag(Qt::ShiftModifier);
  if (const auto gesture = usesTool ? gestureAt(event.position()) : std::nullopt) {
    beginGesture(*gesture, event.position());
  } else if (const auto motion = usesTool ? toolMotionAt(event.position()) : std::nullopt) {
    drag_->motion = *motion;
  } else {
    beginPan(event, usesTool);
  }
}

void PaneInput::beginPan(const QMouseEvent& event, bool usesTool) {
  const QPointF start = event.position();
  const Plane& plane = pane_.scene().plane;
  const Tool& tool = session_.tool();
  if (usesTool && plane.camera) {
    drag_->motion.move = [this, last = start,
                          turnsCut = event.modifiers().testFlag(Qt::ControlModifier)](QPointF pixel) mutable {
      turnBy(pane_, pixel - std::exchange(last, pixel), turnsCut);
    };
  } else {
    drag_->motion.move = [this, start, framing = pane_.framing()](QPointF pixel) {
      setViewport(framing.panned(pixel - start));
    };
  }
  if (usesTool && tool != panTool && tool != pickTool &&
      (plane.camera || (plane.projectAxis && tool.placesProbes)))
    emit session_.remarked("This tool works in a slice, and not in 3-D or in a projection.");
  drag_->motion.click = [this, start, picks = usesTool && tool == pickTool,
                         extend = event.modifiers() != Qt::NoModifier] {
    if (!QRectF(pane_.framing().frame()).contains(start)) return;
    if (picks)
      session_.attemptHere([&] { pickProbe(session_, pane_, start); });
    else
      pick(start, extend);
  };
  pane_.setCursor(Qt::ClosedHandCursor);
}

void PaneInput::beginGesture(const Gesture& gesture, QPointF pixel) {
  drag_->motion.move = [this, gesture, framing = pane_.framing()](QPointF at) {
    Document& document = *session_.current();
    const Operation operation = gesture.shape(framing.positionAt(at));
    Recipe recipe = document.settledRecipe();
    if (gesture.step < 0)
      recipe.add(operation);
    else
      recipe.steps[gesture.step].operation = operation;
    document.preview(recipe, !isMask(operation));
    if (gesture.step < 0 && document.isPreviewing()) document.selectStepLike(operation);
  };
  if (gesture.step >= 0) session_.current()->selectStep(gesture.step);
  if (gesture.actsAtOnce) drag_->motion.move(pixel);
}

void PaneInput::pick(QPointF pixel, bool extend) {
  Document& document = *session_.current();
  const Press press = pressOn(pane_, pixel);
  const std::vector<std::vector<double>> peaks = document.findings().peaks;
  const SpectrumMap map(document.job(), press.plane);
  for (int peak = 0; pane_.role() == Role::Spectrum && map.showsFrequencies() && peak < std::ssize(peaks);
       ++peak) {
    if (peaks[peak].size() != document.job().transform().axes.size()) break;
    const std::vector<double> bins = document.job().binsOf(peaks[peak], "px");
    const auto isAt = [&](double sign) {
      const auto place = map.markOf(bins, sign);
      return place && press.pixelsBetween(press.point, *place) <= 7;
    };
    if (!isAt(1) && !isAt(-1)) continue;
    document.changeFindings([&](Findings& findings) {
      if (!extend) findings.chosenPeaks.clear();
      if (std::erase(findings.chosenPeaks, peak) == 0) findings.chosenPeaks.push_back(peak);
    });
    return;
  }
  const Plane& plane = press.plane;
  const auto sample =
      document.view().orthogonal || plane.camera ? pane_.sampleShownAt(press.point) : std::nullopt;
  if (!sample) return;
  std::vector<int> axes{plane.row.axis, plane.column.axis};
  if (plane.camera) axes.push_back(plane.camera->depthAxis);
  document.changeView([&](ViewState& view) { moveTo(view, document.job(), plane.layer, *sample, axes); });
}

void PaneInput::move(QPointF pixel) {
  pointer_ = pixel;
  if (drag_ && !isDragValid()) drag_.reset();
  if (drag_) {
    drag_->hasMoved = drag_->hasMoved || QLineF(drag_->start, pixel).length() >= dragThreshold;
    if (drag_->hasMoved) drag_->motion.move(pixel);
    return;
  }
  const auto gesture = gestureAt(pixel);
  const auto motion = toolMotionAt(pixel);
  pane_.setCursor(gesture ? gesture->cursor : motion ? motion->cursor : Qt::CrossCursor);
  refreshReadout();
}

void PaneInput::release() {
  if (drag_ && isDragValid()) {
    if (const auto end = drag_->hasMoved ? drag_->motion.finish : drag_->motion.click) end();
    session_.current()->commit();
  }
  drag_.reset();
  pane_.setCursor(Qt::CrossCursor);
}

bool PaneInput::handleKey(const QKeyEvent& event) {
  const auto pan = [&](double x, double y) {
    if (pane_.scene().plane.camera && !event.modifiers().testFlag(Qt::ShiftModifier))
      turnBy(pane_, QPointF(x, y) * -std::max(200, pane_.framing().frame().width()) / 18,
             event.modifiers().testFlag(Qt::ControlModifier));
    else
      setViewport(pane_.framing().panned(QPointF(x, y) * 40));
    return true;
  };
  switch (event.key()) {
    case Qt::Key_Left: return pan(1, 0);
    case Qt::Key_Right: return pan(-1, 0);
    case Qt::Key_Up: return pan(0, 1);
    case Qt::Key_Down: return pan(0, -1);
    case Qt::Key_Escape:
      session_.current()->abandon();
      if (drag_ && isDragValid()) session_.current()->setView(drag_->before);
      drag_.reset();
      return true;
    default: return false;
  }
}

bool PaneInput::isDragValid() const {
  const Document* document = session_.current();
  return document != nullptr && document == pane_.document() && document->id() == drag_->id &&
         document->revision() == drag_->revision;
}

void PaneInput::zoomBy(double factor, QPointF aboutPixel) {
  setViewport(pane_.framing().zoomed(factor, aboutPixel));
}

void PaneInput::setViewport(const Viewport& viewport) {
  Document& document = *pane_.document();
  session_.setCurrent(&document);
  document.changeView(
      [&](ViewState& view) { view.*viewportOf(document.job(), view, pane_.role()) = viewport; });
}

void PaneInput::refreshReadout() {
  if (!pointer_ || drag_) return;
  const Framing framing = pane_.framing();
  const auto read = pane_.isCurrent() && QRectF(framing.frame()).contains(*pointer_)
                        ? readerAt(pane_, framing.positionAt(*pointer_))
                        : nullptr;
  if (!read) return emit readoutChanged({});
  const auto readout = std::make_shared<QString>();
  session_.tasks().request(
      "Reading a value",
      [read, readout](Engine& engine, const Progress& progress) { *readout = read(engine, progress); },
      [this, readout,
       key = PictureKey(*pane_.document(), {.layer = pane_.scene().plane.layer})](const Outcome& outcome) {
        if (pointer_ && key.isOf(pane_.document()) && outcome.kind != Outcome::Kind::Stopped)
          emit readoutChanged(outcome.kind == Outcome::Kind::Done ? *readout : sentence(outcome.error));
      });
}

}  // namespace fscope::ui
