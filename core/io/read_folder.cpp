#include <map>
#include <set>

#include "core/io/base/bytes.h"
#include "core/io/base/limits.h"
#include "core/io/base/named_errors.h"
#include "core/io/formats/formats.h"
#include "core/io/read_file.h"

namespace fscope::io {
namespace {

namespace fs = std::filesystem;
using FilesByFormat = std::map<const Format*, std::vector<fs::path>>;

/// A file that cannot be identified counts by its extension, so that a damaged frame is not passed over.
const Format& memberFormat(const fs::path& path) {
  try {
    return identify(path);
  } catch (const Error&) {
    const Format* format = formatByExtension(path);
    return format != nullptr ? *format : formatNamed("Raw");
  }
}

/// Adds the visible files, in natural order, down to `depth` folders further in.
void collectFiles(const fs::path& folder, int depth, const Source& source, FilesByFormat& files,
                  Index& seen) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (++seen > maxEntries) fail("the folder holds more than {} files", maxEntries);
    if (!entry.path().filename().native().starts_with('.')) paths.push_back(entry.path());
  }
  if (error) fail("cannot be opened: {}", error.message());
  std::ranges::sort(paths, naturalLess, &fs::path::native);
  for (const fs::path& path : paths) {
    source.progress.check();
    // A link that leads nowhere may stand for a frame, so it counts by its name.
    if (const fs::file_status status = fs::status(path, error); fs::is_regular_file(status) || error) {
      if (path.filename().native().starts_with("DICOMDIR")) continue;
      const Format& format = memberFormat(path);
      // The header of a pair stands for both files.
      const bool isPaired = format.name == "NIfTI" && extensionOf(path).starts_with(".img");
      if (isPaired && isAnalyzeOrPair(path, {})) continue;
      // And here it is the data file that does.
      if (extensionOf(path) == ".emi" || (format.name == "BART" && extensionOf(path) == ".hdr")) continue;
      files[source.options.raw && format.name != "Text" ? &formatNamed("Raw") : &format].push_back(path);
    } else if (depth > 0 && fs::is_directory(fs::symlink_status(path, error))) {
      namingErrors(path.filename(), [&] { collectFiles(path, depth - 1, source, files, seen); });
    }
  }
}

/// The format with most files. Notes and logs lie beside many stacks, so text counts only on its own.
const Format* stackFormat(const FilesByFormat& files, const ReadOptions& options) {
  const Format* best = nullptr;
  std::pair<bool, std::size_t> bestScore;
  for (const auto& [format, paths] : files) {
    if (format->name == "Raw" && !options.raw) continue;
    const std::pair score(format->name != "Text", paths.size());
    if (score > bestScore) std::tie(best, bestScore) = std::pair(format, score);
  }
  return best;
}

/// DICOM files need no extension, so one that is cut before its mark shows only by a name like the others'.
void adoptDamagedSlices(FilesByFormat& files, const Format* dicom) {
  const auto withoutDigits = [](const fs::path& path) {
    std::string name = path.filename();
    std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
    return path.parent_path() / name;
  };
  std::vector<fs::path>& slices = files[dicom];
  std::set<fs::path> patterns;
  for (const fs::path& slice : slices) patterns.insert(withoutDigits(slice));
  for (const auto& [format, paths] : files) {
    if (format == dicom) continue;
    std::ranges::copy_if(paths, std::back_inserter(slices),
                         [&](const fs::path& path) { return patterns.contains(withoutDigits(path)); });
  }
}

}  // namespace

bool folderHasHeaders(const fs::path& folder) {
  FilesByFormat files;
  Index seen = 0;
  collectFiles(folder, 0, {folder, {}}, files, seen);
  const Format* format = stackFormat(files, {});
  const auto raw = files.find(&formatNamed("Raw"));
  if (raw == files.end()) return format == nullptr || fileHasHeader(files[format].front());
  return format != nullptr && format->name != "Text" && files[format].size() > raw->second.size();
}

LoadedFile readFolder(const Source& source) {
  const Format* dicom = &formatNamed("DICOM");
  FilesByFormat files;
  Index seen = 0;
  collectFiles(source.path, 0, source, files, seen);
  const Format* format = stackFormat(files, source.options);
  // Discs and archives keep their series in subfolders, often beside an index file.
  const bool hasIndex = exists(source.path / "DICOMDIR");
  if (format == nullptr || hasIndex) {
    constexpr int studyDepth = 4;
    files.clear();
    collectFiles(source.path, studyDepth, source, files, seen);
    format = files.contains(dicom) ? dicom : nullptr;
  }
  if (format == nullptr) {
    // A file of a format that we only name, or one that cannot be opened, tells more.
    for (const fs::path& path : files[&formatNamed("Raw")])
      namingErrors(path.filename(), [&] { identify(path); });
    fail("the folder holds no images in a known format");
  }

  if (format == dicom) adoptDamagedSlices(files, dicom);
  const std::vector<fs::path>& paths = files[format];
  LoadedFile loaded = format == dicom ? readAs(*dicom, {source.path, source.options, source.progress, paths})
                                      : readStack(*format, paths, source);
  for (const auto& [other, skipped] : files) {
    if (other == format) continue;
    loaded.notices.push_back(fmt::format(
        "Left out {}{}: not {}.", printable(skipped.front().filename().string()),
        skipped.size() > 1 ? fmt::format(" and {} more like it", skipped.size() - 1) : "", format->name));
  }
  return loaded;
}

}  // namespace fscope::io
