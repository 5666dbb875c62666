#include "ui/model/prober.h"

#include <fmt/ranges.h>

#include <QStringList>

#include "core/parameters/typed_values.h"
#include "ui/model/quantities.h"
#include "ui/model/session.h"
#include "ui/model/view_place.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

QString sourceOf(const Document& document) {
  const Origin& origin = document.origin();
  return origin.path.empty() ? origin.name : pathText(origin.path.parent_path()) + "/" + origin.name;
}

/// By a probe of the document, or by a row that one has left.
bool isNameTaken(const QString& name, const Document& document, const Logbook& logbook) {
  return logbook.hasName(sourceOf(document), name) ||
         std::ranges::count(document.view().probes, name, &Probe::name) > 0;
}

QString placeText(const ProbePlace& place, const Job& job) {
  QStringList parts;
  if (place.plane.layer != Layer::Image) parts << text(nameOf(place.plane.layer));
  for (int axis = 0; axis < job.data().rank(); ++axis) {
    if (axis != place.plane.rowAxis && axis != place.plane.columnAxis)
      parts << say("{} {}", axisLabel(job.calibration(), axis),
                   place.plane.position[axis] + firstSample(job, place.plane.layer, axis));
  }
  return parts.join(", ");
}

/// Sets all that depends on the calibration.
void measureGeometry(Reading& reading, const Job& job) {
  const Probe& probe = reading.probe;
  if (const auto frequency = frequencyOf(probe, job)) {
    reading.unit = shownUnit(job, frequency->unit);
    reading.period = *unitFactor(frequency->unit, reading.unit) / frequency->radius;
    if (probe.axes.size() > 1) reading.angle = frequency->angle;
    if (probe.axes.size() > 2) reading.elevation = frequency->elevation;
  } else if (probe.kind == Probe::Kind::Ruler && std::ranges::max(probe.axes) < job.data().rank() &&
             probe.axes[1] >= 0) {
    const Span span = spanOf(probe, job);
    reading.period *= std::isnan(reading.length) ? 1 : span.length / reading.length;
    reading.length = span.length;
    reading.unit = span.unit;
    if (probe.axes[0] >= 0) reading.angle = span.angle;
  }
}

void measureValues(Reading& reading, const ProbePlace& place, Engine& engine, const Job& job,
                   const Progress& progress) {
  if (reading.probe.kind == Probe::Kind::Ruler) {
    const Report profile =
        profileBetween(engine, job, place.plane, place.from, place.to, reading.probe.width, progress);
    if (profile.find("period") != nullptr)
      reading.period =
          profile.get<double>("period") * *unitFactor(profile.get<std::string>("unit"), reading.unit);
    return;
  }
  const BoxStatistics found = statisticsIn(engine, job, place.plane, place.rows(), place.columns(), progress);
  if (found.count == 0) fail("{} lies outside the {}", reading.probe.name, nameOf(place.plane.layer));
  if (reading.probe.kind == Probe::Kind::Pixel) {
    reading.value = found.mean;
    return;
  }
  reading.mean = found.mean;
  reading.deviation = found.deviation;
  reading.count = static_cast<double>(found.count);
}

/// `bins` and `reach` are those of the shown spectrum, which may be padded or of cosines.
Method spotSearch(const Job& job, const std::vector<double>& bins, double reach) {
  const Transform& transform = job.transform();
  std::vector<double> own;
  double share = 0;
  for (const int axis : transform.axes) {
    const Index length = transform.stored     ? transform.paddedShape[axis]
                         : transform.tile > 0 ? transform.tile
                                              : transform.region[axis].length();
    const double factor = static_cast<double>(length) / job.binsPerCycle(axis);
    own.push_back(bins[own.size()] * factor);
    share = std::max(share, factor);
  }
  return methodNamed("peaks")
      .with("at", fmt::format("{}", fmt::join(own, ",")))
      .with("reach", fmt::format("{}", std::clamp(reach * share, 2.0, 1000.0)));
}

}  // namespace

Prober::Prober(Session& session) : session_(session), boxes_(session.tasks(), "Measuring regions") {
  for (const auto change : {&Session::recipeChanged, &Session::viewChanged})
    connect(&session, change, this, &Prober::followBoxes);
  connect(&session, &Session::recipeChanged, this, &Prober::followCalibration);
}

