#include "ui/views/figure_maker.h"

#include "ui/plots/scene_painter.h"
#include "ui/plots/scene_painting.h"
#include "ui/views/marks.h"

namespace fscope::ui {
namespace {

constexpr Index mostBarePixels = Index{1} << 27;
constexpr int longestBareSide = 32767;  // As far as QPainter goes.
constexpr int bareTurnedSide = 1024;

void undress(Scene& scene, const FigureStyle& style) {
  scene.dress = {style.axes, style.colourBar, style.title, true};
  scene.caption.clear();
  scene.isHighlighted = false;
  scene.scaleBar = style.scaleBar;
  std::erase_if(scene.marks, [&](const Mark& mark) {
    if (mark.use == Mark::Use::Frame) return !style.axes;
    return !style.marks || mark.use == Mark::Use::Aid || mark.shape == Mark::Shape::Handle ||
           (mark.use == Mark::Use::Spot && style.spotLabels);
  });
}

/// What is in the frame, at one pixel for each sample.
PictureRequest bareRequest(const Framing& framing) {
  if (framing.plane().camera)
    return framing.request(static_cast<double>(bareTurnedSide) / framing.frame().width());
  PictureRequest request = framing.request(HUGE_VAL);
  if (Index{request.width} * request.height > mostBarePixels ||
      std::max(request.width, request.height) > longestBareSide)
    fail("{} by {} pixels are too many for a bare picture; zoom in, or use Export", request.width,
         request.height);
  return request;
}

Figure bareFigure(const Scene& scene, QSize size) {
  return {size,
          [picture = scene.picture.image, size](QPaintDevice& device) {
            QPainter painter(&device);
            painter.setRenderHint(QPainter::LosslessImageRendering);
            painter.drawImage(QRect({}, size), picture);
          },
          1};
}

}  // namespace

/// One picture of a figure, from its description to its pixels.
struct FigurePart {
  Role role;
  Scene scene;
  PictureKey key;
  std::vector<PictureKey> wanted;
};

struct FigureMaker::Source {
  Job job;
  ViewState view;
  FigurePart main;
  std::optional<FigurePart> inset;
  std::vector<std::vector<double>> spots;  ///< Those that the user has chosen, in cycles per pixel.

  void fill(FigurePart& part, Engine& engine, const Progress& progress) const {
    Shading& shading = part.scene.shading;
    const auto chosen = view.look(part.role).rangeOnScale(shading.logarithmic);
    for (const PictureKey& key : part.wanted) {
      const MadePicture made = fulfil(key, job, engine, progress);
      if (key.request.layer == Layer::Mask) {
        part.scene.veil = rasterOf(made, {});
        continue;
      }
      if (part.scene.plane.casting != Casting::Surface)
        shading.range = chosen ? *chosen : suitingRange(made.picture, job, shading);
      showIn(part.scene, &made);
    }
  }

  void ask(FigurePart& part, const PictureRequest& request, bool withMask) const {
    part.scene.veil = {};
    for (const PictureRequest& each : requestsFor(job, view, part.role, request)) {
      if (withMask || each.layer != Layer::Mask) part.wanted.emplace_back(part.key).request = each;
    }
  }

