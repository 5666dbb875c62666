#include <numeric>

#include "core/data/host_room.h"
#include "core/data/text.h"
#include "core/io/base/bytes.h"
#include "core/io/base/grid.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/tasks.h"
#include "core/io/read_file.h"

namespace fscope::io {
namespace {

/// Where the numbers that end the names mostly rise by one, a larger step is likely a lost frame.
void noteMissingFrames(const std::vector<std::filesystem::path>& paths, Notices& notices) {
  constexpr const char* digits = "0123456789";
  const auto numbered = [&](const std::filesystem::path& path) {
    const std::string name = std::filesystem::path(path).replace_extension().filename();
    const std::size_t end = name.find_last_of(digits) + 1;
    const std::size_t begin = name.substr(0, end).find_last_not_of(digits) + 1;
    return std::pair(name.substr(0, begin), parseInteger(name.substr(begin, end - begin)).value_or(0));
  };
  std::vector<std::size_t> gaps;
  std::size_t steady = 0;
  for (std::size_t index = 1; index < paths.size(); ++index) {
    const auto [before, earlier] = numbered(paths[index - 1]);
    const auto [start, later] = numbered(paths[index]);
    if (before == start && later - earlier == 1) ++steady;
    if (before == start && later - earlier > 1) gaps.push_back(index);
  }
  if (gaps.empty() || gaps.size() > steady) return;
  notices.push_back(fmt::format(
      "The numbers jump from {} to {}{}, so a frame may be missing.",
      printable(paths[gaps[0] - 1].filename().string()), printable(paths[gaps[0]].filename().string()),
      gaps.size() > 1 ? fmt::format(" and in {} more places", gaps.size() - 1) : ""));
}

/// Headers differ in much that does not move the data, such as the time of day.
bool liesAlike(const Placement& one, const Placement& other) {
  const auto references = [](const Placement& placement) {
    std::vector<std::string> cards = placement.header ? placement.header->lines : std::vector<std::string>();
    std::erase_if(cards, [](const std::string& card) {
      return !card.starts_with("CRVAL") && !card.starts_with("CRPIX");
    });
    return cards;
  };
  return one.axes == other.axes && one.origin == other.origin && references(one) == references(other);
}

}  // namespace

LoadedFile readStack(const Format& format, const std::vector<std::filesystem::path>& paths,
                     const Source& source) {
  const auto readFrame = [&format, options = source.options](const std::filesystem::path& path,
                                                             const Progress& progress) {
    return namingErrors(path.filename(), [&] { return readAs(format, {path, options, {progress.stop}}); });
  };
  LoadedFile loaded = readFrame(paths.front(), source.progress);
  if (paths.size() == 1) return loaded;
  const Array first = loaded.array.squeezed();
  const auto frameAt = [=](Index index, const Progress& progress) {
    Array frame = index == 0 ? first : readFrame(paths[index], progress).array.squeezed();
    if (frame.shape() != first.shape() || frame.type() != first.type()) {
      fail(
          "its files do not form a stack: {} is {}, but {} is {}; to work on each, choose the files and not "
          "their folder",
          paths.front().filename().string(), describeArray(first.shape(), first.type()),
          paths[index].filename().string(), describeArray(frame.shape(), frame.type()));
    }
    return frame;
  };
  std::atomic<bool> scalesDiffer = false;
  std::atomic<bool> placesDiffer = false;
  const auto compare = [&](const Array& frame) {
    if (!std::ranges::equal(frame.calibration, first.calibration, hasSameSpacing)) scalesDiffer = true;
    if (!liesAlike(frame.placement, first.placement)) placesDiffer = true;
  };
  const Index count = std::ssize(paths), run = first.size(), runBytes = first.bytes();
  const auto read = [=](Range samples, std::byte* into, const Progress& progress,
                        const std::function<void(const Array&)>& see = {}) {
    forTasks(samples.length() / run, progress, [&](Index index, int) {
      const Array frame = frameAt(samples.begin / run + index, progress);
      if (see) see(frame);
      frame.read({0, run}, into + index * runBytes, {progress.stop});
    });
  };
  Shape shape = first.shape();
  shape.insert(shape.begin(), count);
  Array stack =
      isLarge(count * runBytes) ? Array(shape, first.type(), Supply{run, read}) : Array(shape, first.type());
  if (stack.isSupplied()) {
    for (const Index index : {Index{1}, count / 2, count - 1}) compare(frameAt(index, source.progress));
  } else {
    read({0, stack.size()}, stack.data(), source.progress, compare);
  }
  std::ranges::copy(first.calibration, stack.calibration.begin() + 1);
  endSpareCodecProcesses();
  if (scalesDiffer) loaded.notices.emplace_back("The files differ in spacing; that of the first is used.");
  std::vector<int> axes(shape.size());
  std::iota(axes.begin(), axes.end(), -1);
  if (!placesDiffer) stack.placement = first.placement.withAxes(axes);
  if (placesDiffer && saysWhereItLies(first.placement))
    loaded.notices.emplace_back(
        "The files lie in different places, so the stack has no origin or orientation.");
  noteMissingFrames(paths, loaded.notices);
  loaded.array = stack;
  return loaded;
}

}  // namespace fscope::io
