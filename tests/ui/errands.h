#pragma once

#include <QDeadlineTimer>
#include <QSlider>
#include <QThread>
#include <random>

#include "tests/support/every_operation.h"
#include "tests/ui/window_test.h"
#include "ui/masks/masks.h"
#include "ui/panels/method_panel.h"
#include "ui/panels/step_controls.h"

namespace fscope::ui {

/// What chance alone hardly ever does, since it takes several actions in a row on data that suit. The errands
/// walk the lists of tools, steps and methods, and so cover a new one with no new code.
class Errands : public WindowTest {
 protected:
  struct Errand {
    QString name;
    /// Opens what it needs, and says whether it had its effect. Throws if a control is out of reach.
    std::function<bool()> run;
  };

  int below(qsizetype count) { return static_cast<int>(random_() % count); }

  template <class List>
  auto anyOf(const List& list) {
    return *(std::begin(list) + below(std::ssize(list)));
  }

  std::vector<Errand> allErrands() {
    std::vector<Errand> all;
    for (const Tool* tool : allTools())
      all.push_back({say("the tool {}", tool->name), [this, tool] { return useTool(*tool); }});
    for (Operation step : allSteps()) {
      if (fileOf(step) != nullptr)
        all.push_back({say("the step {}", aboutOf(step).name), [this, step] { return addWithFile(step); }});
    }
    for (const Method& method : testing::exampleMethods()) {
      if (MethodPanel::shows(method))
        all.push_back({say("the method {}", method.name()), [this, method] { return useMethod(method); }});
    }
    for (const QString action : {"window", "close"}) {
      all.push_back(
          {action + " on a parent whose child follows", [this, action] { return upsetFollower(action); }});
      all.push_back(
          {action + " on a parent whose child iterates", [this, action] { return upsetLongWork(action); }});
    }
    all.push_back({"many files", [this] { return processFiles(); }});
    addVolumeErrands(all);
    return all;
  }

 private:
  /// Each file is written once, since a large one is read for as long as it is open.
  Document& openOnce(const QString& name, const std::function<Array()>& make) {
    user->drop({isPresent(toPath(path(name))) ? path(name) : write(name, make())});
    if (user->document().origin().name != name) fail("{} did not open: {}", name, user->notices());
    return user->document();
  }

  Document& openWaves() {
    return openOnce("waves.npy", [] { return twoWaves(0.1); });
  }

  /// A place in the picture, up to a tenth of its sides beyond these shares of them.
  QPointF placeNear(const Pane& pane, double across, double down) {
    const QRectF frame = pane.framing().frame();
    const double x = across + below(100) / 1000.0, y = down + below(100) / 1000.0;
    return frame.topLeft() + QPointF(x * frame.width(), y * frame.height());
  }

  void dragAcross(Pane& pane, Qt::KeyboardModifiers modifiers = {}) {
    user->press(pane, placeNear(pane, 0.55, 0.3), modifiers);
    const QPointF end = placeNear(pane, 0.8, 0.6);
    user->move(pane, end);
    user->release(pane, end, modifiers);
    user->settle();
  }

  void zoomIn(Pane& pane) {
    user->wheel(pane, pane.framing().frame().center(), 4);
    user->settle();
  }

  bool useTool(const Tool& tool) {
    const Document& document = openWaves();
    user->trigger(text(tool.name));
    if (tool == panTool) zoomIn(user->pane(Role::Spectrum));
    // Every tool pans where it has nothing else to do.
    const auto traces = [&] {
      return std::tuple(document.recipe(), document.view().probes, document.findings().line,
                        tool == panTool ? document.view().spectrum : Viewport());
    };
    const auto before = traces();
    for (const Role role : {Role::Image, Role::Spectrum}) {
      if (tool == pickTool)
        user->click(user->pane(role), placeNear(user->pane(role), 0.6, 0.3));
      else
        dragAcross(user->pane(role));
    }
    return user->session.tool() == tool && traces() != before;
  }

