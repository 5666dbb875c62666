#include "tests/io/fuzz/parsers.h"

#include <algorithm>
#include <fstream>
#include <functional>

#include "core/data/host_room.h"
#include "core/data/orientation.h"
#include "core/data/statistics.h"
#include "core/io/base/bytes.h"
#include "core/io/base/lzf.h"
#include "core/io/base/packed_bmp.h"
#include "core/io/base/record.h"
#include "core/io/read_file.h"
#include "core/io/tiff/tiff_description.h"
#include "core/io/zarr/zarr.h"
#include "core/recipe/recipe_json.h"

namespace fscope::fuzz {
namespace {

void insist(bool condition, const char* what) {
  if (!condition) throw std::logic_error(what);
}

bool succeeds(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error&) {
    return false;
  }
}

void parseRecipe(std::string_view text) {
  const std::string saved = recipeToText(recipeFromText(text, {}));
  insist(
      succeeds([&] { insist(recipeToText(recipeFromText(saved, {})) == saved, "a saved recipe changes"); }),
      "a saved recipe is refused");
}

/// The writers compute with whatever a header or a record said of the place.
void exportPlaced(const Array& array, const std::filesystem::path& scratch) {
  const Index columns = array.shape().back();
  const Array part = array.cropped({{columns / 2, columns}}).converted(SampleType::Float32);
  obliqueCellNotice(part, frameAxes(part.shape(), part.calibration));
  for (const char* name : {"output.nii", "output.mrc"}) writeFile(scratch / name, inAxisOrderOf(part, array));
}

void parseDescription(std::string_view text, const std::filesystem::path& scratch) {
  constexpr Index pageCount = 24;
  if (const io::TiffStack stack = io::imageJStack(text, {4, 2});
      stack.frames * stack.slices * stack.channels == pageCount)
    io::inPlaneOrder(std::vector<Index>(pageCount), stack);
  io::tifffileMarks(text, io::tifffileShape(text));
  io::feiScales(text);
  io::lsmStack(text);
  io::zeissScales(text, 6);
  for (const io::TiffStack& stack : io::omeStacks(text, pageCount, 1)) {
    insist(std::ranges::all_of(stack.pages, [](Index page) { return page >= 0 && page < pageCount; }),
           "a plane lies outside the file");
  }
  Array array({4, 6}, SampleType::Complex64);
  if (const auto record = io::valueOfKey(text, io::recordKey); !record.empty())
    io::applyRecord(record, array);
  if (!array.placement.axes.empty()) exportPlaced(array, scratch);
}

void unpack(std::string_view bytes) {
  const std::span packed(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  std::vector<std::uint8_t> unpacked(io::unpackLzf(packed, nullptr));
  if (!unpacked.empty()) io::unpackLzf(packed, unpacked.data());
  io::readPackedBmp(bytes);
}

void useArray(const Array& array, const std::filesystem::path& scratch) {
  insist(array.calibration.size() == array.shape().size(), "the calibration does not fit the shape");
  // A sparse store of terabytes is sound, and takes its time.
  if (array.bytes() > (Index{16} << 20)) return;
  array.bounds();
  array.at(array.size() - 1);
  if (array.placement.axes.empty()) return;
  insist(array.placement.fits(array.rank()), "the placement does not fit the shape");
  exportPlaced(array, scratch);
}

void parseFiles(std::string_view bytes, const std::filesystem::path& scratch) {
  constexpr std::string_view mark("\0FILE", 5);
  const std::filesystem::path folder = scratch / "files";
  remove_all(folder);
  for (std::size_t next = bytes.find(mark); next != std::string_view::npos;) {
    const std::size_t start = next + mark.size();
    next = bytes.find(mark, start);
    const std::string_view entry = bytes.substr(start, next - start),
                           name = entry.substr(0, entry.find('\n'));
    std::string content(entry.substr(std::min(entry.size(), name.size() + 1)));
    // Names, also those in a header, must stay within the scratch folder.
    if (name.starts_with('/') || io::contains(name, "..")) continue;
    if (name == "input") std::ranges::replace(content, '/', '_');
    std::error_code ignored;
    create_directories((folder / name).parent_path(), ignored);
    std::ofstream(folder / name, std::ios::binary) << content;
  }
  boundHostMemory(Index{64} << 20);
  useArray(readFile(io::isZarr(folder) ? folder : folder / "input").array, scratch);
}

void parseFile(const std::filesystem::path& path, std::string bytes) {
  // A detached header names other files, which must stay within the scratch folder.
  if (path.extension() == ".nrrd") {
    std::ranges::replace(std::span(bytes).first(std::min(bytes.find("\n\n"), bytes.size())), '/', '_');
  }
  if (const auto named = bytes.find("ElementDataFile");
      path.extension() == ".mha" && named != std::string::npos)
    std::ranges::replace(
        std::span(bytes).subspan(named).first(io::contains(bytes, "LIST")
                                                  ? bytes.size() - named
                                                  : std::min(bytes.find('\n', named), bytes.size()) - named),
        '/', '_');
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
  const auto formats = io::allFormats();
  const auto format = std::ranges::find_if(formats, [&](const io::Format& candidate) {
    return io::listsExtension(candidate.extensions, path.extension().string());
  });
  insist(format != formats.end(), "there is no such parser");
  succeeds([&] { io::identify(path); });
  useArray(io::readAs(*format, {path, {.columns = "auto"}}).array, path.parent_path());
}

}  // namespace

bool feedParser(std::string_view parser, std::string_view bytes, const std::filesystem::path& scratch) {
  return succeeds([&] {
    if (parser == "recipe") return parseRecipe(bytes);
    if (parser == "description") return parseDescription(bytes, scratch);
    if (parser == "unpacking") return unpack(bytes);
    if (parser == "files") return parseFiles(bytes, scratch);
    parseFile(scratch / fmt::format("input.{}", parser), std::string(bytes));
  });
}

}  // namespace fscope::fuzz
