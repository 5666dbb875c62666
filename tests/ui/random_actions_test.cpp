#include <QAbstractButton>
#include <QAbstractItemView>
#include <QCoreApplication>
#include <QDialog>
#include <QLineEdit>
#include <QRegularExpression>
#include <QThread>
#include <QTimer>
#include <set>

#include "core/recipe/recipe_json.h"
#include "tests/support/supplied.h"
#include "tests/ui/errands.h"
#include "ui/model/workspace.h"

namespace fscope::ui {
namespace {

/// Works the window at random, mostly without waiting for it, and runs errands in between, whose files, tools
/// and panels the next actions meet. FSCOPE_RANDOM_ACTIONS sets the count and FSCOPE_RANDOM_SEED the seed.
class RandomActions : public Errands, public ::testing::WithParamInterface<bool> {
 protected:
  QPointF placeIn(const QWidget& widget) { return QPoint(below(widget.width()), below(widget.height())); }

  template <class Control>
  Control* anyControl() {
    QList<Control*> controls = user->window.findChildren<Control*>();
    controls.removeIf([](const Control* control) {
      return !control->isVisible() || !control->isEnabled() || control->objectName().isEmpty() ||
             control->objectName().startsWith("qt_");
    });
    return controls.empty() ? nullptr : anyOf(controls);
  }

  void makeFiles() {
    Array oblong = wavesOf({45, 64}, {{{5, 9}, 4}}, 2, 1);
    oblong.calibration = parseSpacing("0.1,0.05nm");
    Array stack = wavesOf({GetParam() ? 25 : 5, 24, 31}, {{{3, 7}, 4}}, 0, 1);
    stack.calibration = parseSpacing("0.1s,2um,2um");
    files_ = {
        write("oblong.tif", oblong),
        write("twin.npy", wavesOf({45, 64}, {{{5, 9}, 4}}, 2, 1, 2)),
        write("stack.h5", stack),
        write("curve.npy", wavesOf({101}, {{{7}}}, 0, 1)),
        write("volume.mrc", wavesOf({GetParam() ? 72 : 12, 15, 16}, {{{2, 3, 4}}}, 0, 1)),
        write("four.npy", wavesOf({GetParam() ? 23 : 3, 5, 8, 9}, {}, 0, 1).converted(SampleType::Float64)),
        write("complex.npy", wavesOf({17, 20}, {{{2, 3}}}, 0, 1).converted(SampleType::Complex64)),
        write("flat.npy", wavesOf({1, 9}, {}, 3)),
        writeText("cut.npy", "\x93NUMPY"),
        path("export.tif"),
        path("export.h5"),
        path("work.fsw")};
  }

  void useMouse() {
    if (user->window.grid().panes().empty()) return;
    Pane& pane = *anyOf(user->window.grid().panes());
    if (below(4) == 0) return user->wheel(pane, placeIn(pane), below(13) - 5);
    user->press(pane, placeIn(pane),
                anyOf(std::array{Qt::NoModifier, Qt::NoModifier, Qt::NoModifier, Qt::ControlModifier,
                                 Qt::ShiftModifier}));
    for (int moves = below(4); moves > 0; --moves) user->move(pane, placeIn(pane));
    if (below(8) == 0) user->keys(anyOf(QStringList{"Esc", "Ctrl+Z", "Del", "Ctrl+W", "Ctrl+PgDown", "H"}));
    user->release(pane, placeIn(pane));
  }

  void useMenu() {
    QList<QAction*> actions = user->window.findChildren<QAction*>(
        QRegularExpression("^(?!$|open|example|quit|theme|keys|about|export|save|apply|play|qt_|_q)"));
    user->trigger(anyOf(actions)->objectName());
  }

  void useControl() {
    const int kind = below(5);
    if (auto* box = kind == 0 ? anyControl<QComboBox>() : nullptr; box != nullptr && box->count() > 0)
      user->choose(box->objectName(), box->itemText(below(box->count())));
    if (auto* slider = kind == 1 ? anyControl<QSlider>() : nullptr)
      user->drag(*slider, placeIn(*slider), placeIn(*slider));
    if (auto* view = kind == 2 ? anyControl<QAbstractItemView>() : nullptr)
      user->click(*view->viewport(), QPoint(below(50), below(50)));
    if (auto* field = kind == 3 ? anyControl<QLineEdit>() : nullptr) {
      const QStringList limits{"", "", "20kB", "1MB"};
      const QStringList values{"",     "0",     "-1",  "3",   "8",    "0.4",   "2 nm",
                               "1e30", "1e-30", "nan", "2:9", "1, 2", "32x32", "<b>"};
      user->type(field->objectName(), anyOf(field->objectName() == "memoryLimit" ? limits : values));
    }
    auto* button = kind == 4 ? anyControl<QAbstractButton>() : nullptr;
    if (button == nullptr ||
        button->objectName().contains(QRegularExpression("^(welcome|play|open|addStep|profileOverlay)")))
      return;
    user->click(button->objectName());
  }