  bool addWithFile(const Operation& step) {
    const Document& document = openOnce("other.tif", [] { return testing::exampleData(2); });
    const QString factors = write("factors.tif", testing::exampleFactors());
    user->trigger(controlName("add", offersOf(step).front().caption));
    user->answerFileDialog(factors);
    return std::ranges::any_of(document.recipe().steps,
                               [&](const Step& each) { return each.operation.index() == step.index(); });
  }

  bool processFiles() {
    openWaves();
    user->trigger("processFiles");
    user->answerFileDialog(path("waves.npy"));
    user->click("accept");
    return user->notices().contains("1 of 1 files done");
  }

  /// It must show its results, and open its image.
  bool useMethod(const Method& method) {
    openOnce("other.tif", [] { return testing::exampleData(2); });
    const Document& parent =
        openOnce(say("{}.tif", method.name()), [&] { return testing::exampleDataFor(method); });
    user->fillIn(method, "other.tif");
    if (method.info().measures && !user->window.findChild<QWidget*>("methodCsv")->isVisible())
      fail("{}", user->textOf("methodNote"));
    if (method.info().image.empty()) return true;
    user->click("methodOpen");
    const std::optional<Derivation> made = user->document().origin().derivation;
    if (!made || made->method.name() != method.name() || made->parents.front() != parent.id()) return false;
    EXPECT_EQ(staleness(*user), "");
    if (below(2) == 0) upsetParentOf(user->document(), below(2) == 0 ? "undo" : "close");
    return true;
  }

  /// Changes the parent, and triggers `action` on it before the child has followed. Says whether it was so.
  bool upsetParentOf(Document& child, const QString& action) {
    Session& session = user->session;
    session.setCurrent(session.find(child.origin().parents().front()));
    user->settle();
    user->waits = false;
    user->trigger("add-region");
    // No event is handled meanwhile, so the child's work waits, runs, or has its answer on the way.
    QThread::usleep(below(2000));
    const bool lags = !session.isIdle() && !session.deriver().isUpToDate(child);
    user->waits = true;
    user->trigger(action);
    EXPECT_EQ(child.origin().derivation.has_value(), action != "close");
    EXPECT_TRUE(session.deriver().isUpToDate(child));
    session.setCurrent(&child);
    user->settle();
    return lags;
  }

  bool upsetFollower(const QString& action) {
    openWaves();
    user->trigger("autocorrelation");
    Document& child = user->document();
    if (!child.origin().derivation) return false;
    Array wanted = child.job().data();
    const bool lagged = upsetParentOf(child, action);
    if (const auto& made = child.origin().derivation)
      wanted = Engine({.device = "cpu"})
                   .measure(made->method, user->session.deriver().inputsOf(*made).value())
                   .image;
    EXPECT_LT(largestDifference(child.job().data(), wanted), 1e-4);
    return lagged;
  }

  /// Before or after the child has opened with its first estimate.
  bool upsetLongWork(const QString& action) {
    Session& session = user->session;
    Document& parent = openWaves();
    const auto letItWork = [&] {
      for (const QDeadlineTimer end(20 + below(400)); !end.hasExpired(); QThread::msleep(1))
        QCoreApplication::processEvents();
    };
    session.deriver().derive(
        {methodNamed("deconvolve").with("psf_sigma", "1,1").with("iterations", "100000"), {parent.id(), 0}});
    letItWork();
    const bool wasWorking = !session.isIdle();
    session.setCurrent(&parent);
    user->waits = false;
    user->trigger(action);
    // Closing the parent must end the work by itself.
    if (action != "close") {
      letItWork();
      user->trigger("stop");
    }
    user->waits = true;
    user->settle();
    return wasWorking;
  }

