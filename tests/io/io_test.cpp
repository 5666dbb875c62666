#include "core/io/io.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <csignal>
#include <fstream>
#include <numeric>
#include <thread>

#include "core/io/atomic_file.h"
#include "core/io/base/input_file.h"
#include "core/io/codec_process.h"

// What the command line cannot show: threads, cancelling, locales, and the record as a value.
namespace fscope {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* writtenExtensions[] = {".npy", ".tif", ".h5",  ".mat", ".fits",
                                             ".mrc", ".nii", ".png", ".csv", ".nii.gz"};

Array countingArray(const Shape& shape, SampleType type, float start = 0) {
  Array array(shape, SampleType::Float32);
  std::iota(array.values<float>().begin(), array.values<float>().end(), start);
  return array.converted(type);
}

bool haveEqualValues(const Array& read, const Array& written) {
  return read.shape() == written.shape() &&
         std::equal(written.data(), written.data() + written.bytes(), read.converted(written.type()).data());
}

std::string contentOf(const fs::path& path) { return io::InputFile(path).readAll({}); }

std::vector<pid_t> childProcesses() {
  std::vector<pid_t> children;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    std::string name;
    std::string state;
    pid_t id = 0;
    pid_t parent = 0;
    std::ifstream(entry.path() / "stat") >> id >> name >> state >> parent;
    if (parent == getpid() && state != "Z") children.push_back(id);
  }
  return children;
}

void killChildren() {
  for (const pid_t child : childProcesses()) {
    kill(child, SIGKILL);
    siginfo_t ended{};
    waitid(P_PID, child, &ended, WEXITED | WNOWAIT);
  }
}

class Files : public testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder); }
  void TearDown() override { fs::remove_all(folder); }

  fs::path named(const std::string& extension) const { return folder / ("ä b" + extension); }
  Index fileCount() const { return std::distance(fs::directory_iterator(folder), {}); }

  const fs::path folder = fs::temp_directory_path() / fmt::format("fscope-io-{}", getpid());
};

/// The spectrum in tests/fixtures/spectra/version-1.*.
Array fixtureSpectrum() {
  Array array({2, 3, 3}, SampleType::Complex64);
  float next = 0;
  for (auto& value : array.values<std::complex<float>>()) {
    value = {next, -next / 4};
    ++next;
  }
  array.calibration = {{0.5, "s"}, {1.0 / 3, "1/px"}, {0.8, "1/nm"}};
  array.spectrum = SpectrumRecord{.axes = {1, 2},
                                  .norm = Norm::Ortho,
                                  .shifted = true,
                                  .half = true,
                                  .window = WindowKind::Hann,
                                  .transformShape = {2, 3, 5},
                                  .originalShape = {2, 3, 4},
                                  .originalCalibration = {{0.5, "s"}, {}, {0.25, "nm"}}};
  return array;
}

void expectSame(const Array& read, const Array& written) {
  EXPECT_EQ(read.type(), written.type());
  EXPECT_TRUE(haveEqualValues(read, written));
  EXPECT_EQ(read.calibration, written.calibration);
  EXPECT_EQ(read.spectrum, written.spectrum);
}

TEST_F(Files, SpectraOfVersionOneOpen) {
  for (const char* name : {"version-1.h5", "version-1.tif"}) {
    expectSame(readFile(fs::path(FSCOPE_SPECTRA_DIR) / name).array, fixtureSpectrum());
  }
}

/// That in version-1-placed.*, which also has the optional keys: kinds of axes, and a placement.
Array placedSpectrum() {
  Array array = fixtureSpectrum();
  array.calibration[0].kind = AxisKind::Time;
  array.spectrum->originalCalibration[2].kind = AxisKind::Space;
  array.spectrum->originalPlacement = {
      .axes = {{.scale = {0.5, "s", AxisKind::Time}, .offset = 1, .fileAxis = 3},
               {.step = {0, 0, 2}, .scale = {2, "nm"}, .fileAxis = 2, .squeezed = true},
               {.step = {0.6, 0.8, 0}, .fileAxis = 1},
               {.step = {-0.2, 0.15, 0}, .scale = {0.25, "nm"}, .offset = 7, .fileAxis = 0}},
      .world = World::Patient,
      .unit = "nm",
      .origin = {{1.0 / 3, -20, 5}},
      .valueUnit = "Jy/beam",
      .header = std::make_shared<FileHeader>(FileHeader{"FITS", {{"a", {1, 0.1}}}, {"OBJECT  = 'M 13'"}})};
  return array;
}

TEST_F(Files, APlacedSpectrumOfVersionOneOpens) {
  for (const char* name : {"version-1-placed.h5", "version-1-placed.tif"}) {
    expectSame(readFile(fs::path(FSCOPE_SPECTRA_DIR) / name).array, placedSpectrum());
  }
}

TEST_F(Files, RecordsComeBackExactly) {
  Array blocks = countingArray({1, 3, 1, 7}, SampleType::Float64);
  blocks.calibration = {{}, {1e-300, "<b>=\"µ\""}, {3, ""}, {0.1 + 0.2, "1/A"}};
  blocks.spectrum = SpectrumRecord{.basis = Basis::Cosine,
                                   .axes = {3},
                                   .norm = Norm::Forward,
                                   .block = 4,
                                   .transformShape = blocks.shape(),
                                   .originalShape = blocks.shape(),
                                   .originalCalibration = Calibration(4)};
  for (const char* extension : {".h5", ".tif"}) {
    for (const Array& array :
         {fixtureSpectrum(), placedSpectrum(), blocks, countingArray({5}, SampleType::Int16)}) {
      writeFile(named(extension), array);
      expectSame(readFile(named(extension)).array, array);
    }
  }
}