const Probe* Prober::chosen() const {
  const ViewState* view = session_.current() != nullptr ? &session_.current()->view() : nullptr;
  return view != nullptr && view->chosenProbe >= 0 ? &view->probes[view->chosenProbe] : nullptr;
}

void Prober::add(Probe probe) {
  Document& document = *session_.current();
  for (int count = 1; probe.name.isEmpty() || isNameTaken(probe.name, document, logbook_); ++count)
    probe.name = say("{} {}", capitalised(nameOf(probe.kind)), count);
  document.changeView([&](ViewState& view) {
    // One pixel is enough, and each has left its row.
    if (probe.kind == Probe::Kind::Pixel)
      std::erase_if(view.probes, [&](const Probe& each) { return each.kind == probe.kind; });
    view.chosenProbe = static_cast<int>(view.probes.size());
    view.probes.push_back(probe);
  });
}

void Prober::addSpotNear(const std::vector<double>& bins, double reach) {
  const Document& document = *session_.current();
  const Job job = document.job();
  if (job.transform().block > 0) fail("the coefficients of blocks have no spots; choose Fourier");
  const auto report = std::make_shared<Report>();
  session_.tasks().enqueue(
      "Measuring a spot",
      [report, job, search = spotSearch(job, bins, reach)](Engine& engine, const Progress& progress) {
        *report = engine.measure(search, {job}, progress);
      },
      [this, report, job, id = document.id()](const Outcome& outcome) {
        if (!session_.check(outcome, id) || session_.current() != session_.find(id) ||
            session_.current() == nullptr)
          return;
        if (report->marks.empty()) return emit session_.remarked("There is no spot here.");
        const Peak peak = peaksIn(*report).front();
        const Probe spot{
            .kind = Probe::Kind::Spot, .axes = job.transform().axes, .cycles = report->marks.front()};
        const std::vector<Probe>& probes = session_.current()->view().probes;
        const auto known = std::ranges::find(probes, spot.cycles, &Probe::cycles);
        if (known == probes.end())
          add(spot);
        else
          session_.changeView(
              [&](ViewState& view) { view.chosenProbe = static_cast<int>(known - probes.begin()); });
        const auto* region = job.recipe().find<RegionStep>();
        Reading reading{sourceOf(*session_.current()), session_.current()->origin().name,
                        region != nullptr ? text(formatRegion(region->ranges)) : QString(), *chosen()};
        reading.amplitude = peak.amplitude;
        reading.contrast = peak.contrast;
        measureGeometry(reading, job);
        write(reading);
        dropAxisNotices(*report, {job});
        for (const std::string& notice : report->notices)
          emit session_.remarked(say("{}. {}", reading.summary(), sentence(notice)));
      });
}

void Prober::write(const Reading& reading) {
  logbook_.add(reading);
  emit session_.remarked(reading.summary());
}

void Prober::record() {
  if (chosen() == nullptr) return;
  const Document& document = *session_.current();
  const Job job = document.job();
  if (const auto frequency = frequencyOf(*chosen(), job)) return addSpotNear(frequency->bin, 0);
  const auto place = placeOf(*chosen(), job, document.view());
  if (!place) fail("{} is on a picture that is no longer there", chosen()->name);
  const auto reading = std::make_shared<Reading>(
      Reading{sourceOf(document), document.origin().name, placeText(*place, job), *chosen()});
  measureGeometry(*reading, job);
  if (chosen()->kind == Probe::Kind::Pixel) {
    const QString across = say("{} {}", axisLabel(job.calibration(), chosen()->axes[1]), chosen()->from.x());
    const QString down =
        chosen()->axes[0] < 0
            ? ""
            : say("{} {}, ", axisLabel(job.calibration(), chosen()->axes[0]), chosen()->from.y());
    reading->place += (reading->place.isEmpty() ? "" : ", ") + down + across;
    if (job.data().rank() > 2) emit hasCourse();
  }
  session_.tasks().enqueue(
      "Measuring",
      [reading, place, job](Engine& engine, const Progress& progress) {
        measureValues(*reading, *place, engine, job, progress);
      },
      [this, reading, id = document.id()](const Outcome& outcome) {
        if (session_.check(outcome, id)) write(*reading);
      });
}