  Pane& spectrumAs(Cut cut) const {
    for (Pane* pane : user->window.grid().panes()) {
      if (pane->role() == Role::Spectrum && pane->cut() == cut) return *pane;
    }
    fail("the spectrum is not shown in 3-D");
  }

  void addVolumeErrands(std::vector<Errand>& all) {
    // The gesture is made on the turned spectrum, and must change that part of the view.
    const auto add = [&](const QString& name, auto partOf, const std::function<void(Pane&)>& gesture) {
      all.push_back({name + " in 3-D", [this, partOf, gesture] {
                       const Document& document = openOnce(
                           "cube.npy", [] { return wavesOf({14, 15, 16}, {{{2, 3, 4}, 5}}, 0, 0.1); });
                       user->trigger("viewVolume");
                       const auto before = partOf(document.view());
                       Pane& pane = spectrumAs(Cut::Volume);
                       gesture(pane);
                       return pane.isCurrent() && partOf(document.view()) != before;
                     }});
    };
    const auto attitude = [](const ViewState& view) { return view.volume.attitude; };
    const auto cut = [](const ViewState& view) { return view.volume.cut; };
    const auto slide = [this](const QString& name) {
      auto& slider = user->find<QSlider>(name);
      user->drag(slider, QPointF(0.7 * slider.width(), slider.height() / 2.0),
                 QPointF(0.8 * slider.width(), slider.height() / 2.0));
    };
    const auto pressArrow = [this](Pane& pane, const QString& modifier) {
      pane.setFocus();
      user->keys(modifier + anyOf(QStringList{"Left", "Right", "Up", "Down"}));
    };
    add("a drag", attitude, [this](Pane& pane) { dragAcross(pane); });
    add("Ctrl+drag", cut, [this](Pane& pane) { dragAcross(pane, Qt::ControlModifier); });
    add("an arrow", attitude, [pressArrow](Pane& pane) { pressArrow(pane, ""); });
    add("Ctrl+arrow", cut, [pressArrow](Pane& pane) { pressArrow(pane, "Ctrl+"); });
    add("a drag on the oblique slice", cut, [this](Pane&) { dragAcross(spectrumAs(Cut::Oblique)); });
    add(
        "the wheel and Shift+drag",
        [](const ViewState& view) { return std::abs(view.turnedSpectrum.centre[2] - 0.5) > 0.03; },
        [this](Pane& pane) {
          zoomIn(pane);
          dragAcross(pane, Qt::ShiftModifier);
        });
    add(
        "clipping", [](const ViewState& view) { return view.volume.clips && view.volume.cutOffset != 0; },
        [this, slide](Pane&) {
          user->click("clip");
          slide("cutOffset");
        });
    for (const Casting casting : {Casting::Mean, Casting::Sum}) {
      add(
          text(nameOf(casting)), [casting](const ViewState& view) { return view.volume.casting == casting; },
          [this, casting](Pane&) { user->choose("casting", text(nameOf(casting))); });
    }
    add(
        "a surface's level", [](const ViewState& view) { return view.volume.levels; },
        [this, slide](Pane&) {
          user->choose("casting", "surface");
          slide(below(2) == 0 ? "imageLevel" : "spectrumLevel");
        });
    add(
        "picking a spot", [](const ViewState& view) { return view.probes; },
        [this](Pane& pane) {
          user->trigger("pick");
          const Vector3 frequency{4 / 16.0, 3 / 15.0, 2 / 14.0};
          const Attitude& turned = user->document().view().volume.attitude;
          const Plane& plane = pane.scene().plane;
          const QPointF spot(plane.column.origin + dot(frequency, turned.right) / plane.column.step,
                             plane.row.origin + dot(frequency, turned.down) / plane.row.step);
          user->click(pane, pane.framing().transform().map(spot));
        });
  }

  std::mt19937 random_{qEnvironmentVariable("FSCOPE_RANDOM_SEED", "1").toUInt()};
};

}  // namespace fscope::ui
