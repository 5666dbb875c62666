#include <QFont>
#include <QMenu>
#include <QMenuBar>
#include <algorithm>
#include <memory>
#include <tuple>
#include <vector>

#include "core/recipe/presets.h"
#include "ui/widgets/controls.h"
#include "ui/window/main_window.h"
#include "ui/window/menus.h"

namespace fscope::ui {
namespace {

bool isSignal(const Document& document) { return !document.job().transform().stored; }

/// Finds the peaks in the background, and adds a spot that removes each.
void removePeaks(Session& session, const Document& document) {
  const auto spots = std::make_shared<std::vector<SpotStep>>();
  session.tasks().enqueue(
      "Finding peaks",
      [spots, job = document.job()](Engine& engine, const Progress& progress) {
        const Report report = engine.measure(methodNamed("peaks").with("count", "200"), {job}, progress);
        for (const Peak& peak : peaksIn(report)) spots->push_back(spotAt(peak, job));
      },
      [&session, spots, id = document.id()](const Outcome& outcome) {
        Document* target = session.find(id);
        if (!session.check(outcome) || target == nullptr) return;
        if (spots->empty())
          emit session.noticed({say("{}: no peak stands out of the background.", target->origin().name)});
        else
          emit session.remarked(
              "These spots stay in place. For files with other stripes, use Steps → Add → Remove peaks.");
        target->addSpots(*spots);
      });
}

/// A switch for a step, with a menu of the step's variants. Switching on takes the one last chosen.
template <class Kind, class Enum>
void addPreparation(Session& session, Commands& commands, QMenu& menu, const Commands::Entry& entry,
                    Enum Transform::* applied, const std::vector<Enum>& variants) {
  const auto last = std::make_shared<Enum>(variants.front());
  const auto choose = [&session, last](Enum variant) {
    if (variant != Enum::None) *last = variant;
    session.changeRecipe([&](Recipe& recipe) {
      if (variant == Enum::None)
        recipe.remove<Kind>();
      else
        recipe.add(Kind{variant});
    });
  };
  commands.addSwitch(
      menu, entry, [choose, last](bool on) { choose(on ? *last : Enum::None); },
      [applied, variants](const Document& document) {
        return std::ranges::count(variants, document.job().transform().*applied) > 0;
      },
      isSignal);
  auto* others = named(new QMenu(menu.parentWidget()), entry.name + "Menu");
  for (const Enum variant : variants) {
    commands.addSwitch(
        *others, {say("{}-{}", entry.name, nameOf(variant)), capitalised(nameOf(variant))},
        [choose, variant](bool on) { choose(on ? variant : Enum::None); },
        [applied, variant](const Document& document) {
          return document.job().transform().*applied == variant;
        },
        isSignal);
  }
}

void addPreparations(Session& session, Commands& commands, QMenu& menu) {
  addPreparation<WindowStep>(
      session, commands, menu,
      {"window", "&Window", "Taper the edges, so that they leave no cross in the spectrum", {{"H"}}},
      &Transform::window,
      std::vector{WindowKind::Hann, WindowKind::Hamming, WindowKind::Blackman, WindowKind::Tukey});
  addPreparation<WindowStep>(
      session, commands, menu,
      {"periodic", "Pe&riodic", "Periodic plus smooth: no cross, and no loss of resolution"},
      &Transform::window, std::vector{WindowKind::Periodic});
  addPreparation<DetrendStep>(session, commands, menu,
                              {"detrend", "&Detrend", "Subtract the mean, a plane or a quadratic", {{"D"}}},
                              &Transform::trend, std::vector{Trend::Mean, Trend::Plane, Trend::Quadratic});
  commands.addSwitch(
      menu, {"pad", "&Pad", "Add zeros up to a size that transforms quickly"},
      [&session](bool on) {
        session.changeRecipe([&](Recipe& recipe) {
          if (on)
            recipe.add(PadStep{});
          else
            recipe.remove<PadStep>();
        });
      },
      [](const Document& document) { return document.recipe().find<PadStep>() != nullptr; }, isSignal);
}

void addPresets(MainWindow& window, Commands& commands, QMenu& menu) {
  Session& session = window.session();
  const auto apply = [&window, &session](Recipe (*preset)(const Job&), bool rings) {
    return [&window, &session, preset, rings] {
      if (!session.changeRecipe(
              [&](Recipe& recipe) { recipe.steps = preset(session.current()->job()).steps; }))
        return;
      session.changeView([&](ViewState& view) {
        view.rings = view.rings || rings;
        view.look(Role::Spectrum).range.reset();
      });
      window.panels().raise("profile");
      emit session.remarked("With the Region tool, drag a box over the area to measure.");
    };
  };
  commands.add(menu,
               {"noisePower", "&Noise power spectrum",
                "Of a detector or a CT scanner: detrended, and averaged over tiles and frames"},
               apply(noisePowerPreset, false), isSignal);
  commands.add(menu, {"thonRings", "&Thon rings", "Of a noisy micrograph: power averaged over tiles"},
               apply(thonRingsPreset, true), isSignal);
  commands.add(
      menu, {"removeNoise", "Remove periodic n&oise", "Add a spot for every peak that stands out"},
      [&session] { removePeaks(session, *session.current()); }, isSignal);
  commands.add(
      menu,
      {"compression", "Cosine co&mpression", "Blocks of 8, of whose coefficients the largest tenth is kept"},
      [&session] {
        const bool isDone = session.changeRecipe([](Recipe& recipe) {
          auto transform = recipe.findOr<TransformStep>();
          transform.basis = Basis::Cosine;
          transform.block = 8;
          std::erase_if(recipe.steps,
                        [](const Step& step) { return !std::holds_alternative<RegionStep>(step.operation); });
          recipe.add(transform).add(KeepLargestStep{});
        });
        if (isDone) session.current()->selectStepLike(KeepLargestStep{});
      },
      isSignal);
}

/// The window's style draws no titles on separators.
void addHeading(QMenu& menu, const QString& title) {
  menu.addSeparator();
  QAction* heading = menu.addAction(title);
  QFont bold = menu.font();
  bold.setBold(true);
  heading->setFont(bold);
  heading->setEnabled(false);
}

void addAutocorrelation(Session& session, Commands& commands, QMenu& menu) {
  commands.add(
      menu, {"autocorrelation", "&Autocorrelation", "Open the autocorrelation as a new image"},
      [&session] {
        session.deriver().derive({methodNamed("correlate"), {session.current()->id(), 0}},
                                 "Autocorrelation of " + session.current()->origin().name);
      },
      isSignal);
}

void addMethods(MainWindow& window, Commands& commands, QMenu& menu, MethodInfo::Aim aim) {
  for (const Method& method : allMethods()) {
    const About& about = method.info().about;
    const bool hasOwnPanel =
        QStringList{"profile", "peaks", "fsc", "correlate", "plan", "bench"}.contains(text(about.name));
    if (hasOwnPanel || method.info().aim != aim) continue;
    const QString name = Panels::nameFor(method);
    commands.add(
        menu, {name, text(about.title), text(about.summary)},
        [&window, name] { window.panels().raise(name); }, Commands::always);
  }
}

}  // namespace

void addAnalyseMenu(MainWindow& window, Commands& commands) {
  QMenu& menu = *window.menuBar()->addMenu("&Analyse");
  Session& session = window.session();
  // Each aim with the panels that serve it.
  const std::tuple<MethodInfo::Aim, const char*, QStringList> groups[] = {
      {MethodInfo::Aim::Measure, "Measure", {"measure", "profile", "peaks", "values", "metadata"}},
      {MethodInfo::Aim::Compare, "Compare two files", {"compare"}},
      {MethodInfo::Aim::MakeImage, "Make an image", {}},
      {MethodInfo::Aim::Check, "Check the transform", {"sizes"}}};
  for (const auto& [aim, title, panels] : groups) {
    addHeading(menu, title);
    for (const QString& panel : panels) menu.addAction(window.findChild<QAction*>(panel));
    if (aim == MethodInfo::Aim::MakeImage) addAutocorrelation(session, commands, menu);
    addMethods(window, commands, menu, aim);
  }
  menu.addSeparator();
  addPresets(window, commands, *menu.addMenu("&Presets"));
  addPreparations(session, commands, *menu.addMenu("Pr&epare"));
}

}  // namespace fscope::ui
