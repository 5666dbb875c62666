#include "tests/ui/window_test.h"

#include <QFile>
#include <QIODevice>
#include <QProcess>
#include <numbers>
#include <random>

#include "core/io/atomic_file.h"

void PrintTo(const QString& value, std::ostream* stream) { *stream << '"' << value.toStdString() << '"'; }

namespace fscope::ui {

Array wavesOf(const Shape& shape, const std::vector<Wave>& waves, double level, double noise, unsigned seed) {
  Array array(shape, SampleType::Float32);
  const std::vector<Index> strides = denseStrides(shape);
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  for (Index at = 0; at < array.size(); ++at) {
    double value = level + (noise > 0 ? noise * normal(random) : 0);
    for (const Wave& wave : waves) {
      double turns = 0;
      for (std::size_t bin = 0, axis = shape.size() - wave.bins.size(); axis < shape.size(); ++bin, ++axis) {
        turns += wave.bins[bin] * static_cast<double>(at / strides[axis] % shape[axis]) /
                 static_cast<double>(shape[axis]);
      }
      value += wave.amplitude * std::cos(2 * std::numbers::pi * turns + wave.phase);
    }
    array.values<float>()[at] = static_cast<float>(value);
  }
  return array;
}

double largestDifference(const Array& first, const Array& second) {
  if (first.squeezed().shape() != second.squeezed().shape()) return HUGE_VAL;
  double largest = 0;
  for (Index at = 0; at < first.size(); ++at) {
    const double difference = std::abs(first.at(at) - second.at(at));
    if (std::isnan(difference)) return HUGE_VAL;
    largest = std::max(largest, difference);
  }
  return largest;
}

QByteArray contentOfFile(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString inSources(const QString& path) {
  return qEnvironmentVariable("FSCOPE_SOURCE_DIR", FSCOPE_SOURCE_DIR) + "/" + path;
}

void runShell(const QString& line) {
  QProcess shell;
  shell.start("sh", {"-c", "PATH=\"$0:$PATH\"; " + line, QCoreApplication::applicationDirPath()});
  ASSERT_TRUE(shell.waitForFinished(120000));
  ASSERT_EQ(shell.exitCode(), 0) << line.toStdString() << shell.readAllStandardError().toStdString();
}

EngineOptions testEngine(const std::shared_ptr<testing::FakeGpu>& gpu) {
  const std::string device = qEnvironmentVariable("FSCOPE_TEST_DEVICE").toStdString();
  return device.empty() ? gpu->options() : EngineOptions{.device = device};
}

QString staleness(Driver& driver) {
  if (driver.session.current() == nullptr)
    return driver.window.grid().panes().empty() ? "" : "pictures without a file";
  Engine fresh({.device = "cpu"});
  for (const Pane* pane : driver.window.grid().panes()) {
    const Job& job = pane->document()->job();
    // Rounding decides which of two nearly equal coefficients is kept, and a whole one is then the
    // difference. A real GPU's also moves the peaks that are fitted.
    const bool isTouchy =
        job.recipe().find<KeepLargestStep>() != nullptr || job.recipe().find<ThresholdStep>() != nullptr ||
        (job.recipe().find<RemovePeaksStep>() != nullptr && driver.session.device().starts_with("cuda"));
    const Scene& scene = pane->scene();
    if (!scene.message.isEmpty() && scene.picture.image.isNull()) continue;
    if (pane->made() == nullptr || !pane->missing().empty() || !pane->isCurrent())
      return scene.title + " is out of date";
    const Picture& shown = pane->made()->picture;
    if (rasterOf(*pane->made(), scene.shading, scene.picture.image.size()).image != scene.picture.image)
      return scene.title + " has old pixels";
    // It also decides where a ray first meets a level.
    if ((isTouchy && pane->role() == Role::Result) || scene.plane.casting == Casting::Surface) continue;
    const Picture wanted = fresh.picture(job, pane->keys().front().request);
    if (wanted.cells.size() != shown.cells.size()) return scene.title + " has another size";
    double scale =
        isSpectral(pane->role()) ? 10 * static_cast<double>(job.transform().transformSize()) : 1000;
    std::vector<double> gaps(shown.cells.size());
    for (std::size_t at = 0; at < gaps.size(); ++at) {
      scale = std::max<double>(scale, std::abs(wanted.cells[at].value));
      gaps[at] = std::abs(std::abs(wanted.cells[at].value) - std::abs(shown.cells[at].value));
    }
    // And whether a ray that grazes a voxel meets it.
    const auto off = std::ranges::count_if(gaps, [=](double gap) { return gap > 2e-5 * scale; });
    if (off > (scene.plane.camera ? std::ssize(gaps) / 1000 : 0))
      return say("{} is off by {} in {} of {} cells", scene.title, std::ranges::max(gaps), off, gaps.size());
  }
  return {};
}

void WindowTest::restart(const WindowOptions& options) {
  user.reset();
  user = std::make_unique<Driver>(testEngine(gpu), options);
}

void WindowTest::restartOn(const EngineOptions& engine) {
  user.reset();
  user = std::make_unique<Driver>(engine);
}

QString WindowTest::write(const QString& name, const Array& array) const {
  writeFile(toPath(path(name)), array);
  return path(name);
}

QString WindowTest::writeText(const QString& name, const QByteArray& content) const {
  writeTextFile(toPath(path(name)), content.toStdString());
  return path(name);
}

void WindowTest::open(const Array& array, const QString& name) { user->drop({write(name, array)}); }

Array WindowTest::shown(Role role) const {
  const MadePicture* made = user->pane(role).made();
  if (made == nullptr) fail("there is no picture: {}", user->pane(role).scene().message);
  const Picture& picture = made->picture;
  Array values({picture.height, picture.width}, SampleType::Float32);
  std::ranges::transform(picture.cells, values.values<float>().begin(), &PictureCell::value);
  return values;
}

QString WindowTest::readoutAt(Role role, QPointF pixel) {
  user->move(user->pane(role), pixel + QPointF(1, 0));
  user->move(user->pane(role), pixel);
  user->settle();
  return user->textOf("readout");
}

}  // namespace fscope::ui

int main(int count, char** arguments) {
  ::testing::InitGoogleTest(&count, arguments);
  const auto application = fscope::ui::startApplication(arguments);
  return RUN_ALL_TESTS();
}