  void labelSpots(std::vector<FigurePart>& parts, Engine& engine, const Progress& progress) const {
    for (FigurePart& part : parts) {
      if (part.role != Role::Spectrum || job.transform().block > 0) continue;
      const auto found = spots.empty()
                             ? engine.measure(methodNamed("peaks").with("count", "3"), {job}, progress).marks
                             : spots;
      for (const std::vector<double>& cycles : found)
        addSpot(job, part.scene.plane, cycles, {}, part.scene.marks);
    }
  }
};

FigureMaker::FigureMaker(Session& session, const Pane& pane) : session_(&session) {
  if (pane.scene().picture.image.isNull())
    fail("{} shows no picture, so it gives no figure.", pane.scene().title);
  const Document& document = *pane.document();
  const Job& job = document.job();
  const ViewState& view = document.view();
  Source source{job, view, {pane.role(), pane.scene(), {document, {.layer = pane.scene().plane.layer}}}};
  Scene& scene = source.main.scene;
  scene.leaderRoom = scene.leaderRoom.value_or(pane.room());
  scene.title = scene.overlay ? scene.overlay->title() : titleOf(job, view, pane.role(), scene.plane);
  if (!isSpectral(pane.role()) && !scene.plane.isCurve() && !scene.plane.camera) {
    source.inset = {Role::Spectrum,
                    {.plane = planeOf(job, view, Role::Spectrum, pane.cut()),
                     .viewport = view.spectrum,
                     .shading = shadingOf(job, view, Role::Spectrum)},
                    {document, {}}};
  }
  for (const Probe& probe : view.probes) {
    if (frequencyOf(probe, job)) source.spots.push_back(probe.cycles);
  }
  const Findings& findings = document.findings();
  for (const int peak : findings.chosenPeaks) {
    if (peak < std::ssize(findings.peaks)) source.spots.push_back(findings.peaks[peak]);
  }
  source_ = std::make_shared<const Source>(std::move(source));
}

const Scene& FigureMaker::scene() const { return source_->main.scene; }

void FigureMaker::make(const FigureStyle& style, const Use& use, bool isPreview) const {
  const auto parts = std::make_shared<std::vector<FigurePart>>(1, source_->main);
  Scene& scene = parts->front().scene;
  const bool isBare = style.isBare && !scene.plane.isCurve();
  const double ratio = static_cast<double>(style.dpi) / FigureStyle::logicalDpi;
  // A spectrum has fewer cells than the figure has pixels, so that a peak of one bin is large enough to see.
  const auto cellsPerPixel = [&](const FigurePart& part) {
    return isSpectral(part.role) && !part.scene.plane.camera ? 1.25 : ratio;
  };
  const Framing shown = framingIn(scene, {{}, scene.leaderRoom.value()});
  QSize page;
  const bool isDescribed = session_->attempt([&] {
    if (isBare) {
      const PictureRequest request = bareRequest(shown);
      page = {request.width, request.height};
      return source_->ask(parts->front(), request, false);
    }
    undress(scene, style);
    scene.note = style.text;
    const QMargins margins = marginsOf(scene);
    const int width =
        std::max(32, qRound(style.width * FigureStyle::logicalDpi / 25.4) - margins.left() - margins.right());
    const int height =
        scene.plane.isCurve() ? width / 2 : width * shown.frame().height() / shown.frame().width();
    page = QSize(width, std::clamp(height, 8, 4 * width)).grownBy(margins);
    const Framing framing = framingOf(scene, page);
    source_->ask(parts->front(), framing.request(cellsPerPixel(parts->front())), style.marks);
    if (!style.inset || !source_->inset) return;
    FigurePart& inset = parts->emplace_back(*source_->inset);
    source_->ask(inset, framingIn(inset.scene, insetRoom(framing.frame())).request(cellsPerPixel(inset)),
                 style.marks);
  });
  if (!isDescribed) return;

  const Worker::Task work = [parts, source = source_, labels = style.spotLabels && !isBare](
                                Engine& engine, const Progress& progress) {
    for (FigurePart& part : *parts) source->fill(part, engine, progress);
    if (labels) source->labelSpots(*parts, engine, progress);
  };
  const Tasks::Settled finish = [session = session_, parts, page, ratio, isBare,
                                 use](const Outcome& outcome) {
    if (!session->check(outcome)) return;
    Scene drawn = parts->front().scene;
    if (parts->size() > 1) drawn.inset = std::make_shared<const Scene>(parts->back().scene);
    session->attempt([&] {
      use(isBare ? bareFigure(drawn, page)
                 : Figure{page,
                          [drawn, page](QPaintDevice& device) { ScenePainter().draw(device, page, drawn); },
                          ratio});
    });
  };
  if (isPreview)
    session_->tasks().request("Drawing a preview", work, finish);
  else
    session_->tasks().enqueue("Drawing a figure", work, finish);
}

}  // namespace fscope::ui
