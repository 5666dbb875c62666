#include "ui/panels/profile_panel.h"

#include <QAction>
#include <QMenu>
#include <QScrollArea>

#include "core/engine/line_profile.h"
#include "core/methods/base/measuring.h"
#include "ui/model/pointing.h"
#include "ui/model/quantities.h"
#include "ui/model/view_place.h"
#include "ui/panels/report_display.h"

namespace fscope::ui {

ProfilePanel::ProfilePanel(Session& session)
    : AnalysisPanel(session, "Measuring the profile"),
      sector_(new ValueField(
          "profileSector", "Only this direction: its angle and the full opening, in degrees",
          [this](const std::string& typed) {
            if (session_.attempt([&] { methodNamed("profile").with("sector", typed).body().check(); }))
              sector_->showValue(text(typed));
            refresh();
          })),
      csv_(csvButton("profile", [this] { return table(); })),
      figure_(figureButton("profile", plot_)),
      command_(
          commandButton("profile", [this] { return Derivation{method(), {session_.current()->id()}}; })) {
  logarithmicY_->setChecked(true);
  overlay_->setMenu(new QMenu(overlay_));
  note_->setAlignment(Qt::AlignTop);
  auto* controls = new QVBoxLayout;
  controls->addLayout(rowOf({kind_, against_}));
  controls->addLayout(rowOf({logarithmicX_, logarithmicY_, nullptr, overlay_}));
  sector_->setPlaceholderText("all, or 90,20");
  controls->addLayout(rowOf({regions_, nullptr, plainLabel("Sector"), sector_}));
  controls->addWidget(scrolling(note_), 1);
  connect(regions_, &QCheckBox::clicked, this, &ProfilePanel::refresh);
  controls->addLayout(rowOf({nullptr, command_, csv_, figure_}));
  arrange(plot_, controls);
  connect(kind_, &QComboBox::activated, this, [this] {
    if (kind() == Kind::Line) {
      session_.setTool(lineTool);
    } else {
      if (session_.tool() == lineTool) session_.setTool(panTool);
      point([](Findings& findings) { findings.line.clear(); });
    }
    refresh();
  });
  connect(&session, &Session::toolChanged, this, [this] {
    if (session_.tool() == lineTool) kind_->setCurrentIndex(static_cast<int>(Kind::Line));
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
  connect(plot_, &CurvePlot::clicked, this, &ProfilePanel::goTo);
}

Method ProfilePanel::method() const {
  Method profile = methodNamed("profile").with("angular", kind() == Kind::Angular ? "yes" : "no");
  if (kind() == Kind::Radial) profile = profile.with("sector", sector_->value().toStdString());
  if (!regions_->isChecked() || session_.current() == nullptr) return profile;
  return profile.with("roi", pointedValue(profile.parameters().named("roi"), *session_.current()));
}

void ProfilePanel::offerOverlays() {
  QMenu& menu = *overlay_->menu();
  menu.clear();
  for (const auto& document : session_.documents()) {
    if (document.get() == session_.current()) continue;
    QAction* entry = menu.addAction(plainCaption(document->origin().name), this, [this, id = document->id()] {
      if (overlaid_.erase(id) == 0) overlaid_.insert(id);
      refresh();
    });
    entry->setCheckable(true);
    entry->setChecked(overlaid_.contains(document->id()));
  }
}

void ProfilePanel::measure() {
  const Document* document = session_.current();
  for (QWidget* control : std::initializer_list<QWidget*>{against_, logarithmicX_, sector_})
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
    if (other.get() != &document && overlaid_.contains(other->id())) documents.push_back(other.get());
  }
  std::vector<Measurement> measurements;
  std::vector<int> ids;
  QStringList names;
  std::string valueUnit = document.job().data().placement.valueUnit;
  for (const Document* each : documents) {
    if (each->job().data().placement.valueUnit != valueUnit) valueUnit.clear();
    measurements.push_back({method(), {each->job()}, each->origin().name.toStdString()});
    ids.push_back(each->id());
    names << each->origin().name;
  }
  ask(Identity::of(ids, kind()), measurements,
      [this, names, valueUnit, job = document.job()](const std::vector<Report>& reports) {
        profiles_.clear();
        for (int at = 0; at < names.size(); ++at) profiles_.emplace_back(names[at], reports[at]);
        unit_ = shownUnit(job, reports.front().get<std::string>("unit"));
        valueUnit_ = valueUnit;
        Report summary = inShownUnits(reports.front(), job);
        std::erase_if(summary.values, [](const Report::Value& value) { return value.key == "nyquist"; });
        remark_ = (linesOf(summary) << measuringText(forMeasuring(job))).join('\n');
        draw();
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
  const Job job = makeJob(document.file().array, document.settledRecipe());
  ask(Identity::of(document.id(), kind()),
      Identity::of(identityOf(job, Layer::Spectrum), job.calibration(), ends),
      [this, ends, job](Engine& engine, const Progress& progress) -> Answer {
        return [this, job, found = lineProfile(engine, job, ends[0], ends[1], progress)] {
          line_ = inShownUnits(found, job);
          unit_ = line_->get<std::string>("unit");
          remark_ = "The magnitude at the nearest bins. Drag an end of the line to move it.";
          draw();
        };
      });
}

void ProfilePanel::clear(const QString& reason) {
  profiles_.clear();
  line_.reset();
  remark_ = reason;
  draw();
  highlight(-1);
}

Chart ProfilePanel::ringChart() {
  const auto dimensionsOf = [](const Report& profile) {
    return static_cast<int>(profile.get<std::vector<std::string>>("axes").size());
  };
  const int dimensions = dimensionsOf(profiles_.front().second);
  const bool isAngular = profiles_.front().second.curve->x == "angle";
  const bool byPeriod = !isAngular && against_->currentIndex() == 1;
  Chart chart{.xLabel = isAngular  ? "Angle (°)"
                        : byPeriod ? say("Period ({})", unitName(unit_))
                                   : say("Frequency ({})", frequencyUnitName(unit_)),
              .yLabel = say("PSD ({})", densityUnit(valueUnit_, unit_, dimensions)),
              .logarithmicX = !isAngular && logarithmicX_->isChecked()};
  for (const auto& [name, profile] : profiles_) {
    const auto& unit = profile.get<std::string>("unit");
    const auto factor = unitFactor(unit, unit_);
    if (!factor || dimensionsOf(profile) != dimensions) {
      note_->setText(say("{} is left out: its density is in {}.", name,
                         densityUnit(valueUnit_, unit, dimensionsOf(profile))));
      continue;
    }
    const std::vector<double>& positions = profile.table->numbers(profile.curve->x);
    const std::vector<double>& psd = profile.table->numbers("psd");
    const std::vector<Index>& counts = profile.table->counts("count");
    const double nyquist = profile.get<double>("nyquist");
    Curve curve{.name = profiles_.size() > 1 ? name : QString(),
                .colour = static_cast<int>(chart.curves.size())};
    for (std::size_t at = 0; at < positions.size(); ++at) {
      const double position = positions[at];
      // Zero frequency holds the mean, which was removed.
      const bool isShown = counts[at] > 0 && (isAngular || position > 0);
      curve.x.push_back(isAngular ? position : byPeriod ? *factor / position : position / *factor);
      curve.y.push_back(isShown ? psd[at] * std::pow(*factor, dimensions) : NAN);
      if (!isAngular && position <= nyquist) curve.dottedFrom = at;
    }
    chart.curves.push_back(curve);
  }
  return chart;
}

void ProfilePanel::draw() {
  note_->setText(remark_ + (!profiles_.empty() && kind() == Kind::Radial
                                ? " Dotted rings lie past Nyquist and are incomplete."
                                : ""));
  Chart chart = line_ ? chartOf(*line_) : profiles_.empty() ? Chart{} : ringChart();
  command_->setEnabled(!profiles_.empty());
  chart.logarithmicY = logarithmicY_->isChecked();
  for (QPushButton* button : {csv_, figure_}) button->setEnabled(!chart.curves.empty());
  plot_->setChart(std::move(chart));
}

void ProfilePanel::highlight(int index) {
  std::optional<double> angle, frequency, alongLine;
  if (index >= 0) {
    const Curve& curve = plot_->chart().curves.front();
    const Report& report = line_ ? *line_ : profiles_.front().second;
    if (report.curve->x == "angle")
      angle = curve.x[index];
    else
      frequency = report.table->numbers("frequency")[index] /
                  unitFactor(report.get<std::string>("unit"), unit_).value_or(1);
    if (line_) alongLine = index / std::max(1.0, static_cast<double>(curve.x.size()) - 1);
    const QString place = angle ? say("{}°", number(*angle))
                                : say("{} {}    period {}", number(*frequency), frequencyUnitName(unit_),
                                      quantity(1 / *frequency, unit_));
    emit session_.remarked(say("{}    {} {}", place, plot_->chart().yLabel, number(curve.y[index])));
  }
  point([&](Findings& findings) {
    findings.angle = angle;
    findings.ringFrequency = alongLine ? std::nullopt : frequency;
    findings.ringUnit = findings.ringFrequency ? unit_ : "";
    findings.alongLine = alongLine;
  });
}

void ProfilePanel::goTo(int index) {
  highlight(index);
  Document& document = *session_.current();
  const Findings findings = document.findings();
  document.changeView([&](ViewState& view) {
    if (findings.ringFrequency)
      moveToFrequency(view, document.job(), *findings.ringFrequency, findings.ringUnit);
    if (!findings.alongLine) return;
    for (int axis = 0; axis < maxAxes; ++axis)
      view.spectrum.centre[axis] =
          std::lerp(findings.line[0][axis], findings.line[1][axis], *findings.alongLine);
  });
}

Table ProfilePanel::table() const {
  if (line_) return line_->table.value();
  // Side by side, since each file has rings and units of its own.
  Table all;
  for (const auto& [name, profile] : profiles_) {
    for (Column column : profile.table->columns) {
      if (profiles_.size() > 1) column.title = fmt::format("{}: {}", name, column.title);
      all.columns.push_back(std::move(column));
    }
  }
  return all;
}

}  // namespace fscope::ui
