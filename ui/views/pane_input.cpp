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
  if (!event->isInputEvent() || session_.current() == nullptr) return false;
  // The document may have changed since the pane was last brought up to date.
  if (!hasRole(session_.current()->job(), pane_.role()) ||
      (pane_.cut() > 0 && !session_.current()->view().orthogonal))
    return false;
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

Press PaneInput::pressAt(QPointF pixel) const {
  const Framing framing = pane_.framing();
  return {*session_.current(),
          pane_.scene().plane,
          framing.positionAt(pixel),
          {1 / framing.transform().m11(), 1 / framing.transform().m22()}};
}

std::optional<Gesture> PaneInput::gestureAt(QPointF pixel) const {
  if (!QRectF(pane_.framing().frame()).adjusted(-4, -4, 4, 4).contains(pixel)) return std::nullopt;
  const Press press = pressAt(pixel);
  const Tool& tool = session_.tool();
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
  drag_ = Drag{document.id(), document.revision(), event.position()};
  const bool usesTool = event.button() == Qt::LeftButton && !event.modifiers().testFlag(Qt::ShiftModifier);
  if (const auto gesture = usesTool ? gestureAt(event.position()) : std::nullopt) {
    beginGesture(*gesture, event.position());
  } else if (usesTool && session_.tool() == lineTool && pane_.role() == Role::Spectrum) {
    beginLine(event.position());
  } else {
    beginPan(event);
  }
}

void PaneInput::beginPan(const QMouseEvent& event) {
  const QPointF start = event.position();
  drag_->move = [this, start, framing = pane_.framing()](QPointF pixel) {
    setViewport(framing.panned(pixel - start));
  };
  drag_->click = [this, start, extend = event.modifiers() != Qt::NoModifier] { pick(start, extend); };
  pane_.setCursor(Qt::ClosedHandCursor);
}

void PaneInput::beginGesture(const Gesture& gesture, QPointF pixel) {
  drag_->move = [this, gesture, framing = pane_.framing()](QPointF at) {
    Document& document = *session_.current();
    const Operation operation = gesture.shape(framing.positionAt(at));
    Recipe recipe = document.settledRecipe();
    if (gesture.step < 0)
      recipe.add(operation);
    else
      recipe.steps[gesture.step].operation = operation;
    if (const auto* region = std::get_if<RegionStep>(&operation)) fitTiles(recipe, *region, document.job());
    document.preview(recipe, !isMask(operation));
    if (gesture.step < 0 && document.isPreviewing()) document.selectStepLike(operation);
  };
  if (gesture.step >= 0) session_.current()->selectStep(gesture.step);
  if (gesture.actsAtOnce) drag_->move(pixel);
}

void PaneInput::beginLine(QPointF pixel) {
  const Plane plane = pane_.scene().plane;
  const auto sharesAt = [plane, framing = pane_.framing(),
                         shape = session_.current()->job().shapeOf(Layer::Spectrum)](QPointF at) {
    const std::vector<Index> sample = sampleAt(plane, framing.positionAt(at));
    std::array<double, maxAxes> shares{};
    for (std::size_t axis = 0; axis < sample.size(); ++axis)
      shares[axis] = (static_cast<double>(sample[axis]) + 0.5) / static_cast<double>(shape[axis]);
    return shares;
  };
  auto anchor = sharesAt(pixel);
  const auto& line = session_.current()->findings().line;
  const Press press = pressAt(pixel);
  for (std::size_t end = 0; end < line.size(); ++end) {
    if (press.pixelsBetween(press.point, lineEndIn(line[end], plane)) < 6) anchor = line[1 - end];
  }
  drag_->move = [this, anchor, sharesAt](QPointF at) {
    session_.current()->changeFindings([&](Findings& findings) { findings.line = {anchor, sharesAt(at)}; });
  };
  drag_->click = [this] {
    session_.current()->changeFindings([](Findings& findings) { findings.line.clear(); });
  };
}

