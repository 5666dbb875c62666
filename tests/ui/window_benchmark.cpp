#include <QCommandLineParser>
#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QEventLoop>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <cstring>
#include <ctime>
#include <fstream>
#include <random>

#include "core/kernels/base/complex.h"
#include "tests/ui/driver.h"
#include "ui/widgets/histogram.h"

// Times the real window at 1600x1000, from an input event to the painted frame that answers it.
namespace fscope::ui {
namespace {

using Clock = std::chrono::steady_clock;

double millisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// The processor time of the calling thread.
double ownMilliseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

/// A tile of waves and noise, repeated with a shift from row to row, since making the data must be quick.
Array makeData(const Shape& shape, SampleType type) {
  Array array(shape, type);
  const Index width = shape.back();
  Array pattern({width + 8191}, SampleType::Float32);
  std::mt19937 random(1);
  for (Index at = 0; at < pattern.size(); ++at) {
    const auto phase = static_cast<double>(at);
    pattern.values<float>()[at] = static_cast<float>(
        100 + 40 * std::cos(phase / 2) + 25 * std::cos(phase / 23) + static_cast<double>(random() % 32));
  }
  pattern = pattern.converted(type);
  const Index rowBytes = width * sampleBytes(type);
  const Index height = shape[shape.size() - 2];
  for (Index row = 0; row < array.size() / width; ++row) {
    const Index shift =
        (row % height * 3 + row / height * 5 + static_cast<Index>(random() % 2) * 1445) % 8191;
    std::memcpy(array.data() + row * rowBytes, pattern.data() + shift * sampleBytes(type), rowBytes);
  }
  return array;
}

class Benchmark {
 public:
  Benchmark(const std::string& device, QString screenshots)
      : user_({.device = device}, {.size = QSize(1600, 1000)}), screenshots_(std::move(screenshots)) {}

  const QJsonArray& rows() const { return rows_; }
  DeviceInfo device() { return user_.session.tasks().memory().device; }

  void runGpuRows() {
    const QString tiff = write("image.tif", {8192, 8192}, SampleType::UInt16);
    record("Open an 8192² uint16 TIFF, first time", {timeOpening(tiff)}, 0);
    screenshot("image-8192.png");
    std::vector<double> times;
    for (int round = 0; round < 5; ++round) {
      user_.trigger("close");
      times.push_back(timeOpening(tiff));
    }
    record("Open it again, cached and planned", times, 150);
    dragMask("Drag a mask on 8192², result live");
    resizeRegion("Resize a live region on 8192²");
    user_.trigger("close");
    record("Open a 512³ uint16 MRC, first time",
           {timeOpening(write("volume.mrc", {512, 512, 512}, SampleType::UInt16))}, 0);
    screenshot("volume-512.png");
    turnVolume("512³", 1000 / 60.0);
    dragInMethods(4096, 1000 / 60.0);
    replaceData({16384, 16384}, SampleType::UInt8);
    panAndZoom("16384²", 1000 / 60.0);
    replaceData({1024, 1024, 1024}, SampleType::UInt8);
    for (const auto& [slider, role] : {std::pair("slice0", Role::Image), {"bin0", Role::Spectrum}}) {
      auto& control = user_.find<QSlider>(slider);
      timeDrag(say("Scrub 1024³, {}", role == Role::Image ? "image" : "spectrum"), 1000 / 60.0, control, role,
               [&](int frame) { return QPointF(20 + 2 * frame, control.height() / 2.0); });
    }
  }

  void runCpuRows() {
    constexpr double target = 1000 / 30.0;
    replaceData({4096, 4096}, SampleType::Float32);
    panAndZoom("4096²", target);
    user_.choose("displayRole", "Spectrum");
    auto& histogram = dynamic_cast<Histogram&>(user_.find<QWidget>("histogram"));
    const double handle = histogram.pixelOf(user_.pane(Role::Spectrum).scene().shading.range.high);
    timeDrag("Contrast on 4096²", target, histogram, Role::Spectrum,
             [&](int frame) { return QPointF(handle - frame % 20, 10); });
    user_.session.changeRecipe([](Recipe& recipe) { recipe.add(RegionStep{{{1024, 1536}, {1024, 1536}}}); });
    user_.trigger("region");
    const QPointF inside = user_.pixelOf(Role::Image, 1280, 1280);
    timeDrag("Move a live 512² region on 4096²", target, user_.pane(Role::Image), Role::Spectrum,
             [&](int frame) { return inside + QPointF(2 * frame, frame); });

    replaceData({256, 256, 256}, SampleType::UInt16);
    turnVolume("256³", 1000 / 15.0);
    dragInMethods(1024, 1000 / 15.0);
  }