void Prober::remove() {
  if (chosen() == nullptr) return;
  session_.changeView([](ViewState& view) {
    view.probes.erase(view.probes.begin() + view.chosenProbe);
    view.chosenProbe = static_cast<int>(view.probes.size()) - 1;
  });
}

void Prober::rename(const QString& name) {
  if (chosen() == nullptr || name == chosen()->name) return;
  const Document& document = *session_.current();
  if (name.isEmpty()) fail("a name cannot be empty");
  if (isNameTaken(name, document, logbook_))
    fail("'{}' is the name of another measurement of this file", name);
  logbook_.rename(sourceOf(document), chosen()->name, name);
  session_.changeView([&](ViewState& view) { view.probes[view.chosenProbe].name = name; });
}

void Prober::setWidth(Index width) {
  if (chosen() == nullptr) return;
  if (width < 1 || width > Probe::greatestWidth)
    fail("a width must be from 1 to {} samples", Probe::greatestWidth);
  session_.changeView(
      [&](ViewState& view) { view.probes[view.chosenProbe].width = static_cast<int>(width); });
  record();
}

void Prober::calibrate(double length, const std::string& unit) {
  if (chosen() == nullptr) return;
  const Job job = session_.current()->job();
  const auto place = placeOf(*chosen(), job, session_.current()->view());
  const auto frequency = frequencyOf(*chosen(), job);
  if (!frequency && !(place && chosen()->kind == Probe::Kind::Ruler))
    fail("only a ruler or a spot calibrates");
  if (unit.empty() || unit == "px") fail("give the length with its unit, such as 5 nm");
  Calibration scales =
      frequency ? calibrateByPeak(job, {*frequency}, length, unit)
                : calibrateBySpan(job.calibration(), place->plane,
                                  spanBetween(job.calibration(), place->plane, place->from, place->to),
                                  length, unit);
  for (AxisScale& scale : scales) scale.kind = AxisKind::Unknown;  // The marks are the file's.
  session_.changeRecipe([&](Recipe& recipe) { recipe.input.read.spacing = scales; });
}

void Prober::followCalibration() {
  const Document* document = session_.current();
  if (document == nullptr) return;
  const Identity now = Identity::of(document->id(), document->job().calibration());
  if (std::exchange(calibrated_, now) == now ||
      std::exchange(calibratedId_, document->id()) != document->id())
    return;
  logbook_.revise(sourceOf(*document), [&](Reading& reading) { measureGeometry(reading, document->job()); });
}

void Prober::followBoxes() {
  Document* document = session_.current();
  std::vector<std::pair<QString, ProbePlace>> boxes;
  std::vector<Identity> contents;
  for (const Probe& probe :
       document != nullptr ? std::span(document->view().probes) : std::span<const Probe>()) {
    const auto place =
        probe.kind == Probe::Kind::Box ? placeOf(probe, document->job(), document->view()) : std::nullopt;
    if (!place) continue;
    boxes.emplace_back(probe.name, *place);
    contents.push_back(Identity::of(identityOf(document->job(), place->plane.layer), probe, place->plane));
  }
  if (!boxes_.want(boxes.empty() ? Identity() : Identity::of(document->id(), contents), true) ||
      boxes.empty())
    return;
  const auto values = std::make_shared<std::map<QString, QString>>();
  boxes_.start(
      [values, boxes, job = document->job()](Engine& engine, const Progress& progress) {
        for (const auto& [name, place] : boxes) {
          const BoxStatistics found =
              statisticsIn(engine, job, place.plane, place.rows(), place.columns(), progress);
          if (found.count > 0) (*values)[name] = text(withScatter(found.mean, 5, found.deviation, 3));
        }
      },
      [this, values, id = document->id()](const Outcome& outcome, bool isLatest) {
        if (Document* owner = session_.find(id);
            owner != nullptr && (isLatest || outcome.kind == Outcome::Kind::Done))
          owner->changeFindings([&](Findings& findings) { findings.boxValues = *values; });
      });
}

}  // namespace fscope::ui
