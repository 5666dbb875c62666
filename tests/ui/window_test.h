#pragma once

#include <gmock/gmock.h>

#include <QTemporaryDir>

#include "tests/support/fake_gpu.h"
#include "tests/ui/driver.h"

void PrintTo(const QString& value, std::ostream* stream);

namespace fscope::ui {

MATCHER_P(Says, words, "") { return arg.contains(words); }

/// A cosine of `amplitude` with these signed bins along the last axes.
struct Wave {
  std::vector<double> bins;
  double amplitude = 1;
  double phase = 0;
};

/// Float samples: a level, waves, and seeded white noise.
Array wavesOf(const Shape& shape, const std::vector<Wave>& waves, double level = 0, double noise = 0,
              unsigned seed = 1);

double largestDifference(const Array& first, const Array& second);

QByteArray contentOfFile(const QString& path);

/// The variable of that name serves a machine that has the sources somewhere else.
QString inSources(const QString& path);

/// Runs a line in a shell that finds the fscope which was built with these tests. It must succeed.
void runShell(const QString& line);

/// The device that FSCOPE_TEST_DEVICE names, or else the fake GPU.
EngineOptions testEngine(const std::shared_ptr<testing::FakeGpu>& gpu);

/// Why a shown picture is not what a new engine makes of the document as it is, or nothing.
QString staleness(Driver& driver);

class WindowTest : public ::testing::Test {
 protected:
  void SetUp() override { restart(); }
  void restart(const WindowOptions& options = {});
  void restartOn(const EngineOptions& engine);

  QString path(const QString& name) const { return folder.filePath(name); }
  QString write(const QString& name, const Array& array) const;
  QString writeText(const QString& name, const QByteArray& content) const;

  /// Writes the array and drops its file on the window.
  void open(const Array& array, const QString& name = "data.npy");

  /// 96 x 125: waves at bins (12, 20) and (-30, 9), of amplitudes 3 and 2, on a level of 10.
  static Array twoWaves(double noise = 0) {
    return wavesOf({96, 125}, {{{12, 20}, 3, 0.5}, {{-30, 9}, 2}}, 10, noise);
  }

  /// The values that a picture shows, which must have a cell for each.
  Array shown(Role role) const;

  QString readoutAt(Role role, QPointF pixel);

  template <class Kind>
  const Kind& step() const {
    const Kind* found = user->document().recipe().find<Kind>();
    if (found == nullptr) fail("the step is missing: {}", user->notices());
    return *found;
  }

  QTemporaryDir folder;
  std::shared_ptr<testing::FakeGpu> gpu = testing::FakeGpu::make();
  std::unique_ptr<Driver> user;
};

}  // namespace fscope::ui