  void runMethodRows() { dragInMethods(4096, 1000 / 60.0); }

  void runStackRows(const QString& path) {
    record("Open the stack, to its first spectrum", {timeOpening(path)}, 2000);
    screenshot("stack.png");
    auto& control = user_.find<QSlider>("slice0");
    const auto scrub = [&](const QString& name, Role role, double from) {
      timeDrag(name, 0, control, role, [&](int frame) {
        return QPointF(from + (control.width() - 40) * frame / 70.0, control.height() / 2.0);
      });
    };
    scrub("Scrub it from end to end", Role::Spectrum, 20);
    user_.session.changeRecipe([](Recipe& recipe) { recipe.add(GaussianStep{}); });
    user_.settle();
    scrub("The same through a filter", Role::Result, 23);
  }

 private:
  static constexpr int frames = 60;
  static constexpr int warmUp = 5;

  QString write(const QString& name, const Shape& shape, SampleType type) {
    writeFile(toPath(folder_.filePath(name)), makeData(shape, type));
    return folder_.filePath(name);
  }

  void replaceData(const Shape& shape, SampleType type) {
    user_.trigger("close");
    user_.session.opener().adopt(makeData(shape, type), text(formatShape(shape)));
    user_.trigger("pan");
  }

  /// Every pane has painted all that the session's state asks of it.
  bool isDrawn() const {
    const ViewGrid& grid = user_.window.grid();
    return grid.isUpToDate() && !grid.panes().empty() && std::ranges::all_of(grid.panes(), &Pane::isDrawn);
  }

