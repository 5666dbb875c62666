#include "ui/views/motion.h"

#include <QLineF>
#include <numbers>

#include "ui/masks/spectrum_map.h"
#include "ui/views/marks.h"
#include "ui/views/probe_marks.h"

namespace fscope::ui {
namespace {

/// How near a spot must be to a click, in pixels.
constexpr double spotReach = 8;

/// In samples of the whole image. Only a ruler can lie between them.
QPointF probePointAt(const Job& job, const Plane& plane, QPointF point, Probe::Kind kind) {
  const double margin = kind == Probe::Kind::Ruler && !plane.isCurve() ? 0.5 : 0;
  const auto along = [&](double position, const PlaneAxis& axis) {
    return std::clamp(margin > 0 ? position : std::round(position), -margin,
                      static_cast<double>(axis.length) - 1 + margin);
  };
  return QPointF(along(point.x(), plane.column), along(point.y(), plane.row)) + imageOffset(job, plane);
}

Probe probeAt(const Press& press, Role role, Probe::Kind kind) {
  const QPointF start = probePointAt(press.document.job(), press.plane, press.point, kind);
  return {.kind = kind,
          .axes = {press.plane.row.axis, press.plane.column.axis},
          .isOnResult = role == Role::Result,
          .from = start,
          .to = start};
}

bool isOver(const Press& press, const QLineF& line, Probe::Kind kind) {
  if (kind == Probe::Kind::Box) return QRectF(line.p1(), line.p2()).contains(press.point);
  const double length = press.pixelsBetween(line.p1(), line.p2());
  const double share = press.pixelsBetween(line.p1(), press.point) / std::max(length, 1.0);
  return share <= 1 && press.pixelsBetween(line.pointAt(share), press.point) < gripReach;
}

/// What becomes of a probe as the pointer moves, if the press takes hold of it.
std::function<Probe(QPointF)> gripOf(const Press& press, Probe probe, const QLineF& line) {
  const auto pointAt = [job = press.document.job(), plane = press.plane, kind = probe.kind](QPointF point) {
    return probePointAt(job, plane, point, kind);
  };
  if (probe.kind == Probe::Kind::Box) {
    const QRectF box = QRectF(probe.from, probe.to).normalized();
    probe.from = box.topLeft();
    probe.to = box.bottomRight();
  }
  for (const auto& [end, place] : {std::pair(&Probe::to, line.p2()), std::pair(&Probe::from, line.p1())}) {
    if (press.pixelsBetween(press.point, place) > gripReach + 1) continue;
    return [probe, pointAt, held = end](QPointF point) mutable {
      probe.*held = pointAt(point);
      return probe;
    };
  }
  if (!isOver(press, line, probe.kind)) return {};
  const QRectF box = QRectF(probe.from, probe.to).normalized();
  const QPointF least = pointAt({-HUGE_VAL, -HUGE_VAL}) - box.topLeft(),
                most = pointAt({HUGE_VAL, HUGE_VAL}) - box.bottomRight();
  return [=, start = pointAt(press.point)](QPointF point) {
    const QPointF wanted = pointAt(point) - start;
    const QPointF shift(std::max(least.x(), std::min(wanted.x(), most.x())),
                        std::max(least.y(), std::min(wanted.y(), most.y())));
    Probe moved = probe;
    moved.from += shift;
    moved.to += shift;
    return moved;
  };
}

/// A spot that was picked can be dragged by either of its marks. A click still measures it anew.
std::optional<Motion> spotMotion(Session& session, const Pane& pane, QPointF pixel) {
  const Press press = pressOn(pane, pixel);
  const Job& job = press.document.job();
  const SpectrumMap map(job, press.plane);
  if (!map.showsFrequencies()) return std::nullopt;
  for (const Probe& probe : press.document.view().probes) {
    const auto frequency = frequencyOf(probe, job);
    if (!frequency) continue;
    for (const double sign : {1, -1}) {
      const auto place = map.markOf(frequency->bin, sign);
      if (!place || press.pixelsBetween(press.point, *place) > gripReach) continue;
      const auto move = [&session, map, sign, name = probe.name, framing = pane.framing()](QPointF at) {
        std::vector<double> cycles = map.cyclesPerPixelAt(framing.positionAt(at));
        for (double& component : cycles) component = std::clamp(sign * component, -0.5, 0.5);
        session.changeView([&](ViewState& view) {
          const auto held = std::ranges::find(view.probes, name, &Probe::name);
          if (held != view.probes.end()) held->cycles = cycles;
        });
      };
      return Motion{
          move,
          [&session, &pane, pixel] { session.attemptHere([&] { pickProbe(session, pane, pixel); }); },
          {},
          Qt::SizeAllCursor};
    }
  }
  return std::nullopt;
}

}  // namespace

Press pressOn(const Pane& pane, QPointF pixel) {
  const Framing framing = pane.framing();
  return {*pane.document(),
          pane.scene().plane,
          framing.positionAt(pixel),
          {1 / framing.transform().m11(), 1 / framing.transform().m22()}};
}

std::optional<Motion> probeMotion(Session& session, const Pane& pane, QPointF pixel) {
  const Plane& plane = pane.scene().plane;
  if (session.tool() == pickTool && pane.role() == Role::Spectrum && !plane.projectAxis)
    return spotMotion(session, pane, pixel);
  if ((session.tool() != rulerTool && session.tool() != boxTool) || isSpectral(pane.role()) || plane.camera ||
      plane.projectAxis)
    return std::nullopt;
  const auto kind = session.tool() == rulerTool ? Probe::Kind::Ruler : Probe::Kind::Box;
  const Press press = pressOn(pane, pixel);
  const auto record = [&session] { session.attemptHere([&] { session.prober().record(); }); };
  const auto show = [&session](const Probe& probe) {
    session.changeView([&](ViewState& view) {
      const auto place = std::ranges::find(view.probes, probe.name, &Probe::name);
      if (place == view.probes.end()) return;
      *place = probe;
      view.chosenProbe = static_cast<int>(place - view.probes.begin());
    });
  };
  for (const Probe& probe : press.document.view().probes) {
    const auto line =
        probe.kind == kind ? probeIn(probe, press.document.job(), pane.role(), plane) : std::nullopt;
    const auto shape = line ? gripOf(press, probe, *line) : nullptr;
    if (!shape) continue;
    return Motion{
        [show, shape, framing = pane.framing()](QPointF at) { show(shape(framing.positionAt(at))); },
        [show, probe, record] {
          show(probe);
          record();
        },
        record, Qt::SizeAllCursor};
  }
  return Motion{.move =
                    [&session, show, probe = probeAt(press, pane.role(), kind),
                     framing = pane.framing()](QPointF at) mutable {
                      probe.to = probePointAt(session.current()->job(), framing.plane(),
                                              framing.positionAt(at), probe.kind);
                      if (!probe.name.isEmpty()) return show(probe);
                      session.prober().add(probe);
                      probe.name = session.prober().chosen()->name;
                    },
                .finish = record};
}

void pickProbe(Session& session, const Pane& pane, QPointF pixel) {
  const Press press = pressOn(pane, pixel);
  const Job& job = press.document.job();
  const Plane& plane = press.plane;
  if (!isSpectral(pane.role())) {
    if (plane.camera || plane.projectAxis)
      fail("Pixels are measured in a slice, and not in 3-D or in a projection.");
    session.prober().add(probeAt(press, pane.role(), Probe::Kind::Pixel));
    return session.prober().record();
  }
  const auto sample = pane.sampleShownAt(pane.peakNear(press.point));
  if (!sample) return;
  if (plane.projectAxis && job.transform().transforms(*plane.projectAxis))
    fail("Spots are measured in a slice or in 3-D, and not in a projection.");
  const double perBin = plane.camera ? std::ranges::min(plane.camera->voxel) : 1;
  session.prober().addSpotNear(job.frequencyAt(*sample).bin, spotReach * press.pixel.width() / perBin);
}

Motion lineMotion(const Pane& pane, QPointF pixel) {
  Document& document = *pane.document();
  const auto sharesAt = [framing = pane.framing(),
                         shape = document.job().shapeOf(Layer::Spectrum)](QPointF at) {
    const std::vector<Index> sample = sampleAt(framing.plane(), framing.positionAt(at));
    std::array<double, maxAxes> shares{};
    for (std::size_t axis = 0; axis < sample.size(); ++axis)
      shares[axis] = (static_cast<double>(sample[axis]) + 0.5) / static_cast<double>(shape[axis]);
    return shares;
  };
  auto anchor = sharesAt(pixel);
  const auto& line = document.findings().line;
  const Press press = pressOn(pane, pixel);
  for (std::size_t end = 0; end < line.size(); ++end) {
    if (press.pixelsBetween(press.point, lineEndIn(line[end], press.plane)) < 6) anchor = line[1 - end];
  }
  return {[&document, anchor, sharesAt](QPointF at) {
            document.changeFindings([&](Findings& findings) { findings.line = {anchor, sharesAt(at)}; });
          },
          [&document] { document.changeFindings([](Findings& findings) { findings.line.clear(); }); }};
}

void turnBy(const Pane& pane, QPointF pixels, bool turnsCut) {
  const QPointF angle = pixels * (std::numbers::pi / std::max(200, pane.framing().frame().width()));
  pane.document()->changeView([&](ViewState& view) {
    VolumeView& volume = view.volume;
    if (pane.cut() == Cut::Oblique)
      volume.cut = turned(volume.cut, volume.cut, angle.x(), angle.y());
    else if (turnsCut)
      volume.cut = turned(volume.cut, volume.attitude, -angle.x(), -angle.y());
    else
      volume.attitude = turned(volume.attitude, volume.attitude, angle.x(), angle.y());
  });
}

}  // namespace fscope::ui