TEST_F(Files, ManyThreadsWriteAndReadAtOnce) {
  std::array<std::jthread, 4> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads[thread] = std::jthread([this, thread] {
      const Array array = countingArray({61, 67}, SampleType::UInt16, 100.F * thread);
      for (const std::string extension : writtenExtensions) {
        const fs::path path = named(std::to_string(thread) + extension);
        writeFile(path, array);
        EXPECT_TRUE(haveEqualValues(readFile(path).array, array)) << path;
      }
    });
  }
}

TEST_F(Files, ArraysOfSeveralPiecesComeBack) {
  const Array array = countingArray({3, 701, 1103}, SampleType::Int32);
  for (const char* extension : {".npy", ".tif", ".h5", ".mat", ".fits"}) {
    writeFile(named(extension), array);
    EXPECT_TRUE(haveEqualValues(readFile(named(extension)).array, array)) << extension;
  }
}

TEST_F(Files, ACancelHalfWayLeavesTheEarlierFile) {
  const Array array = countingArray({1500, 1500}, SampleType::UInt16);
  for (const char* extension : writtenExtensions) {
    writeTextFile(named(extension), "earlier");
    std::stop_source source;
    const Progress progress{source.get_token(), [&](std::string_view, double done) {
                              if (done > 0) source.request_stop();
                            }};
    EXPECT_THROW(writeFile(named(extension), array, progress), Cancelled) << extension;
    EXPECT_EQ(contentOf(named(extension)), "earlier");
    EXPECT_EQ(fileCount(), 1);
    fs::remove(named(extension));
  }
}

TEST_F(Files, ReadingCanBeCancelled) {
  for (const char* extension : writtenExtensions) {
    writeFile(named(extension), countingArray({200, 200}, SampleType::UInt16));
    std::stop_source source;
    const Progress progress{source.get_token(), [&](std::string_view, double) { source.request_stop(); }};
    EXPECT_THROW(readFile(named(extension), {}, progress), Cancelled) << extension;
  }
}

TEST_F(Files, ACodecProcessIsKeptAndReplacedWhenItDies) {
  const Array array = countingArray({5, 7}, SampleType::UInt16);
  writeFile(named(".fits"), array);
  const std::vector<pid_t> started = childProcesses();
  ASSERT_FALSE(started.empty());
  readFile(named(".fits"));
  EXPECT_EQ(childProcesses(), started);

  const Progress killing{.listener = [&](std::string_view, double done) {
    if (done > 0) killChildren();
  }};
  EXPECT_THAT([&] { writeFile(named(".fits"), countingArray({1500, 1500}, SampleType::Float32), killing); },
              ThrowsMessage<Error>(HasSubstr("gave up")));
  EXPECT_TRUE(haveEqualValues(readFile(named(".fits")).array, array));
  EXPECT_EQ(fileCount(), 1);
}

TEST_F(Files, AMissingCodecProgramIsNamed) {
  EXPECT_THAT([] { io::CodecProcess("fscope-absent"); }, ThrowsMessage<Error>(HasSubstr("fscope-absent")));
}

TEST_F(Files, ReplacingKeepsPermissionsAndLinks) {
  writeTextFile(named(".txt"), "earlier");
  constexpr fs::perms ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(named(".txt"), ownerOnly);
  fs::create_symlink(named(".txt"), folder / "link.txt");
  writeTextFile(folder / "link.txt", "later");
  EXPECT_EQ(contentOf(named(".txt")), "later");
  EXPECT_EQ(fs::status(named(".txt")).permissions(), ownerOnly);
}

/// Qt sets the C locale from the environment, which codec processes inherit.
TEST_F(Files, ADecimalCommaLocaleChangesNoFile) {
  Array array = countingArray({3, 1500}, SampleType::Float32, 0.5);
  array.calibration = {{0.25, "um"}, {1234.5, "um"}};
  const auto writeAndRead = [&] {
    std::vector<std::pair<std::string, Calibration>> results;
    for (const std::string extension : {".npy", ".tif", ".h5", ".fits", ".mrc", ".nii", ".csv", ".txt"}) {
      writeFile(named(extension), array);
      const Array read = readFile(named(extension)).array;
      EXPECT_TRUE(haveEqualValues(read, array)) << extension;
      results.emplace_back(contentOf(named(extension)), read.calibration);
    }
    killChildren();
    return results;
  };
  const auto plain = writeAndRead();

  setenv("LOCPATH", FSCOPE_LOCALE_DIR, 1);
  setenv("LC_ALL", "de_DE", 1);
  if (std::setlocale(LC_ALL, "") == nullptr)
    GTEST_SKIP() << "the package 'locales' was missing at build time";
  std::locale::global(std::locale(""));
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_TRUE(writeAndRead() == plain);
  std::locale::global(std::locale::classic());
  unsetenv("LC_ALL");
}

}  // namespace
}  // namespace fscope
