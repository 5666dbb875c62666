#include <deque>

#include "core/io/atomic_file.h"
#include "core/io/base/bytes.h"
#include "core/io/base/grid.h"
#include "core/io/base/named_errors.h"
#include "core/io/format_table.h"
#include "core/io/zarr/zarr.h"

namespace fscope {
namespace {

const io::Format& writtenFormat(const std::filesystem::path& path) {
  const std::string extension = io::extensionOf(path);
  std::string usual;
  for (const io::Format& format : io::allFormats()) {
    if (io::listsExtension(format.writtenExtensions, extension)) return format;
    if (format.writtenExtensions.empty()) continue;
    usual += fmt::format("{}{}", usual.empty() ? "" : ", ", io::splitWords(format.writtenExtensions).front());
  }
  if (extension.empty()) fail<UsageError>("the name needs an extension to pick the format: {}", usual);
  fail<UsageError>("the extension {} names no format that can be written; use {}", extension, usual);
}

const io::Format& formatToHold(const std::filesystem::path& path, const Shape& shape, SampleType type) {
  const io::Format& format = writtenFormat(path);
  const auto axes = std::ranges::count_if(shape, [](Index length) { return length > 1; });
  if (axes > format.maxRank) {
    fail("{} holds at most {} axes, but the data are {}; use .npy, .h5 or .tif", format.name, format.maxRank,
         formatShape(shape));
  }
  if (!format.holds(type)) {
    const bool holdsSingle = isDouble(type) && format.holds(floatingType(Precision::Single, isComplex(type)));
    fail("{} cannot hold {} values; use .npy, .h5 or .tif{}", format.name, nameOf(type),
         holdsSingle ? ", or single precision" : "");
  }
  checkDestination(path, format.isFolder);
  std::error_code ignored;
  if (format.isFolder && exists(path, ignored) && !io::isZarr(path) && !is_empty(path, ignored))
    fail("cannot be written: a folder of that name is there, and is no Zarr store");
  return format;
}

/// A shell adds one to the name of a folder that exists.
std::filesystem::path withoutEndingSlash(const std::filesystem::path& path) {
  return !path.has_filename() && path.parent_path().extension() == ".zarr" ? path.parent_path() : path;
}

template <class Atomic>
io::Notices writeThrough(const io::Format& format, const std::filesystem::path& path, const Array& array,
                         const Progress& progress) {
  Atomic output(path);
  std::deque<AtomicFile> companions;
  const auto companion = [&](std::string_view extension) {
    const auto name = std::filesystem::path(path).replace_extension(extension);
    if (std::error_code ignored; exists(name, ignored) && !exists(path, ignored))
      fail("its second file would replace {}, which is not of an earlier export; choose another name",
           name.filename().string());
    return std::pair(companions.emplace_back(name).temporaryPath(), name.filename().string());
  };
  // What goes wrong in making the samples is no fault of this file.
  std::exception_ptr ofSamples;
  const Array watched = array.guarded([&](const std::function<void()>& use) {
    try {
      use();
    } catch (...) {
      ofSamples = std::current_exception();
      throw;
    }
  });
  io::Notices notices;
  try {
    notices = io::namingErrors(path, [&] {
      return format.write({output.temporaryPath(), io::extensionOf(path), progress, companion}, watched);
    });
  } catch (const Error&) {
    std::rethrow_exception(ofSamples ? ofSamples : std::current_exception());
  }
  progress.check();
  for (AtomicFile& each : companions) each.commit();
  output.commit();
  return notices;
}

}  // namespace

void checkWritable(const std::filesystem::path& path, const Shape& shape, SampleType type) {
  io::namingErrors(path, [&] { formatToHold(withoutEndingSlash(path), shape, type); });
}

std::vector<std::string> writeFile(const std::filesystem::path& name, const Array& array,
                                   const Progress& progress) {
  const std::filesystem::path path = withoutEndingSlash(name);
  const io::Format& format = *io::namingErrors(path, [&] {
    checkShape(array.shape());
    return &formatToHold(path, array.shape(), array.type());
  });
  const auto write = format.isFolder ? writeThrough<AtomicFolder> : writeThrough<AtomicFile>;
  io::Notices notices =
      write(format, path, array.rank() > format.maxRank ? array.squeezed() : array, progress);
  if (format.valuesOnly && array.placement.fits(array.rank()) && io::saysWhereItLies(array.placement)) {
    io::Losses losses;
    losses.add("the origin and orientation");
    notices.push_back(losses.notices(format.name).front());
  }
  return notices;
}

}  // namespace fscope
