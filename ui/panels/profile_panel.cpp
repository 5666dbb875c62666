#include "ui/panels/profile_panel.h"

#include <fmt/ranges.h>

#include <QAction>
#include <QMenu>

namespace fscope::ui {
namespace {

/// A plot leaves out such a point, which would hide that the rest cannot be trusted.
void requireFinitePoint(double value) {
  if (!std::isfinite(value)) fail("the profile has values that are not finite");
}

}  // namespace

ProfilePanel::ProfilePanel(Session& session)
    : AnalysisPanel(session, "Measuring the profile"),
      csv_(csvButton("profile", [this] { return table(); })),
      figure_(figureButton("profile", plot_)) {
  logarithmicY_->setChecked(true);
  overlay_->setMenu(new QMenu(overlay_));
  note_->setAlignment(Qt::AlignTop);
  auto* controls = new QVBoxLayout;
  controls->addLayout(rowOf({kind_, against_}));
  controls->addLayout(rowOf({logarithmicX_, logarithmicY_, nullptr, overlay_}));
  controls->addWidget(note_, 1);
  controls->addLayout(rowOf({nullptr, csv_, figure_}));
  arrange(plot_, controls);
  connect(kind_, &QComboBox::activated, this, [this] {
    if (kind() == Kind::Line) {
      session_.setTool(Tool::Line);
    } else {
      if (session_.tool() == Tool::Line) session_.setTool(Tool::Pan);
      point([](Findings& findings) { findings.line.clear(); });
    }
    refresh();
  });
  connect(&session, &Session::toolChanged, this, [this] {
    if (session_.tool() == Tool::Line) kind_->setCurrentIndex(static_cast<int>(Kind::Line));
    refresh();
  });
  connect(against_, &QComboBox::activated, this, [this](int byPeriod) {
    logarithmicX_->setChecked(byPeriod == 1);
    draw();
  });
  for (QCheckBox* box : {logarithmicX_, logarithmicY_})
    connect(box, &QCheckBox::clicked, this, &ProfilePanel::draw);
  connect(overlay_->menu(), &QMenu::aboutToShow, this, &ProfilePanel::offerOverlays);
  connect(plot_, &CurvePlot::pointed, this, &ProfilePanel::highlight);
}

void ProfilePanel::offerOverlays() {
  QMenu& menu = *overlay_->menu();
  menu.clear();
  for (const auto& document : session_.documents()) {
    if (document.get() == session_.current()) continue;
    QAction* entry =
        menu.addAction(plainCaption(document->source().name), this, [this, id = document->dataId()] {
          if (overlaid_.erase(id) == 0) overlaid_.insert(id);
          refresh();
        });
    entry->setCheckable(true);
    entry->setChecked(overlaid_.contains(document->dataId()));
  }
}

void ProfilePanel::measure() {
  const Document* document = session_.current();
  for (QWidget* control : std::initializer_list<QWidget*>{against_, logarithmicX_})
    control->setEnabled(kind() == Kind::Radial);
  overlay_->setEnabled(kind() != Kind::Line && session_.documents().size() > 1);
  if (document == nullptr)
    withdraw("Open a file to see its profile.");
  else if (kind() != Kind::Line)
    measureRings(*document);
  else if (document->findings().line.empty())
    withdraw("Drag a line across the spectrum.");
  else
    measureLine(*document);
}

void ProfilePanel::measureRings(const Document& document) {
  std::vector<const Document*> documents{&document};
  for (const auto& other : session_.documents()) {
    if (other.get() != &document && overlaid_.contains(other->dataId())) documents.push_back(other.get());
  }
  std::vector<std::pair<std::string, Job>> jobs;
  jobs.reserve(documents.size());
  for (const Document* each : documents) jobs.emplace_back(each->source().name.toStdString(), each->job());
  ask(documents, kind_->currentText(),
      [this, jobs, angular = kind() == Kind::Angular](Engine& engine, const Progress& progress) -> Answer {
        std::vector<Profile> found;
        for (const auto& [name, job] : jobs) {
          try {
            found.push_back(angular ? angularProfile(engine, job, progress)
                                    : radialProfile(engine, job, progress));
            for (std::size_t at = 0; at < found.back().psd.size(); ++at) {
              if (found.back().count[at] > 0) requireFinitePoint(found.back().psd[at]);
            }
          } catch (const Cancelled&) {
            throw;
          } catch (const Error& error) {
            fail("{}: {}", name, error.what());
          }
        }
        return [this, jobs, found] {
          profiles_.clear();
          for (std::size_t at = 0; at < found.size(); ++at)
            profiles_.emplace_back(text(jobs[at].first), found[at]);
          unit_ = shownUnit(jobs.front().second, found.front().unit);
          remark_ = measuringText(forMeasuring(jobs.front().second));
          draw();
        };
      });
}

void ProfilePanel::measureLine(const Document& document) {
  if (document.isPreviewing()) return;
  const Shape shape = document.job().shapeOf(Layer::Spectrum);
  std::array<std::vector<Index>, 2> ends;
  for (std::size_t end = 0; end < ends.size(); ++end) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      ends[end].push_back(
          static_cast<Index>(document.findings().line[end][axis] * static_cast<double>(shape[axis])));
  }
  ask(
      {&document}, kind_->currentText(),
      [this, ends, job = makeJob(document.file().array, document.settledRecipe())](
          Engine& engine, const Progress& progress) -> Answer {
        const auto found = lineProfile(engine, job, ends[0], ends[1], progress);
        std::ranges::for_each(found.magnitude, requireFinitePoint);
        return [this, job, found] {
          line_ = found;
          unit_ = shownUnit(job, found.unit);
          remark_ = "The magnitude at the nearest bins. Drag an end of the line to move it.";
          draw();
        };
      },
      say("{}", ends));
}