  double timeFrame(const std::function<void()>& input) {
    const auto start = Clock::now();
    input();
    while (!isDrawn()) {
      if (!user_.notices().isEmpty()) break;
      QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    if (!user_.notices().isEmpty()) fail("{}", user_.notices());
    return millisecondsSince(start);
  }

  double timeOpening(const QString& path) {
    user_.waits = false;
    const double time = timeFrame([&] { user_.drop({path}); });
    user_.waits = true;
    user_.settle();
    return time;
  }

  /// Each input waits for its frame, and must bring a new picture to the pane that is watched.
  void timeFrames(const QString& name, double target, Role watched, const std::function<void(int)>& input,
                  bool judgeWorst = false) {
    std::vector<double> times;
    const double ownBefore = ownMilliseconds();
    for (int frame = 1; frame <= warmUp + frames; ++frame) {
      const int painted = user_.pane(watched).framesPainted();
      const double time = timeFrame([&] { input(frame + 2); });
      if (user_.pane(watched).framesPainted() == painted)
        fail("{}: frame {} showed nothing new", name, frame);
      if (frame > warmUp || judgeWorst) times.push_back(time);
    }
    record(name, times, target, judgeWorst, (ownMilliseconds() - ownBefore) / (warmUp + frames));
  }

  void timeDrag(const QString& name, double target, QWidget& widget, Role watched,
                const std::function<QPointF(int)>& place, bool judgeWorst = false) {
    user_.press(widget, place(0));
    user_.settle();
    timeFrames(name, target, watched, [&](int frame) { user_.move(widget, place(frame)); }, judgeWorst);
    user_.release(widget, place(warmUp + frames + 2));
    user_.settle();
  }

  void dragMask(const QString& name) {
    user_.trigger("spot");
    const QPointF start = user_.pixelOfBin(-1500, 700);
    user_.click(user_.pane(Role::Spectrum), start);
    const std::vector<double> bins =
        user_.document().job().binsOf(user_.document().recipe().find<SpotStep>()->centre, "px");
    const QPointF middle = user_.pixelOfBin(bins[0], bins[1]);
    timeDrag(name, 1000 / 60.0, user_.pane(Role::Spectrum), Role::Result,
             [&](int frame) { return middle + QPointF(frame, 2 * frame); });
    user_.trigger("deleteMasks");
  }

  /// The volume and its spectrum turn together.
  void turnVolume(const QString& size, double target) {
    for (const char* action : {"pan", "viewVolume"}) user_.trigger(action);
    for (const char* casting : {"maximum", "surface"}) {
      user_.choose("casting", casting);
      Pane& pane = user_.pane(Role::Spectrum);
      const QPointF middle = pane.framing().frame().center();
      timeDrag(say("Turn {} in 3-D, {}", size, casting), target, pane, Role::Spectrum,
               [&](int frame) { return middle + QPointF(3 * frame, 2 * frame); });
      std::vector<double> times;
      for (int round = 0; round < 3; ++round) {
        user_.session.changeView([](ViewState& view) {
          view.volume.attitude = turned(view.volume.attitude, view.volume.attitude, 0.3, 0.2);
        });
        const auto start = Clock::now();
        user_.settle();
        times.push_back(millisecondsSince(start));
      }
      record(say("Until it is drawn in full, {}", casting), times, 0);
      screenshot(say("turned-{}.png", casting));
    }
    user_.trigger("viewVolume");
  }

  /// A method answers some time after the frame that shows the drag, so these wait until `shown` has changed
  /// too.
  void timeAnswers(const QString& name, double target, QWidget& widget,
                   const std::function<QPointF(int)>& place, const std::function<double()>& shown) {
    user_.press(widget, place(0));
    user_.settle();
    std::vector<double> times;
    const double ownBefore = ownMilliseconds();
    for (int frame = 3; frame < 3 + frames; ++frame) {
      const double before = shown();
      times.push_back(timeFrame([&] {
        user_.move(widget, place(frame));
        for (const QDeadlineTimer deadline(5000); shown() == before;) {
          if (deadline.hasExpired()) fail("{}: frame {} showed nothing new", name, frame);
          QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
      }));
    }
    record(name, times, target, false, (ownMilliseconds() - ownBefore) / frames);
    user_.release(widget, place(frames + 2));
    user_.settle();
  }

  void dragInMethods(Index side, double target) {
    Array lattice({side, side}, SampleType::Float32);
    std::mt19937 random(1);
    for (Index at = 0; float& value : lattice.values<float>()) {
      const Index row = at / side;
      const auto y = static_cast<double>(row), x = static_cast<double>(at++ % side);
      value = static_cast<float>(100 + 20 * std::cos(0.25 * pi<double> * x) +
                                 20 * std::cos(0.25 * pi<double> * y) + static_cast<double>(random() % 32));
    }
    user_.trigger("close");
    user_.session.opener().adopt(lattice, "Lattice");
    for (const char* action : {"pan", "strain"}) user_.trigger(action);
    user_.click("methodSpots");
    const double bin = static_cast<double>(side) / 8;
    Pane& spectrum = user_.pane(Role::Spectrum);
    for (const QPointF& spot : {user_.pixelOfBin(bin, 0), user_.pixelOfBin(0, bin)})
      user_.click(spectrum, spot);
    const QPointF start = user_.pixelOfBin(0, bin);
    timeAnswers(
        say("Drag a strain spot on {}²", side), target, spectrum,
        [&](int frame) { return start + QPointF(frame == 0 ? 0 : frame % 2 * 12 - 6, frame % 5); },
        [&] {
          return static_cast<double>(
              reinterpret_cast<std::uintptr_t>(user_.pane(Role::Image).scene().overlay.get()));
        });

    user_.trigger("deconvolve");
    user_.type("method-or-gaussian", "2px");
    user_.choose("method-method", "wiener");
    user_.click("methodOpen");
    auto& slider = user_.find<QSlider>("made-slider");
    timeAnswers(
        say("Drag Wiener's balance on {}²", side), target, slider,
        [&](int frame) { return QPointF(slider.width() / 2.0 + 3 * (frame % 20), slider.height() / 2.0); },
        [&] { return user_.document().job().data().at(side * side / 2 + 77).real(); });
    user_.trigger("close");
  }

  void resizeRegion(const QString& name) {
    user_.trigger("region");
    const QPointF corner = user_.pixelOf(Role::Image, 1000, 1000);
    // From about 128² to 2048².
    const QPointF step = (user_.pixelOf(Role::Image, 3048, 3048) - corner) / (warmUp + frames + 2);
    timeDrag(
        name, 50, user_.pane(Role::Image), Role::Spectrum, [&](int frame) { return corner + step * frame; },
        true);
  }

  void panAndZoom(const QString& size, double target) {
    for (const Role role : {Role::Spectrum, Role::Image}) {
      Pane& pane = user_.pane(role);
      const QString what = say("{}, {}", size, role == Role::Image ? "image" : "spectrum");
      const QPointF middle = pane.framing().frame().center();
      timeFrames("Zoom " + what, target, role,
                 [&](int frame) { user_.wheel(pane, middle, (frame - 3) % 24 < 12 ? 1 : -1); });
      user_.trigger("zoomAll");
      user_.wheel(pane, middle, 3);
      user_.settle();
      timeDrag("Pan " + what, target, pane, role, [&](int frame) { return middle + QPointF(frame, frame); });
      user_.trigger("zoomAll");
    }
  }

  void record(const QString& name, std::vector<double> times, double target, bool judgeWorst = false,
              double own = 0) {
    std::ranges::sort(times);
    QJsonObject row{{"name", name},
                    {"median_ms", times[times.size() / 2]},
                    {"worst_ms", times.back()},
                    {"count", static_cast<int>(times.size())}};
    if (own > 0) row["gui_thread_ms"] = own;
    if (target > 0) {
      row["target_ms"] = target;
      row["judged_by"] = judgeWorst ? "worst" : "median";
      row["met"] = (judgeWorst ? times.back() : times[times.size() / 2]) <= target;
    }
    rows_.append(row);
  }

  void screenshot(const QString& name) {
    if (screenshots_.isEmpty()) return;
    user_.session.sampleMemory();
    user_.settle();
    QDir().mkpath(screenshots_);
    savePicture(user_.window.grab().toImage(), toPath(screenshots_ + "/" + name));
  }

  QTemporaryDir folder_;
  Driver user_;
  QString screenshots_;
  QJsonArray rows_;
};

void printTable(const QString& device, const QJsonArray& rows) {
  fmt::print("{}, 1600x1000, from input to painted frame\n{:44}{:>10}{:>10}{:>15}  target\n", device, "",
             "median ms", "worst ms", "GUI thread ms");
  for (const auto& entry : rows) {
    const QJsonObject row = entry.toObject();
    const QString verdict = row.contains("met")
                                ? say("{} ≤ {:.1f}: {}", row["judged_by"].toString(),
                                      row["target_ms"].toDouble(), row["met"].toBool() ? "met" : "MISSED")
                                : "";
    fmt::print("{:44}{:10.1f}{:10.1f}{:>15}  {}\n", row["name"].toString(), row["median_ms"].toDouble(),
               row["worst_ms"].toDouble(),
               row.contains("gui_thread_ms") ? fmt::format("{:.1f}", row["gui_thread_ms"].toDouble()) : "",
               verdict);
  }
}

int runBenchmark(const QStringList& arguments) {
  QCommandLineParser parser;
  parser.addHelpOption();
  parser.addOptions(
      {{"device", "auto, cpu, cuda or cuda:N. A GPU runs the GPU's rows, and the CPU its own.", "D", "auto"},
       {"rows", "gpu or cpu, whatever the device; or methods, for two of the first.", "KIND"},
       {"stack", "Open and scrub this file instead.", "FILE"},
       {"json", "Print one JSON object."},
       {"screenshots", "Save the window with the 8192² image and the 512³ volume here.", "DIR"}});
  parser.process(arguments);
  Benchmark benchmark(parser.value("device").toStdString(), parser.value("screenshots"));
  const Outcome outcome = outcomeOf([&] {
    if (parser.isSet("stack"))
      benchmark.runStackRows(parser.value("stack"));
    else if (parser.value("rows") == "methods")
      benchmark.runMethodRows();
    else if (parser.isSet("rows") ? parser.value("rows") == "gpu" : benchmark.device().isGpu())
      benchmark.runGpuRows();
    else
      benchmark.runCpuRows();
  });
  const QString device = text(benchmark.device().name);
  if (parser.isSet("json"))
    fmt::print("{}", QJsonDocument({{"device", device}, {"rows", benchmark.rows()}}).toJson().toStdString());
  else
    printTable(device, benchmark.rows());
  std::ifstream status("/proc/self/status");
  for (std::string line; parser.isSet("stack") && !parser.isSet("json") && std::getline(status, line);) {
    if (line.starts_with("VmHWM:"))
      fmt::print("The process took at most {} MB.\n", std::stol(line.substr(6)) * 1024 / 1'000'000);
  }
  if (!outcome.error.empty()) fail("{}", outcome.error);
  return 0;
}

}  // namespace
}  // namespace fscope::ui

int main(int count, char** arguments) try {
  const QStringList words(arguments, arguments + count);
  const auto application = fscope::ui::startApplication(arguments);
  return fscope::ui::runBenchmark(words);
} catch (const std::exception& error) {
  std::fprintf(stderr, "window_benchmark: %s\n", error.what());
  return 1;
}