  void save() {
    if (user->session.current() == nullptr) return;
    if (below(4) == 0) {
      user->session.attempt([&] { saveWorkspace(toPath(path("work.fsw")), user->session); });
      return;
    }
    // A file that is being read again would take its dialog away.
    while (!user->session.opener().loader().isIdle()) QCoreApplication::processEvents();
    if (user->session.current() == nullptr) return;
    user->trigger("export");
    auto& parts = user->find<QComboBox>("exportPart");
    user->choose("exportPart", parts.itemText(below(parts.count())));
    user->type("exportPath", path(anyOf(QStringList{"export.tif", "export.h5", "export.png"})), false);
    user->click("accept");
  }

  void act() {
    const int choice = below(200);
    const auto open = std::ssize(user->session.documents());
    if (choice == 0) {
      restart();  // In the middle of whatever is going on.
      user->waits = false;
    } else if (open == 0 || choice < 12) {
      user->drop({anyOf(files_)});
    } else if (open > 4 || choice < 18) {
      user->trigger("close");
    } else if (choice < 24) {
      save();
    } else if (choice < 34) {
      user->keys(text(anyOf(allTools())->key));
    } else if (choice < 46) {
      user->keys(anyOf(QStringList{"Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Esc", "V", "B", "T", "Left", "Ctrl+Up"}));
    } else if (choice < 100) {
      useMouse();
    } else if (choice < 150) {
      useMenu();
    } else {
      useControl();
    }
    closeDialogs();
  }

  static void closeDialogs() {
    while (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) dialog->reject();
    while (QWidget* popup = QApplication::activePopupWidget()) popup->close();
    QCoreApplication::processEvents();
  }

  /// Takes back what most often stands in an errand's way, and closes large files, which slow the actions.
  void clearTheWay() {
    Session& session = user->session;
    user->waits = true;
    user->settle();
    closeDialogs();
    if (session.memoryLimit() > 0) session.setDevice(session.device(), 0);
    for (auto at = std::ssize(session.documents()); at-- > 0;) {
      Document* document = session.documents()[at].get();
      if (at > 0 || document->job().data().size() > 30'000) session.close(document);
    }
    session.setSideBySide(false);
    for (const char* action : {"resetPanels", "pan", "stop"}) user->trigger(action);
    session.setArrangement({});
  }

  /// In the window as the actions have left it, or else in a new one. Says why it had no effect, or nothing.
  QString attempt(const Errand& errand) {
    QString obstacle;
    for (const bool isAnew : {false, true}) {
      if (isAnew) restart();
      clearTheWay();
      obstacle = text(outcomeOf([&] {
                        if (!errand.run()) fail("it had no effect. {}", user->notices());
                      }).error);
      closeDialogs();
      user->settle();  // A window that hangs is no mere obstacle.
      if (obstacle.isEmpty()) break;
    }
    user->waits = false;
    return obstacle;
  }

 private:
  QStringList files_;
};

INSTANTIATE_TEST_SUITE_P(Files, RandomActions, ::testing::Bool(),
                         [](const auto& each) { return each.param ? "large" : "small"; });

TEST_P(RandomActions, LeaveNoStalePictureAndGiveAllMemoryBack) {
  const testing::BoundHost bound(GetParam() ? 500'000 : 0);
  makeFiles();
  const int count = qEnvironmentVariable("FSCOPE_RANDOM_ACTIONS", "400").toInt();
  user->waits = false;
  // A click may land on a button with a menu, and returns only once that is closed.
  QTimer dismisser;
  dismisser.callOnTimeout([] {
    QWidget* popup = QApplication::activePopupWidget();
    if (popup != nullptr && QThread::currentThread()->loopLevel() > 0) popup->close();
  });
  dismisser.start(100);
  int checked = 0;
  const std::vector<Errand> errands = allErrands();
  const int spacing = std::clamp(count / static_cast<int>(errands.size()), 1, 100);
  std::vector<Errand> due;
  std::set<QString> reached;
  const auto failures = [] {
    return ::testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
  };
  for (int action = 0; action < count && failures() < 20; ++action) {
    if (action % spacing == 0) {
      if (due.empty()) due = errands;
      std::swap(due[below(std::ssize(due))], due.back());
      SCOPED_TRACE(fmt::format("{}, before action {}", due.back().name, action));
      const QString obstacle = attempt(due.back());
      EXPECT_EQ(obstacle, "");
      EXPECT_EQ(staleness(*user), "");
      if (obstacle.isEmpty()) reached.insert(due.back().name);
      due.pop_back();
    }
    act();
    if (below(6) > 0) continue;
    user->settle();
    EXPECT_EQ(staleness(*user), "") << "after action " << action
                                    << (user->session.current() != nullptr
                                            ? recipeToText(user->document().recipe())
                                            : "");
    checked += static_cast<int>(std::ranges::count_if(user->window.grid().panes(), &Pane::isCurrent));
  }
  EXPECT_GT(checked, count / 10);
  EXPECT_EQ(reached.size(), std::min<std::size_t>(errands.size(), count));
  user->waits = true;
  user->settle();
  while (user->session.current() != nullptr) user->trigger("close");
  EXPECT_EQ(user->session.tasks().memory().ours.current, 0);
  user.reset();
  EXPECT_EQ(gpu->liveBytes, 0);
  EXPECT_EQ(gpu->livePlans, 0);
  fmt::print("{} actions, {} kinds of errand, {} pictures compared\n", count, reached.size(), checked);
}

}  // namespace
}  // namespace fscope::ui