void ProfilePanel::clear(const QString& reason) {
  profiles_.clear();
  line_.reset();
  remark_ = reason;
  draw();
  highlight(-1);
}

Chart ProfilePanel::ringChart() {
  const Profile& first = profiles_.front().second;
  const bool byPeriod = !first.angular && against_->currentIndex() == 1;
  Chart chart{.xLabel = first.angular ? "Angle (°)"
                        : byPeriod    ? say("Period ({})", unitName(unit_))
                                      : say("Frequency (cycles/{})", unitName(unit_)),
              .yLabel = say("PSD ({})", densityUnit(unit_, first.dimensions)),
              .logarithmicX = !first.angular && logarithmicX_->isChecked()};
  for (const auto& [name, profile] : profiles_) {
    const auto factor = unitFactor(profile.unit, unit_);
    if (!factor || profile.dimensions != first.dimensions) {
      note_->setText(
          say("{} is left out: its density is in {}.", name, densityUnit(profile.unit, profile.dimensions)));
      continue;
    }
    Curve curve{.name = profiles_.size() > 1 ? name : QString(),
                .colour = static_cast<int>(chart.curves.size())};
    for (std::size_t at = 0; at < profile.position.size(); ++at) {
      const double position = profile.position[at];
      // Zero frequency holds the mean, which was removed.
      const bool isShown = profile.count[at] > 0 && (profile.angular || position > 0);
      curve.x.push_back(profile.angular ? position : byPeriod ? *factor / position : position / *factor);
      curve.y.push_back(isShown ? profile.psd[at] * std::pow(*factor, profile.dimensions) : NAN);
      if (!profile.angular && position <= profile.nyquist) curve.dottedFrom = at;
    }
    chart.curves.push_back(curve);
  }
  return chart;
}

void ProfilePanel::draw() {
  note_->setText(remark_ + (!profiles_.empty() && kind() == Kind::Radial
                                ? " Dotted rings lie past Nyquist and are incomplete."
                                : ""));
  Chart chart = profiles_.empty() ? Chart{} : ringChart();
  if (line_) {
    chart = {.xLabel = say("Distance (cycles/{})", unitName(unit_)),
             .yLabel = "Magnitude",
             .curves = {{.x = line_->distance, .y = line_->magnitude}}};
    for (double& distance : chart.curves.front().x) distance /= unitFactor(line_->unit, unit_).value_or(1);
  }
  chart.logarithmicY = logarithmicY_->isChecked();
  for (QPushButton* button : {csv_, figure_}) button->setEnabled(!chart.curves.empty());
  plot_->setChart(std::move(chart));
}

void ProfilePanel::highlight(int index) {
  const Profile* profile = index < 0 || profiles_.empty() ? nullptr : &profiles_.front().second;
  if (index >= 0) {
    const Curve& curve = plot_->chart().curves.front();
    const double frequency = line_ ? line_->frequency[index] / unitFactor(line_->unit, unit_).value_or(1)
                                   : profile->position[index] / *unitFactor(profile->unit, unit_);
    const QString place = profile != nullptr && profile->angular
                              ? say("{}°", number(curve.x[index]))
                              : say("{} cycles/{}    period {}", number(frequency), unitName(unit_),
                                    quantity(1 / frequency, unit_));
    emit session_.remarked(say("{}    {} {}", place, plot_->chart().yLabel, number(curve.y[index])));
  }
  point([&](Findings& findings) {
    findings.angle =
        profile != nullptr && profile->angular ? std::optional(profile->position[index]) : std::nullopt;
    findings.ringFrequency =
        profile != nullptr && !profile->angular ? std::optional(profile->position[index]) : std::nullopt;
    findings.ringUnit = profile != nullptr ? profile->unit : "";
    findings.alongLine =
        line_ && index >= 0
            ? std::optional(index / std::max(1.0, static_cast<double>(line_->distance.size()) - 1))
            : std::nullopt;
  });
}

Table ProfilePanel::table() const {
  if (line_) return toTable(*line_);
  if (profiles_.size() == 1) return toTable(profiles_.front().second);
  // Side by side, since each file has rings and units of its own.
  Table all;
  for (const auto& [name, profile] : profiles_) {
    const Table own = toTable(profile);
    all.rows.resize(std::max(all.rows.size(), own.rows.size()));
    for (std::size_t row = 0; row < all.rows.size(); ++row) {
      all.rows[row].resize(all.headers.size(), std::string());
      if (row < own.rows.size())
        all.rows[row].insert(all.rows[row].end(), own.rows[row].begin(), own.rows[row].end());
      all.rows[row].resize(all.headers.size() + own.headers.size(), std::string());
    }
    for (const std::string& header : own.headers) all.headers.push_back(fmt::format("{}: {}", name, header));
  }
  return all;
}

}  // namespace fscope::ui