void PaneInput::pick(QPointF pixel, bool extend) {
  if (!QRectF(pane_.framing().frame()).contains(pixel)) return;
  Document& document = *session_.current();
  const Press press = pressAt(pixel);
  const std::vector<std::vector<double>> peaks = document.findings().peaks;
  const SpectrumMap map(document.job(), press.plane);
  for (int peak = 0; pane_.role() == Role::Spectrum && peak < std::ssize(peaks); ++peak) {
    if (peaks[peak].size() != document.job().transform().axes.size()) break;
    const std::vector<double> bins = document.job().binsOf(peaks[peak], "px");
    if (std::min(press.pixelsBetween(press.point, map.pointOf(bins)),
                 press.pixelsBetween(press.point, map.pointOf(mirrored(bins)))) > 7)
      continue;
    document.changeFindings([&](Findings& findings) {
      if (!extend) findings.chosenPeaks.clear();
      if (std::erase(findings.chosenPeaks, peak) == 0) findings.chosenPeaks.push_back(peak);
    });
    return;
  }
  if (document.view().orthogonal)
    document.changeView([&](ViewState& view) { moveTo(view, document.job(), press.plane, press.point); });
}

void PaneInput::move(QPointF pixel) {
  pointer_ = pixel;
  if (drag_ && !isDragValid()) drag_.reset();
  if (drag_) {
    drag_->hasMoved = drag_->hasMoved || QLineF(drag_->start, pixel).length() >= dragThreshold;
    if (drag_->hasMoved) drag_->move(pixel);
    return;
  }
  const auto gesture = gestureAt(pixel);
  pane_.setCursor(gesture ? gesture->cursor : Qt::CrossCursor);
  refreshReadout();
}

void PaneInput::release() {
  if (drag_ && isDragValid()) {
    if (!drag_->hasMoved && drag_->click) drag_->click();
    session_.current()->commit();
  }
  drag_.reset();
  pane_.setCursor(Qt::CrossCursor);
}

bool PaneInput::handleKey(const QKeyEvent& event) {
  const auto pan = [&](double x, double y) {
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
      drag_.reset();
      return true;
    default: return false;
  }
}

bool PaneInput::isDragValid() const {
  const Document* document = session_.current();
  return document != nullptr && document->id() == drag_->id && document->revision() == drag_->revision;
}

void PaneInput::zoomBy(double factor, QPointF aboutPixel) {
  setViewport(pane_.framing().zoomed(factor, aboutPixel));
}

void PaneInput::setViewport(const Viewport& viewport) {
  Document& document = *session_.current();
  document.changeView([&](ViewState& view) { view.*viewportOf(document.job(), pane_.role()) = viewport; });
}

void PaneInput::refreshReadout() {
  if (!pointer_ || drag_) return;
  const Framing framing = pane_.framing();
  const Plane& plane = pane_.scene().plane;
  if (!pane_.isCurrent() || !QRectF(framing.frame()).contains(*pointer_)) {
    emit readoutChanged({});
    return;
  }
  const Document& document = *session_.current();
  const std::vector<Index> pointed = sampleAt(plane, framing.positionAt(*pointer_));
  const bool centred =
      document.view().centredPhase && plane.layer == Layer::Spectrum && document.job().isComplex(plane.layer);
  const auto read = [this, &tasks = session_.tasks(), plane, pointed, centred, job = document.job(),
                     view = document.view(), key = PictureKey(document, {.layer = plane.layer})](
                        Engine& engine, const Progress& progress) {
    // A projection shows the largest sample along its axis, so that is the one to read out.
    std::vector<std::vector<Index>> samples(
        plane.projectAxis ? job.shapeOf(plane.layer)[*plane.projectAxis] : 1, pointed);
    for (Index depth = 1; depth < std::ssize(samples); ++depth) samples[depth][*plane.projectAxis] = depth;
    const auto values = engine.valuesAt(job, plane.layer, samples, centred, progress);
    const bool bySize = plane.layer == Layer::Spectrum || job.isComplex(plane.layer);
    const auto largest = std::ranges::max_element(
        values, {}, [&](std::complex<double> value) { return bySize ? std::abs(value) : value.real(); });
    tasks.post(
        [this, key,
         readout =
             readoutOf(job, view, plane.layer, samples[largest - values.begin()], *largest).toStdString()] {
          if (pointer_ && key.isOf(session_.current())) emit readoutChanged(QString::fromStdString(readout));
        });
  };
  session_.tasks().request("Reading a value", read, [this](const Outcome& outcome) {
    if (pointer_ && outcome.kind == Outcome::Kind::Failed) emit readoutChanged(sentence(outcome.error));
  });
}

}  // namespace fscope::ui
