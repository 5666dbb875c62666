#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QEventLoop>
#include <QPointer>
#include <QProgressBar>
#include <QTreeWidget>
#include <QTreeWidgetItem>

#include "core/data/text.h"
#include "tests/ui/window_test.h"
#include "ui/widgets/memory_gauge.h"

namespace fscope::ui {
namespace {

class Devices : public WindowTest {
 protected:
  void SetUp() override {
    restart();
    user->click("memory");
  }

  void sample() {
    user->session.sampleMemory();
    user->settle();
  }

  Index gaugeBytes(const QString& share) const {
    const auto& shares = dynamic_cast<MemoryGauge&>(user->find<QWidget>("memoryGauge")).shares();
    return std::ranges::find(shares, share, &MemoryGauge::Share::name)->bytes;
  }

  /// Keeps the worker busy until it is cancelled, as a long job would.
  void occupyWorker() {
    user->session.tasks().enqueue("Working", [](Engine&, const Progress& progress) {
      for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) progress.report("Long work", 0.4);
    });
    user->waits = false;
  }
};

TEST_F(Devices, MemoryIsShownByPurposeAndASecondFileReusesThePlan) {
  restartOn(gpu->options());
  user->click("memory");
  gpu->takenByOthers = 123'000'000;
  open(twoWaves());
  sample();
  EXPECT_GE(gaugeBytes("Data") + gaugeBytes("Spectra"), 96 * 125 * 4);
  EXPECT_EQ(gaugeBytes("Data") + gaugeBytes("Spectra") + gaugeBytes("Work area"), gpu->liveBytes);
  EXPECT_EQ(gaugeBytes("Other programs"), 123'000'000);
  EXPECT_THAT(user->find<QAbstractButton>("memory").text(), Says("GPU "));
  const QTreeWidgetItem& plan = *user->find<QTreeWidget>("plans").topLevelItem(0);
  const std::pair<Index, int> before(gpu->plansMade, plan.text(1).toInt());
  open(twoWaves(1), "second.npy");
  sample();
  EXPECT_THAT(plan.text(0), Says("96x125"));
  EXPECT_EQ(gpu->plansMade, before.first);
  EXPECT_GT(plan.text(1).toInt(), before.second);
}

TEST_F(Devices, TheWorkMovesBetweenDevices) {
  open(twoWaves());
  sample();
  user->choose("device", "CPU");
  sample();
  EXPECT_THAT(user->textOf("deviceStatus"), Says("CPU"));
  EXPECT_THAT(user->textOf("memoryHeading"), Says("Host memory"));
  EXPECT_NE(user->textOf("whyNoGpu"), "");
  EXPECT_EQ(gpu->liveBytes, 0);
  user->choose("device", "Automatic");
  sample();
  EXPECT_TRUE(user->session.tasks().memory().device.isGpu() || testEngine(gpu).device == "cpu");
  EXPECT_GT(gaugeBytes("Spectra"), 0);
  EXPECT_EQ(staleness(*user), "");
}

TEST_F(Devices, AfterAFatalGpuErrorTheWorkGoesOnOnTheCpu) {
  for (const bool readoutMeetsIt : {false, true}) {
    SCOPED_TRACE(readoutMeetsIt ? "the readout meets the error" : "the filter meets the error");
    gpu->lost = false;
    restartOn(gpu->options());
    open(twoWaves());
    user->keys("S");
    user->click(user->pane(Role::Spectrum), user->pixelOfBin(12, 20));
    gpu->lost = readoutMeetsIt;
    user->move(user->pane(Role::Spectrum), user->pixelOfBin(-30, 9));
    user->settle();
    EXPECT_EQ(user->notices().contains("the CPU does the work"), readoutMeetsIt);
    gpu->lost = true;
    user->click(user->pane(Role::Spectrum), user->pixelOfBin(-30, 9));
    sample();
    EXPECT_THAT(user->notices(), Says("the CPU does the work"));
    EXPECT_THAT(user->textOf("deviceStatus"), Says("CPU"));
    EXPECT_LT(largestDifference(shown(Role::Result), wavesOf({96, 125}, {}, 10)), 1e-4);
  }
}

TEST_F(Devices, ALargeJobSaysWhatItNeedsAndRunsInSlabs) {
  user->type("memoryLimit", "40 MB");
  Array large({4096, 4096}, SampleType::UInt8);
  std::ranges::fill(large.values<std::uint8_t>(), 2);
  bool cameFirst = false;
  const auto watching =
      QObject::connect(&user->window.grid().feed(), &PictureFeed::forecast, [&](const QString& needs) {
        if (!needs.isEmpty()) cameFirst = user->pane(Role::Spectrum).made() == nullptr;
      });
  open(large);
  QObject::disconnect(watching);
  EXPECT_TRUE(cameFirst);
  EXPECT_THAT(user->textOf("forecast"), Says("Needs"));
  if (testEngine(gpu).device == "cpu") return;
  EXPECT_THAT(user->textOf("forecast"), Says("slabs"));
  EXPECT_LE(user->session.tasks().memory().ours.peak, 40'000'000);
  EXPECT_EQ(std::ranges::max(shown(Role::Spectrum).values<float>()), 2.0F * 4096 * 4096);
}

TEST_F(Devices, TooLittleMemoryIsAMessageAndMoreMendsIt) {
  user->type("memoryLimit", "100");
  open(twoWaves());
  EXPECT_THAT(user->pane(Role::Spectrum).scene().message, Says("100 B"));
  user->type("memoryLimit", "");
  EXPECT_EQ(shown(Role::Spectrum).shape(), Shape({96, 125}));
}

TEST_F(Devices, LongWorkShowsProgressAndCanBeCancelled) {
  open(twoWaves());
  occupyWorker();
  user->click("windowButton");
  const auto* cancel = user->window.findChild<QToolButton*>("cancel");
  const QDeadlineTimer deadline(std::chrono::seconds(60));
  while (!cancel->isVisible() && !deadline.hasExpired())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QCoreApplication::processEvents();
  EXPECT_EQ(user->textOf("stage"), "Long work");
  EXPECT_EQ(user->find<QProgressBar>("progress").value(), 400);
  user->waits = true;
  user->click("cancel");
  EXPECT_THAT(user->pane(Role::Spectrum).scene().message, Says("Cancelled"));
  user->keys("F5");
  EXPECT_NEAR(shown(Role::Spectrum).at(48 * 125 + 62).real(), 10 * 96 * 125 / 4.0, 1);
}

TEST_F(Devices, EscapeCancelsFromAnyFocus) {
  open(wavesOf({9, 12, 15}, {{{2, 3, 4}}}, 0, 1));
  int tried = 0;
  for (const char* panel : {"profile", "peaks", "sizes"}) {
    user->trigger(panel);
    for (const QPointer<QWidget> control : user->window.findChildren<QWidget*>()) {
      if (!control || !control->isVisible() || !control->isEnabled() || control->focusPolicy() == Qt::NoFocus)
        continue;
      control->setFocus();
      occupyWorker();
      user->keys("Esc");
      user->waits = true;
      ASSERT_TRUE(user->window.settle(std::chrono::seconds(60))) << control->objectName().toStdString();
      ++tried;
    }
  }
  EXPECT_GT(tried, 60);
}

TEST_F(Devices, EscapeAlsoStopsPlaybackAndWorkThatWaits) {
  open(wavesOf({9, 12, 15}, {{{2, 3, 4}}}, 0, 1));
  user->waits = false;
  user->keys("Space");
  user->keys("Esc");
  EXPECT_FALSE(user->window.slices().isPlaying());
  user->settle();
  occupyWorker();
  for (const char* change : {"window", "detrend"}) {
    user->trigger(change);
    user->window.grid().activePane();  // The second request replaces the first, and waits for it to end.
  }
  user->session.cancel();
  user->settle();
  EXPECT_THAT(user->pane(Role::Spectrum).scene().message, Says("Cancelled"));
}

TEST_F(Devices, ALackOfMemoryIsAPlainMessageOnEitherThread) {
  open(twoWaves());
  user->session.tasks().enqueue(
      "Working", [](Engine&, const Progress&) { throw std::bad_alloc(); },
      [this](const Outcome& outcome) { user->session.check(outcome); });
  user->settle();
  QObject::connect(&user->session, &Session::toolChanged, [] { throw std::bad_alloc(); });
  user->keys("R");
  EXPECT_THAT(user->window.notices().texts(),
              ::testing::ElementsAre(Says("ran out of memory"), Says("ran out of memory")));
  user->keys("H");
  EXPECT_EQ(staleness(*user), "");
}

TEST_F(Devices, QuittingDuringAnExportAsksFirstAndLeavesNoFile) {
  open(twoWaves());
  user->trigger("export");
  occupyWorker();
  user->click("accept");
  EXPECT_FALSE(user->window.close());
  QCoreApplication::processEvents();
  user->click("remedy-Cancel it and quit");
  EXPECT_FALSE(user->window.isVisible());
  user.reset();
  EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"data.npy"});
}

}  // namespace
}  // namespace fscope::ui
